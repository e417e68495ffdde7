def keyphrases() -> None:
    raise NotImplementedError
