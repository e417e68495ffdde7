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
from spacy_textsim.duplicates.page import render_duplicate_page
from spacy_textsim.duplicates.sources import Source

CHROMIUM = shutil.which("chromium")
FLAGS = "--headless --disable-gpu --no-first-run --disable-background-networking --dump-dom"
MARKUP = "</script><img src=x onerror=document.title='run'><!-- &amp; <b>bold</b>"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")


def render(found, source):
    return render_duplicate_page(replace(found, inputs=found.inputs._replace(source=source)))


@pytest.fixture
def inspect(tmp_path):
    """Opens a page, runs statements in it, and gives what they return."""

    def run(page, statements):
        script = f"""const all = (selector) => [...document.querySelectorAll(selector)];
        const texts = (selector) => all(selector).map((element) => element.textContent);
        document.body.textContent = JSON.stringify((() => {{ {statements} }})());"""
        path = tmp_path / "page.html"
        path.write_text(page.replace("</body>", f"<script>{{ {script} }}</script></body>"), "utf-8")
        sandbox = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command = [CHROMIUM, *FLAGS.split(), *sandbox, f"--user-data-dir={tmp_path}/profile"]
        shown = subprocess.run(
            [*command, path.as_uri()], capture_output=True, text=True, timeout=90
        )
        return json.loads(unescape(re.search("<body>(.*)</body>", shown.stdout, re.DOTALL)[1]))

    return run


def test_markup_stays_text_and_differences_are_marked(nlp, inspect):
    texts = [
        MARKUP,
        MARKUP,
        "Send the invoice",
        "Please send the invoice",
        "Pay by Monday",
        "Pay by Friday",
    ]
    source = Source(MARKUP, texts, [MARKUP, *"bcdef"])
    page = render(find_duplicates(nlp, texts), source)
    title, elements, cells, marks, misses = inspect(
        page,
        """return [document.title, all("img, b").length, texts("#groups td"),
                   texts("#groups mark"), texts("#misses td .note")];""",
    )
    assert (title, elements) == (f"Duplicates in {MARKUP}", 0)
    assert cells.count(MARKUP) == 2
    assert marks == ["Please"]
    assert "date: 'Monday' / 'Friday'" in misses


def test_a_hundred_thousand_groups_are_paged_and_filtered(nlp, inspect):
    texts = [f"Ticket w{number // 2}w" for number in range(200_000)]
    pointers = np.where(np.arange(200_000) % 2, np.arange(200_000) - 1, -1)
    found = replace(find_duplicates(nlp, []), duplicate_of=pointers, scores=(pointers >= 0) * 1.0)
    page = render(found, Source("rows.txt", texts))
    assert inspect(
        page,
        """all("#groups .next")[0].click();
        const before = [all("tbody").length, texts("#groups .place")[0]];
        const [filter] = all("#groups input");
        filter.value = "W99999W";
        filter.dispatchEvent(new Event("input"));
        return [...before, texts("#groups td:first-child")];""",
    ) == [25, "26–50 of 100,000", ["199999", "200000"]]
