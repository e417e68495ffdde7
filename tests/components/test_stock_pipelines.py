"""Our components beside spaCy's trained pipelines. These run if the pipelines are installed."""

import numpy as np
import pytest
import spacy
from spacy.cli.assemble import assemble_cli
from typer import Typer
from typer.testing import CliRunner

from tests.components.cases import CASES, TEXTS, add, run

# The tagger and the ranker write the same spans by default.
OURS = [case for case in CASES if case.factory != "keyphrase_ranker"]


def read_annotations(nlp):
    attributes = ["TAG", "POS", "DEP", "HEAD", "LEMMA", "ENT_TYPE", "ENT_IOB"]
    return [(doc.to_array(attributes).tolist(), doc.vector.tolist()) for doc in nlp.pipe(TEXTS)]


def assemble(stock, stock_names, ours, our_names, folder):
    sources = dict.fromkeys(stock_names, stock) | dict.fromkeys(our_names, str(ours))
    config = spacy.util.Config(
        {
            "nlp": {"lang": "en", "pipeline": list(sources)},
            "components": {name: {"source": source} for name, source in sources.items()},
            "initialize": {"vectors": stock if stock.endswith("lg") else None},
        }
    )
    config.to_disk(folder / "assemble.cfg")
    app = Typer()
    app.command()(assemble_cli)
    result = CliRunner().invoke(app, [str(folder / "assemble.cfg"), str(folder / "assembled")])
    assert result.exit_code == 0, result.output
    return spacy.load(folder / "assembled")


@pytest.mark.filterwarnings(r"ignore:\[W113\]")
@pytest.mark.parametrize("stock", ["en_core_web_sm", "en_core_web_lg"])
def test_adding_sourcing_and_assembling_leave_the_stock_output_unchanged(stock, tmp_path):
    pytest.importorskip(stock)
    added = spacy.load(stock)
    stock_names, expected = added.pipe_names, read_annotations(added)
    for case in OURS:
        add(case, added)
    added.add_pipe("keyphrase_ranker", config={"key": "ranked"})
    our_names = added.pipe_names[len(stock_names) :]
    ours, sourced = spacy.blank("en"), spacy.load(stock)
    for name in our_names:
        ours.add_pipe(name, source=added)
    ours.to_disk(tmp_path / "ours")
    ours = spacy.load(tmp_path / "ours")
    for name in our_names:
        sourced.add_pipe(name, source=ours)
    assembled = assemble(stock, stock_names, tmp_path / "ours", our_names, tmp_path)
    for nlp in (added, sourced, assembled):
        assert read_annotations(nlp) == expected
        assert len(nlp(TEXTS[0]).spans["ranked"])
        for case in OURS:
            assert np.array_equal(run(case, nlp), run(case, added)), case.factory
