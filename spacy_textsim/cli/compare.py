from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from ..core.errors import TextsimError
from ..core.terminal import escape_controls, printing
from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.writers import check_output, write_rows
from .options import Columns, Model, OutputFile, reads_files
from .pipelines import load_scoring_pipeline

if TYPE_CHECKING:
    from spacy.language import Language


@reads_files
def compare(
    first: Annotated[str, Argument(help="A text; or, alone, a file of pairs.")],
    second: Annotated[str | None, Argument(help="The text to compare it with.")] = None,
    output: OutputFile = None,
    model: Model = None,
    columns: Columns = None,
    *,
    reading: ReadOptions,
) -> None:
    """Say how likely two texts are to mean the same, and where they differ."""
    if second is None:
        _compare_file(Path(first), output, model, columns, reading)
    elif output or columns:
        raise TextsimError("-o and --column serve a file of pairs, not two texts.")
    else:
        _compare_texts(load_scoring_pipeline(model), first, second)


def _compare_file(
    file: Path,
    output: Path | None,
    model: str | None,
    columns: list[str] | None,
    reading: ReadOptions,
) -> None:
    from ..pairs.comparison import compare, list_differences
    from ..pairs.marks import MAX_NAMED_DIFFERENCES, describe_differences

    check_output(output, file)
    rows = read_rows(file, reading)
    nlp, pairs = load_scoring_pipeline(model), rows.text_pairs(columns)
    scores = [round(score, 4) for score in compare(nlp, pairs).tolist()]
    differences = list_differences(nlp, pairs, MAX_NAMED_DIFFERENCES)
    reasons = [describe_differences(*found) for found in differences]
    write_rows(rows.with_columns(paraphrase_score=scores, differences=reasons), output)


def _compare_texts(nlp: "Language", first: str, second: str) -> None:
    from ..pairs.comparison import explain
    from ..pairs.marks import describe_difference, mark_pair

    explanation = explain(nlp, first, second)
    lines = [f"{explanation.score:.3f}  {'same' if explanation.score >= 0.5 else 'different'}"]
    for stretches in mark_pair(first, second, explanation.differences):
        lines.append("".join(f"[{text}]" if is_marked else text for text, is_marked in stretches))
    lines += [f"  {describe_difference(part)}" for part in explanation.differences]
    with printing():
        print(*map(escape_controls, lines), sep="\n")
