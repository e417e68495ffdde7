def index() -> None:
    pass
