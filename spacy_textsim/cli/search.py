def search() -> None:
    pass
