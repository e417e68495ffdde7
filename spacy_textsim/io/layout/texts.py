"""Which columns hold the texts."""

from collections.abc import Sequence

from ..columns import Column, find_column, list_leaves, match_columns, refuse_columns
from .header import check_header
from .signs import is_code, is_label_name, is_phrase, is_text_name, may_name_people


def find_texts(table: Sequence[Column], defaults: list[str], header_row: int) -> list[Column]:
    """For a user who named none. `header_row` is 0 unless the header is a guess too."""
    if any(match_columns(table, name) for name in defaults):
        texts = [find_column(table, name) for name in defaults]
    else:
        rivals = _list_rivals(table, len(defaults))
        texts = [column for column in table if column.name in rivals]
        is_among_others = len(table) > len(defaults)
        if not len(texts) == len(rivals) == len(defaults) or (
            is_among_others and any(map(may_name_people, rivals))
        ):
            if header_row:
                check_header(table, [], header_row)
            wanted = "the text column" if len(defaults) == 1 else "each of two text columns"
            hints = " or ".join(f"--column {_quote(name)}" for name in rivals[:3])
            raise refuse_columns(table, f"name {wanted} with {hints or '--column'}")
    if header_row:
        check_header(table, texts, header_row)
    return texts


def _list_rivals(table: Sequence[Column], count: int) -> list[str]:
    """The names of the columns and nested fields that could be texts, the likeliest first."""
    leaves = list_leaves(table)
    if len(leaves) <= count:
        return [leaf.name for leaf in leaves]
    named = [leaf.name for leaf in leaves if is_text_name(leaf.name.rpartition(".")[2])]
    others = [leaf for leaf in leaves if leaf.name not in named and not is_label_name(leaf.name)]
    wordy = [leaf for leaf in others if _holds_words(leaf)]
    # People's names are phrases too, and a comment may be one word. So a column beats one of
    # single words only if both its name and its cells say that it is the text.
    prose = [leaf.name for leaf in leaves if leaf.name in named and _holds_prose(leaf)]
    if prose == named and len(named) == count and not any(map(_holds_prose, wordy)):
        return named
    return named + [leaf.name for leaf in wordy]


def _holds_words(sample: Column) -> bool:
    return any(isinstance(cell, str) and not is_code(cell) for cell in sample.cells)


def _holds_prose(sample: Column) -> bool:
    return 2 * sum(map(is_phrase, sample.cells)) >= max(1, len(sample))


def _quote(name: str) -> str:
    return name if name.replace(".", "_").isidentifier() else repr(name)
