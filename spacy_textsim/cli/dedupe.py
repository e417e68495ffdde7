def dedupe() -> None:
    pass
