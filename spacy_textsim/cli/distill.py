def distill() -> None:
    pass
