def topics() -> None:
    raise NotImplementedError
