"""Rows with lists of phrases, or posts with hashtags, as Docs with a span group."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ...core.errors import TextsimError
from ...io.cells import as_text, read_written_list
from ...io.formats import name_of
from ...io.options import ReadOptions
from ...io.readers import read_rows
from ...io.rows import Rows
from ...tables.table import Table
from ...text.cleaning.cleaner import Cleaner
from ...text.cleaning.set_aside import survey
from ...vectors.foreign import Foreign
from ..keyphrase import KEY
from ..passages import read_passages
from ..tagger.cleaning import learn_cleaner
from .hashtags import read_hashtags
from .labelled_phrases import make_phrase_docs, read_span_docs

logger = logging.getLogger(__name__)

_HASHTAG = re.compile(r"[#＃]\w+")
_SEPARATORS = ("\n", ";；", "|", ",，、")


@dataclass
class PhraseReader:
    """It learns what is wrapping from the first rows that it reads, unless given a `cleaner`.

    Docs from a .spacy file stay whole, and the tagger cleans them as it learns.
    """

    nlp: Language
    columns: Sequence[str] | None = None
    label_column: str | None = None
    cleaner: Cleaner | None = None
    table: Table | None = None  # that the tagger will read, if its languages are to be checked

    def read(self, path: Path, reading: ReadOptions) -> list[Doc]:
        if path.suffix == ".spacy":
            docs = read_span_docs(path, self.nlp, self.label_column)
        else:
            docs = self.read_rows(read_rows(path, reading))
        if not any(doc.spans[KEY] for doc in docs):
            raise TextsimError(f"{name_of(path)}: no text holds one of its phrases.")
        if self.table:
            foreign = Foreign([doc.text for doc in docs], str(self.nlp.lang), self.table)
            foreign.check(name_of(path))
            if foreign.summary:
                logger.info(f"{name_of(path)}: {foreign.summary}")
        return docs

    def read_rows(self, rows: Rows) -> list[Doc]:
        """Rows with lists of phrases, or else posts with hashtags."""
        source, texts = name_of(rows.path), rows.texts(self.columns)
        if not (self.label_column or rows.has_column(KEY)):
            return self._read_posts(texts, source)
        cells = rows.values(self.label_column or KEY)
        phrases = parse_phrases(cells, source)
        docs = make_phrase_docs(self._clean(texts, phrases, source), phrases, self.nlp, source)
        is_given = [isinstance(cell, list) or bool(as_text(cell).strip()) for cell in cells]
        if blank := is_given.count(False):
            logger.warning(f"{source}: left out {blank:,} row(s) with a blank cell. [] means none.")
        return list(compress(docs, is_given))

    def _read_posts(self, posts: list[str], source: str) -> list[Doc]:
        written = list(map(_HASHTAG.findall, Cleaner().clean(posts)))
        texts, tags = read_hashtags(self._clean(posts, written, source), str(self.nlp.lang))
        if not any(tags):
            raise TextsimError(
                f"{source}: there is no column {KEY!r}, and no text has a hashtag. Name the column "
                "that lists the phrases with --label-column."
            )
        docs = make_phrase_docs(texts, tags, self.nlp, source)
        tagged = [doc for doc, own in zip(docs, tags, strict=True) if own]
        logger.info(
            f"{source}: took hashtags as labels; {len(tagged):,} of {len(docs):,} texts have some."
        )
        return tagged

    def _clean(self, texts: list[str], phrases: list[list[str]], source: str) -> list[str]:
        self.cleaner = self.cleaner or learn_cleaner(texts, phrases)
        said = self.cleaner.clean(texts)
        if summary := survey(self.cleaner, texts, said).summary:
            logger.info(f"{source}: {summary}")
        return [passage.text for passage in read_passages(self.cleaner, texts, said)]


def parse_phrases(cells: Sequence[Any], source: str) -> list[list[str]]:
    """A cell is a list, a list written out, or phrases parted by the column's one separator."""
    cells = list(map(read_written_list, cells))
    written = [set(cell.strip()) for cell in cells if isinstance(cell, str)]
    counts = {signs: sum(not cell.isdisjoint(signs) for cell in written) for signs in _SEPARATORS}
    # A sign in a few cells, as in "AT&amp;T", does not displace the one that most cells use.
    separators = next(signs for signs in counts if 2 * counts[signs] >= max(counts.values()))
    lists = []
    for number, cell in enumerate(cells, 1):
        parts = re.split(f"[{separators}]", cell) if isinstance(cell, str) else cell
        parts = parts if isinstance(parts, list) else [parts]
        if any(isinstance(part, list | dict | bytes) for part in parts):
            raise TextsimError(f"{source}: row {number}: expected phrases, not {cell!r:.60}.")
        phrases = (as_text(part).encode(errors="replace").decode().strip() for part in parts)
        lists.append(list(dict.fromkeys(filter(None, phrases))))
    return lists
