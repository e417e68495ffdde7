"""The report, as a browser shows it."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from html import unescape

import numpy as np
import pytest

from spacy_textsim import find_duplicates
from spacy_textsim.duplicates.sources import Source

CHROMIUM = shutil.which("chromium")
FLAGS = "--headless --disable-gpu --no-first-run --disable-background-networking --dump-dom"
MARKUP = "</script><img src=x onerror=document.title='run'><!-- &amp; <b>bold</b>"
HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const click = (selector, place = 0) => all(selector)[place].click();
const open = (list) => click(`#tabs [value=${list}]`);
const press = (...keys) => keys.forEach((key) =>
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })));
const filter = (words) => Object.assign(all("#filter")[0], { value: words })
  .dispatchEvent(new Event("input"));
const download = () => {
  let file = "";
  window.Blob = class { constructor(parts) { file = parts.join(""); } };
  URL.createObjectURL = HTMLAnchorElement.prototype.click = () => {};
  click("#download");
  return file;
};
"""

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")


@pytest.fixture
def inspect(tmp_path):
    """Opens a result's page, runs statements in it, and gives what they return."""

    def run(found, statements):
        found.to_html(path := tmp_path / "page.html")
        script = f"""{HELPERS} let result;
        try {{ result = (() => {{ {statements} }})(); }} catch (error) {{ result = error.stack; }}
        document.body.textContent = JSON.stringify(result);"""
        page = path.read_text("utf-8")
        path.write_text(page.replace("</body>", f"<script>{{ {script} }}</script></body>"), "utf-8")
        sandbox = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command = [CHROMIUM, *FLAGS.split(), *sandbox, f"--user-data-dir={tmp_path}/profile"]
        shown = subprocess.run(
            [*command, path.as_uri()], capture_output=True, encoding="utf-8", timeout=90
        )
        return json.loads(unescape(re.search("<body>(.*)</body>", shown.stdout, re.DOTALL)[1]))

    return run


@pytest.fixture(scope="module")
def plant(nlp):
    """A result with the given likely pairs, so that no test here depends on the likely model."""
    empty = find_duplicates(nlp, [], encoder="none")

    def make(source, likely_of, **fields):
        likely_of, count = np.array(likely_of), len(likely_of)
        source = source if isinstance(source, Source) else Source("rows.txt", source)
        return replace(
            empty,
            duplicate_of=np.full(count, -1),
            scores=np.zeros(count),
            likely_of=likely_of,
            likely_scores=np.linspace(1, 0.5, count) * (likely_of >= 0),
            inputs=empty.inputs._replace(source=source),
            **fields,
        )

    return make


def test_markup_stays_text_and_differences_are_marked(nlp, inspect):
    texts = [MARKUP, MARKUP, "Send the invoice", "Please send the invoice"]
    found = find_duplicates(nlp, texts, encoder="none")
    found = replace(found, inputs=found.inputs._replace(source=Source(MARKUP, texts, [MARKUP] * 4)))
    assert inspect(
        found,
        """open("sure");
        return [document.title, all("img, b").length, texts(".text"), texts("mark")];""",
    ) == [f"Duplicates in {MARKUP}", 0, [*texts[2:], *texts[:2]], ["Please"]]


def test_questions_come_first_and_label_conflicts_before_them(plant, inspect):
    texts = ["🙂 Pay by Monday", "🙂 Pay by Friday", "Green tea", "Green teas", "Tea, green"]
    asked = {"questions": np.array([[1, 0]]), "question_scores": np.array([0.4])}
    found = plant(texts, [-1, -1, -1, 2, 2], **asked)
    assert inspect(found, """return [texts("mark"), texts(".reason")];""") == [
        ["Monday", "Friday"],
        ["date: 'Monday' / 'Friday'"],
    ]
    found = plant(Source("rows", texts, labels=[1, 2, 7, "7", 8]), [-1, -1, -1, 2, 2], **asked)
    assert inspect(found, """return texts(".name div");""") == ["row 3", "7", "row 5", "8"]


def test_the_next_run_obeys_the_downloaded_decisions(nlp, plant, inspect, tmp_path):
    odd = ' "Owl",\r\n\u2028\t\\ =1+1 \0 日本語 🙂 ' + MARKUP
    long = "The rain fell all day. " * 100
    texts = ["tea", odd, "owls", long, f"{long}!", "lamp", "rug", "oak"]
    earlier = [("oak", "gone", False), ("rug", "oak", True, "oak"), ("lamp", "rug", True, "rug")]
    file, lengths = inspect(
        plant(texts, [-1, 0, 0, -1, 3, -1, -1, -1], decisions=earlier),
        """const lengths = texts(".text").map((text) => text.length);
        press("n", "u", "y");
        click(".keep", 2);
        click(".keep", 1);
        click(".different", 2);
        return [download(), lengths];""",
    )
    assert max(lengths) < 600
    (path := tmp_path / "decisions.jsonl").write_text(file, "utf-8")
    found = find_duplicates(nlp, texts, decisions=path, encoder="none")
    made = [("tea", odd, True, odd), ("tea", "owls", True, "owls"), (long, f"{long}!", False)]
    assert set(found.decisions) == {*earlier, *made}
    assert found.groups == [[1, 0, 2], [7, 5, 6]]


def test_a_decision_that_contradicts_others_is_refused(plant, inspect):
    found = plant(["tea", "owl", "rug"], [-1, 0, 0], decisions=[("owl", "rug", False)])
    refused, implied, changed = inspect(
        found,
        """click(".all-same");
        const refused = [texts("#message")[0], all(".accepted").length];
        press("y");
        const implied = texts(".rejected .reason");
        open("decided");
        press("ArrowDown", "x");
        open("likely");
        press("y");
        return [refused, implied, download()];""",
    )
    assert refused[0].startswith("That contradicts") and refused[1] == 0
    assert implied == ["follows from your other decisions"]
    assert list(map(json.loads, changed.splitlines())) == [
        {"text1": "tea", "text2": text, "label": "yes"} for text in ("owl", "rug")
    ]


def test_progress_outlasts_the_browser_and_belongs_to_one_file(plant, inspect):
    found, other = (plant(["tea", "owl", "rug", last], [-1, 0, 0, -1]) for last in ("oak", "elm"))
    state = """return [texts(".accepted .text"), texts(".current .text")];"""
    assert inspect(found, f"press('y'); {state}") == [["owl"], ["rug"]]
    assert inspect(other, state) == [[], ["owl"]]
    assert inspect(found, state) == [["owl"], ["rug"]]


def test_a_hundred_thousand_groups_are_paged_filtered_and_decided(plant, inspect):
    rows = np.arange(200_000)
    texts = [f"Ticket w{row // 2}w" + " again" * (row % 2) for row in rows.tolist()]
    assert inspect(
        plant(texts, np.where(rows % 2, rows - 1, -1)),
        """click("#next");
        const before = [all("article").length, texts("#place")[0]];
        filter("again W99999W");
        press("y");
        filter("");
        open("decided");
        return [...before, texts(".name")];""",
    ) == [25, "26–50 of 100,000", ["row 199999", "row 200000"]]
