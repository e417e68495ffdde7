"""Compared pairs as a file's columns, or as lines for a terminal."""

from typing import Any

from spacy.language import Language

from ..vectors.content import Content
from .comparison import explain_pair, list_differences, score_likeness, score_strictly
from .marks import MAX_NAMED_DIFFERENCES, describe_difference, describe_differences


def list_columns(
    nlp: Language, pairs: Content, likely: bool, encoder: str | None
) -> dict[str, list[Any]]:
    differences = list_differences(nlp, pairs, MAX_NAMED_DIFFERENCES)
    scores = {"paraphrase_score": score_strictly(nlp, pairs)}
    if likely:
        scores["likely_score"] = score_likeness(nlp, pairs, encoder)
    columns = {name: cells.astype(float).round(4).tolist() for name, cells in scores.items()}
    return columns | {"differences": [describe_differences(*found) for found in differences]}


def describe_pair(nlp: Language, pair: Content, likely: bool, encoder: str | None) -> list[str]:
    """The verdict, both texts with what differs in brackets, and each difference."""
    explanation = explain_pair(nlp, pair)
    lines = [explanation.verdict]
    if likely:
        lines.append(f"{score_likeness(nlp, pair, encoder).item():.3f}  likely score")
    for stretches in explanation.mark_texts():
        lines.append("".join(f"[{text}]" if is_marked else text for text, is_marked in stretches))
    return lines + [f"  {describe_difference(part)}" for part in explanation.differences]
