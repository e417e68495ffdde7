import threading


class _OneBlasThread:
    """For many small products: after each, BLAS's idle threads would spin and slow the others.

    The limit is the whole process's, so its last user lifts it.
    """

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0

    def __enter__(self) -> None:
        from threadpoolctl import threadpool_limits

        with self._lock:
            if not self._users:
                self._limits = threadpool_limits(1, "blas")
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limits.restore_original_limits()


ONE_BLAS_THREAD = _OneBlasThread()
