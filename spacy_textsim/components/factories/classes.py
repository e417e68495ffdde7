def make_variance_word_filter() -> None:
    raise NotImplementedError


def make_sif_classifier() -> None:
    raise NotImplementedError
