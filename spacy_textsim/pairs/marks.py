"""Differences as people read them."""

from collections.abc import Iterator, Sequence

from .alignment.differences import Part

MAX_NAMED_DIFFERENCES = 5


def describe_difference(part: Part) -> str:
    one = f"'{part.text1}'" if part.text1 else "nothing"
    other = f"'{part.text2}'" if part.text2 else "nothing"
    return f"order: {one} moved" if part.kind == "order" else f"{part.kind}: {one} / {other}"


def describe_differences(gravest: Sequence[Part], count: int) -> str:
    named = [describe_difference(part) for part in gravest[:MAX_NAMED_DIFFERENCES]]
    rest = count - len(named)
    return "; ".join([*named, f"and {rest} more"] if rest else named)


def mark_pair(
    text1: str, text2: str, differences: Sequence[Part]
) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
    return (
        list(_cut_marked(text1, [part.offsets1 for part in differences])),
        list(_cut_marked(text2, [part.offsets2 for part in differences])),
    )


def _cut_marked(text: str, spans: Sequence[tuple[int, int] | None]) -> Iterator[tuple[str, bool]]:
    """The whole text in stretches, each with whether it lies in one of the spans."""
    done = 0
    for start, end in sorted(filter(None, spans)):
        if start > done:
            yield text[done:start], False
        if end > done:
            yield text[max(start, done) : end], True
        done = max(done, end)
    if done < len(text):
        yield text[done:], False
