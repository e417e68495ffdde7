from spacy.tokens import Doc, Token

DEFAULT_FILTER_KEY = "keywords"
DEFAULT_CLASS_KEY = "predicted"


def register_filter_extension(key: str) -> str:
    name = "is_filtered" if key == DEFAULT_FILTER_KEY else f"{key}_is_filtered"
    Token.set_extension(name, default=False, force=True)
    return name


def register_label_extension(key: str) -> str:
    Doc.set_extension(f"{key}_label", default=None, force=True)
    return f"{key}_label"
