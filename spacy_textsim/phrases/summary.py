"""The phrases of a whole file, counted by rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..core.errors import TextsimError
from ..core.pages import render_page
from ..core.texts import is_missing, list_values
from ..io.cells import as_text
from ..io.columns import folded
from ..io.results import Result
from ..vectors.content import Content
from .keyphrase import Keyphrase
from .variants import key_variants

SHOWN_PHRASES, SHOWN_GROUPS, PHRASES_A_GROUP, EXAMPLES = 100, 50, 10, 3
CONTEXT_CHARACTERS = 90


class PhraseCount(NamedTuple):
    """One phrase with its variants, in all the texts or in one group of them.

    phrase: Its most frequent spelling in all the texts.
    rows: The positions of the texts that list it or a variant.
    variants: Its other spellings, the most frequent first.
    """

    phrase: str
    rows: list[int]
    variants: list[str]


class Group(NamedTuple):
    value: Any
    size: int
    counts: list[PhraseCount]


class PhraseSummary(Result):
    """The key phrases of all the texts, with variants joined.

    counts: A `PhraseCount` for each phrase, the most frequent first.
    groups: With `by`, each value with its number of texts and its own counts, the largest first.
    """

    def __init__(
        self,
        found: Sequence[Sequence[Keyphrase]],
        content: Content,
        lang: str,
        source: str,
        by: Iterable[Any] | None,
        top: int | None,
    ) -> None:
        if top is not None and top < 1:
            raise TextsimError(f"`top` is {top}. Use 1 or more.")
        self._found, self._content, self._source, self._top = found, content, source, top
        self._keys = key_variants(content.originals, found, lang)
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for spelling, _ in Counter(one.text for own in found for one in own).most_common():
            self._spellings[self._keys[spelling]].append(spelling)
        self.counts = self._count(range(len(found)))
        self.groups = None if by is None else self._count_groups(by)

    def summarize(self) -> str:
        groups = "" if self.groups is None else f", in {len(self.groups):,} groups"
        return f"{len(self._spellings):,} distinct phrases in {len(self._found):,} rows{groups}."

    def list_columns(self) -> Mapping[str, Any]:
        whole = Group(None, len(self._found), self.counts)
        listed = [(group, one) for group in self.groups or [whole] for one in group.counts]
        return {
            **({} if self.groups is None else {"group": [group.value for group, _ in listed]}),
            "phrase": [one.phrase for _, one in listed],
            "rows": [len(one.rows) for _, one in listed],
            "share": [round(len(one.rows) / group.size, 6) for group, one in listed],
            "variants": [one.variants for _, one in listed],
        }

    def render_page(self) -> str:
        shown = self.counts[:SHOWN_PHRASES]
        overall = Counter(key for row in range(len(self._found)) for key in self._list_keys(row))
        return render_page(
            "phrases/summary.html",
            source=self._source,
            summary=self.summarize(),
            content=self._content,
            total=len(self._found),
            counts=[(one, [self._quote(row, one) for row in _spread(one.rows)]) for one in shown],
            groups=self.groups or [],
            count_overall=lambda one: overall[self._keys[one.phrase]],
            shown_groups=SHOWN_GROUPS,
            phrases_a_group=PHRASES_A_GROUP,
        )

    def _list_keys(self, row: int) -> Iterable[str]:
        return dict.fromkeys(self._keys[one.text] for one in self._found[row])

    def _count(self, rows: Iterable[int]) -> list[PhraseCount]:
        holders = defaultdict(list)
        for row in rows:
            for key in self._list_keys(row):
                holders[key].append(row)
        keys = sorted(holders, key=lambda key: -len(holders[key]))[: self._top]
        return [
            PhraseCount(self._spellings[key][0], holders[key], self._spellings[key][1:])
            for key in keys
        ]

    def _count_groups(self, by: Iterable[Any]) -> list[Group]:
        values = [] if isinstance(by, str) else list_values(by)
        if len(values) != len(self._found):
            raise TextsimError(f"`by` needs a value for each of the {len(self._found):,} texts.")
        members = defaultdict(list)
        for row, value in enumerate(values):
            members["" if is_missing(value) else folded(as_text(value))].append(row)
        return [
            Group(values[rows[0]] if name else None, len(rows), self._count(rows))
            for name, rows in sorted(members.items(), key=lambda item: -len(item[1]))
        ]

    def _quote(self, row: int, count: PhraseCount) -> tuple[int, str, str, str]:
        """The row, and what it says before, in and after the phrase."""
        key, text = self._keys[count.phrase], self._content.texts[row]
        said = next(one.text for one in self._found[row] if self._keys[one.text] == key)
        whole_word = re.search(rf"(?<!\w){re.escape(said)}(?!\w)", text)
        start = whole_word.start() if whole_word else max(text.find(said), 0)
        before, after = text[:start], text[start + len(said) :]
        cut = "…" * (len(before) > CONTEXT_CHARACTERS) + before[-CONTEXT_CHARACTERS:]
        return row, cut, said, after[:CONTEXT_CHARACTERS] + "…" * (len(after) > CONTEXT_CHARACTERS)


def _spread(rows: list[int]) -> list[int]:
    return rows[:: max(len(rows) // EXAMPLES, 1)][:EXAMPLES]
