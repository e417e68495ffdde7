"""The three kinds of keyphrase data, each as Docs with a span group."""

import ast
import json
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import compress
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span

from ..components.keyphrases import KEY, LABEL
from ..errors import TextsimError
from ..io.cells import as_text
from ..io.formats import name_of
from ..io.rows import Rows
from .hashtags import read_hashtags
from .phrase_alignment import align_phrases

logger = logging.getLogger(__name__)

_SEPARATORS = ("\n", ";；", "|", ",，、")


def make_phrase_docs(
    texts: Sequence[str], phrases: Sequence[Sequence[str]], nlp: Language, source: str
) -> list[Doc]:
    docs, missing = [], []
    for number, (text, listed) in enumerate(zip(texts, phrases, strict=True), 1):
        if len(text) > nlp.max_length:
            raise TextsimError(
                f"{source}: row {number}: the text has over {nlp.max_length:,} characters."
            )
        doc = nlp.make_doc(text)
        found = align_phrases(doc, listed, nlp)
        missing += [(number, one) for one, places in zip(listed, found, strict=True) if not places]
        bounds = sorted({place for places in found for place in places})
        doc.spans[KEY] = [Span(doc, start, end, LABEL) for start, end in bounds]
        docs.append(doc)
    if missing:
        logger.warning(
            f"{source}: {len(missing):,} of {sum(map(len, phrases)):,} phrases are not in their "
            f"texts by form or lemma, such as {missing[0][1]!r:.60} in row {missing[0][0]}."
        )
    return docs


def read_phrase_rows(
    rows: Rows, nlp: Language, columns: Sequence[str] | None, label_column: str | None
) -> list[Doc]:
    """Rows with lists of phrases, or else posts with hashtags."""
    source, texts = name_of(rows.path), rows.texts(columns)
    if label_column or rows.has_column(KEY):
        cells = rows.values(label_column or KEY)
        docs = make_phrase_docs(texts, parse_phrases(cells, source), nlp, source)
        is_given = [isinstance(cell, list) or bool(as_text(cell).strip()) for cell in cells]
        if blank := is_given.count(False):
            logger.warning(f"{source}: left out {blank:,} row(s) with a blank cell. [] means none.")
        return list(compress(docs, is_given))
    texts, tags = read_hashtags(texts, str(nlp.lang))
    if not any(tags):
        raise TextsimError(
            f"{source}: there is no column {KEY!r}, and no text has a hashtag. Name the column "
            "that lists the phrases with --label-column."
        )
    docs = make_phrase_docs(texts, tags, nlp, source)
    tagged = [doc for doc, own in zip(docs, tags, strict=True) if own]
    logger.info(
        f"{source}: took hashtags as labels; {len(tagged):,} of {len(docs):,} texts have some."
    )
    return tagged


def parse_phrases(cells: Sequence[Any], source: str) -> list[list[str]]:
    """A cell is a list, a list written out, or phrases parted by the column's one separator."""
    cells = [_read_written_list(cell) if isinstance(cell, str) else cell for cell in cells]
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


def _read_written_list(cell: str) -> Any:
    for parse in (json.loads, ast.literal_eval) if cell.lstrip().startswith("[") else ():
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return parse(cell.strip())
    return cell


def read_span_docs(path: Path, nlp: Language, key: str | None) -> list[Doc]:
    """The Docs of a .spacy file that have the span group named, "keyphrases", or its only one."""
    try:
        docs = list(DocBin().from_disk(path).get_docs(nlp.vocab))
    except (OSError, ValueError, KeyError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not a DocBin"
        raise TextsimError(f"{path}: cannot read it: {cause}.") from error
    keys = sorted({name for doc in docs for name in doc.spans})
    key = key or (keys[0] if len(keys) == 1 else KEY)
    if key not in keys:
        raise TextsimError(
            f"{path}: no Doc has the span group {key!r}. Name one of {keys} with --label-column."
        )
    docs = [doc for doc in docs if key in doc.spans]
    for doc in docs:
        doc.spans[KEY] = list(doc.spans[key])
    return docs
