def make_keyphrase_ranker() -> None:
    raise NotImplementedError
