def classes() -> None:
    raise NotImplementedError
