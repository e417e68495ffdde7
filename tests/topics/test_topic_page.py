"""The report, as a browser shows it."""

import numpy as np
import pytest

from spacy_textsim import find_topics
from spacy_textsim.topics.map import draw_map
from tests.duplicates.test_duplicate_page import CHROMIUM, MARKUP
from tests.duplicates.test_duplicate_page import inspect as inspect
from tests.topic_samples import PRINTERS, TEXTS

ROWS = TEXTS + PRINTERS
EDITING = """
const set = (selector, value) => Object.assign(all(selector)[0], { value })
  .dispatchEvent(new Event("change"));
const merge = (number, heir) => {
  click(`#topic-${number} .merge`);
  set(`#topic-${number} select`, heir);
};
"""

needs_browser = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")


@needs_browser
def test_the_downloaded_edits_do_what_the_page_shows(nlp, inspect, tmp_path):
    earlier = [{"topic": 0, "new_label": "Zero"}]
    found = find_topics(nlp, ROWS, edits=earlier)
    refusal, fates, size, offered, file = inspect(
        found,
        f"""{EDITING}
        set("#topic-1 input", "ZERO");
        const refusal = texts("#message")[0];
        set("#topic-1 input", 'One, "first"');
        merge(2, 1);
        click("#topic-0 .discard"); click("#undo");
        click("#topic-1 .discard"); click("#topic-1 .restore");
        click("#topic-3 .discard");
        const group = all("#topic-0")[0].parentNode.id;
        set(`#${{group}} .group input`, "Desk");
        click("#topic-1 .merge");
        const offered = [...new Set(texts("#topic-1 optgroup option"))];
        const fates = [0, 1, 2, 3].map((number) => texts(`#topic-${{number}} .fate`)[0]);
        return [refusal, fates, texts("#topic-1 .size")[0], offered, download()];""",
    )
    assert refusal.startswith("Another topic has that name")
    assert fates == ["", "", 'Merged into One, "first"', "Discarded"]
    assert (size, offered) == ("30", ["Zero"])
    (path := tmp_path / "topic_edits.jsonl").write_text(file)
    edited = find_topics(nlp, ROWS, edits=path)
    labels = ["Zero", 'One, "first"', 'One, "first"', "other"]
    assert edited.labels == [labels[topic] for topic in found.topic_of]
    assert edited.topics[0].group == "Desk"
    # The browser has kept them for the next visit.
    assert inspect(found, "return download();") == file


@needs_browser
def test_text_stays_text_and_what_is_new_comes_first(nlp, inspect):
    rows = TEXTS * 2 + [MARKUP] * 15
    days = ["2026-02-01", "2026-02-02"] * 45 + ["2026-02-03"] * 15
    found = find_topics(nlp, rows, raw=True, times=days, by=[MARKUP, "b", "c"] * 35, source=MARKUP)
    assert inspect(
        found,
        """all("circle").at(-1).dispatchEvent(new Event("mouseenter"));
        filter("PARCEL");
        return [document.title, all("img, b").length, texts("h2")[0], texts("#cards blockquote"),
          texts("#tip div"), all(".lit").length, all("tr[data-topic]:not([hidden])").length];""",
    ) == [f"Topics of {MARKUP}", 0, "New and rising", [MARKUP], [MARKUP], 15, 1]


def test_the_map_owes_nothing_to_the_topics(nlp):
    few, many = (draw_map(find_topics(nlp, TEXTS, count=count))[0] for count in (2, 7))
    assert np.array_equal(few, many) and len(few) == len(TEXTS)
