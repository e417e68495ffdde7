"""The order in which a text loses its wrapping."""

from functools import partial

from .characters import decode_entities, decode_escaped_page, mend_encoding, mend_line_ends
from .courtesies import strip_greeting, strip_last_name, strip_signature
from .draft import Draft, Kind, close_gaps, trim
from .footers import strip_footers
from .links import strip_links, strip_passing_marks
from .markup import strip_forum_tags, strip_html
from .notices import strip_banner, strip_device_footers, strip_small_print
from .recurring import strip_recurring
from .replies import strip_headers, strip_history, strip_quotes

_MARKUP = decode_escaped_page, strip_html, strip_forum_tags, decode_entities, mend_encoding
_ADDITIONS = (
    *(strip_banner, strip_history, strip_headers, strip_quotes, strip_passing_marks, strip_links),
    *(strip_small_print, strip_device_footers, strip_footers, strip_signature, strip_greeting),
)
_MARKS_OF_A_LETTER = Kind.GREETING, Kind.FOOTER, Kind.RECURRING


def unwrap(text: str, recurring: frozenset[str], use_fixed_rules: bool) -> Draft:
    draft = Draft(text)
    if use_fixed_rules and "\r" in text:
        draft.apply(mend_line_ends)
    if use_fixed_rules and (not text.isascii() or any(sign in text for sign in "<&[")):
        with draft.keeping_something():
            draft.apply(*_MARKUP)
        if draft.pieces:
            draft.apply(close_gaps, trim)
    with draft.keeping_something():
        if use_fixed_rules:
            draft.apply(*_ADDITIONS)
        if recurring:
            count = len(draft.pieces)
            draft.apply(partial(strip_recurring, recurring))
            if len(draft.pieces) > count:  # A footer or a banner may have hidden these.
                draft.apply(strip_device_footers, strip_signature, strip_greeting)
        if any(piece.kind in _MARKS_OF_A_LETTER for piece in draft.pieces):
            draft.apply(strip_last_name)
    if draft.pieces:
        draft.apply(close_gaps, trim)
    return draft
