import doctest
import inspect
import re
from pathlib import Path

import pytest

import spacy_textsim

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = [page for page in PAGES if ">>>" in page.read_text("utf-8")]


@pytest.mark.parametrize("page", EXAMPLES, ids=lambda page: page.name)
def test_examples_print_what_is_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


def read_prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def list_anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)", read_prose(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\(([^:#)]*)(?:#([^)]*))?\)", read_prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in list_anchors(target), f"{path}#{anchor}"


@pytest.fixture(scope="module")
def write_api():
    pytest.importorskip("distributed")
    from scripts import write_api

    return write_api


def test_reference_is_up_to_date(write_api):
    assert write_api.PAGE.read_text("utf-8") == write_api.render(), "Run scripts/write_api.py."


def test_reference_describes_every_argument_field_and_result(write_api):
    for section, name, thing in write_api.list_entries():
        assert inspect.getdoc(thing), name
        labels = re.findall(r"(?m)^(\w+(?:, \w+)*): ", inspect.getdoc(thing))
        expected = {parameter.name for parameter in write_api.list_parameters(section, thing)}
        if inspect.isfunction(thing) and thing.__annotations__["return"] is not None:
            expected.add("RETURNS")
        described = set(re.findall(r"\w+", " ".join(labels))) - {"RAISES"}
        if section == "Results" and inspect.isclass(thing) and not hasattr(thing, "_fields"):
            # Only jobs make these, so their arguments are not the fields that users see.
            assigned = re.findall(r"self\.(\w+)", inspect.getsource(thing))
            assert described <= {*expected, *assigned, *dir(thing)}, name
        else:
            assert described - set(dir(thing)) <= expected <= described, name


def test_dir_lists_the_names_that_the_manual_uses():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    used = set(re.findall(r"(?<![\w-])textsim\.(\w+)\(", manual))
    assert "find_duplicates" in used
    assert used <= set(dir(spacy_textsim))


def test_headline_figures_are_those_of_the_sections():
    headlines, sections = read_prose(ROOT / "docs" / "benchmarks.md").split("\n## ", 1)
    summary = read_prose(ROOT / "README.md").split("## How good it is")[1].split("\n## ")[0]
    figure = re.compile(r"\d+[.,]\d+")
    assert set() < set(figure.findall(summary)) <= set(figure.findall(headlines))
    assert set(figure.findall(headlines)) <= set(figure.findall(sections))
