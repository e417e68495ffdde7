def classify() -> None:
    raise NotImplementedError
