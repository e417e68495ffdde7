import re

_NOT_WORDING = re.compile(r"https?://\S+|@\w+|[\W\d_]+")


def keep_wording(text: str) -> str:
    """The text with spaces for its links, handles, digits and punctuation."""
    return _NOT_WORDING.sub(" ", text)
