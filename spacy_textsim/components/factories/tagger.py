def make_keyphrase_tagger() -> None:
    raise NotImplementedError
