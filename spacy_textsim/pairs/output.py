"""Compared pairs as a file's columns, or as lines for a terminal."""

from typing import Any

from spacy.language import Language

from .comparison import compare, explain, list_differences
from .marks import MAX_NAMED_DIFFERENCES, describe_difference, describe_differences, mark_pair
from .pipelines import choose_scoring_pipeline


def list_columns(
    nlp: Language, pairs: list[tuple[str, str]], likely: bool, encoder: str | None
) -> dict[str, list[Any]]:
    scoring = choose_scoring_pipeline(nlp)
    differences = list_differences(scoring, pairs, MAX_NAMED_DIFFERENCES)
    scores = {"paraphrase_score": compare(scoring, pairs)}
    if likely:
        scores["likely_score"] = compare(nlp, pairs, strict=False, encoder=encoder)
    columns = {name: cells.astype(float).round(4).tolist() for name, cells in scores.items()}
    return columns | {"differences": [describe_differences(*found) for found in differences]}


def describe_pair(
    nlp: Language, first: str, second: str, likely: bool, encoder: str | None
) -> list[str]:
    """The verdict, both texts with what differs in brackets, and each difference."""
    explanation = explain(choose_scoring_pipeline(nlp), first, second)
    lines = [f"{explanation.score:.3f}  {'same' if explanation.score >= 0.5 else 'different'}"]
    if likely:
        score = compare(nlp, [(first, second)], strict=False, encoder=encoder).item()
        lines.append(f"{score:.3f}  likely score")
    for stretches in mark_pair(first, second, explanation.differences):
        lines.append("".join(f"[{text}]" if is_marked else text for text, is_marked in stretches))
    return lines + [f"  {describe_difference(part)}" for part in explanation.differences]
