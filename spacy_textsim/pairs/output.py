"""Compared pairs as a file's columns, or as lines for a terminal."""

from typing import Any

from spacy.language import Language

from .comparison import compare, explain, list_differences
from .marks import MAX_NAMED_DIFFERENCES, describe_difference, describe_differences, mark_pair


def list_columns(nlp: Language, pairs: list[tuple[str, str]]) -> dict[str, list[Any]]:
    scores = [round(score, 4) for score in compare(nlp, pairs).tolist()]
    differences = list_differences(nlp, pairs, MAX_NAMED_DIFFERENCES)
    reasons = [describe_differences(*found) for found in differences]
    return {"paraphrase_score": scores, "differences": reasons}


def describe_pair(nlp: Language, first: str, second: str) -> list[str]:
    """The verdict, both texts with what differs in brackets, and each difference."""
    explanation = explain(nlp, first, second)
    lines = [f"{explanation.score:.3f}  {'same' if explanation.score >= 0.5 else 'different'}"]
    for stretches in mark_pair(first, second, explanation.differences):
        lines.append("".join(f"[{text}]" if is_marked else text for text, is_marked in stretches))
    return lines + [f"  {describe_difference(part)}" for part in explanation.differences]
