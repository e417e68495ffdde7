import numba

# Kernels run on our own threads: numba's parallel runtimes may not survive spaCy's fork.
kernel = numba.njit(cache=True, nogil=True, error_model="numpy")

# Sums may be reordered, so that they vectorise. The order is still the same for every batch.
float_kernel = numba.njit(
    cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"}
)

# Pasted into its caller, which saves counting references to the array arguments.
inlined = numba.njit(inline="always")
