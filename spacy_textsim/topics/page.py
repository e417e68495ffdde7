"""Topics as a page, on which they can be edited."""

import hashlib
import json
from collections import Counter
from typing import Any

import numpy as np

from ..core.pages import render_page
from .findings import Findings
from .map import HEIGHT, WIDTH, draw_map
from .space import centre, find_centres
from .topic import OTHER, Topic

OTHER_TEXTS = 15
SUGGESTED_MERGES = 3


def render_topic_page(found: Findings) -> str:
    run, sizes = found.run, Counter[str]()
    for topic in found.topics:
        sizes[topic.group] += topic.size * topic.is_active
    rises = {rise.topic: rise for rise in found.timeline.findings} if found.timeline else {}
    new = [number for number, topic in enumerate(found.topics) if topic.is_new and topic.size]
    notable = list(dict.fromkeys([*new, *rises]))
    order = sorted(
        range(len(found.topics)), key=lambda at: (at not in notable, -found.topics[at].size)
    )
    points, names = draw_map(found)
    return render_page(
        "topics/page.html",
        found=found,
        topics=found.topics,
        texts=run.content.texts,
        originals=run.content.originals,
        groups={
            group: [at for at in order if found.topics[at].group == group]
            for group, _ in sizes.most_common()
        },
        group_sizes=sizes,
        notable=notable,
        rises=rises,
        other_count=np.count_nonzero(found.topic_of == OTHER),
        other_rows=_draw_others(found),
        points=points,
        names=names,
        width=WIDTH,
        height=HEIGHT,
        data=_describe_for_editing(found),
    )


def _draw_others(found: Findings) -> list[int]:
    texts = found.run.content.texts
    rows = np.random.default_rng(0).permutation(np.flatnonzero(found.topic_of == OTHER))
    shown: dict[str, int] = {}
    for row in map(int, rows):
        if texts[row].strip() and len(shown) < OTHER_TEXTS:
            shown[texts[row]] = row
    return sorted(shown.values())


def _describe_for_editing(found: Findings) -> dict[str, Any]:
    """`base` is a topic before any of this run's edits, which the download must repeat."""
    run, topics = found.run, []
    if found.topics:
        centres = find_centres(centre(run.model.anchors.vectors), run.model.anchors.topics)
        alike = np.argsort(-centres @ centres.T, axis=1)[:, 1 : 1 + SUGGESTED_MERGES].tolist()
        topics = [
            {"name": now.found_label, "size": size, "alike": near}
            | {"base": _get_state(base), "start": _get_state(now)}
            for now, base, size, near in zip(
                found.topics, run.unedited, run.unedited_sizes, alike, strict=True
            )
        ]
    digest = hashlib.sha256(json.dumps(topics).encode()).hexdigest()[:16]
    return {"topics": topics, "rows": len(found.topic_of), "storageKey": f"topics {digest}"}


def _get_state(topic: Topic) -> dict[str, Any]:
    return {
        "label": topic.label,
        "group": topic.group,
        "mergedInto": topic.merged_into,
        "isDiscarded": topic.is_discarded,
    }
