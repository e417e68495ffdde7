from spacy.tokens import Doc

DEFAULT_KEY = "topic"
_PATTERNS = "{}", "{}_label", "{}_fit", "{}_group", "second_{}", "second_{}_label"


def list_fields(key: str = DEFAULT_KEY) -> list[str]:
    """The names of a Doc's extensions, which are also those of the command's columns."""
    return [pattern.format(key) for pattern in _PATTERNS]


def register_extensions(key: str) -> None:
    for name in list_fields(key):
        Doc.set_extension(name, default=None, force=True)
