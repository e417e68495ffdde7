import spacy

from spacy_textsim.io.pipeline_folders import PAGE_TITLE, save_pipeline


def make_pipeline(*factories):
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer", "table")
    for factory in factories:
        nlp.add_pipe(factory)
    return nlp


def test_only_the_users_files_outlive_a_pipeline(tmp_path):
    save_pipeline(make_pipeline("entity_ruler"), tmp_path, PAGE_TITLE.decode())
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "entity_ruler").touch()
    save_pipeline(make_pipeline(), tmp_path)
    assert {"entity_ruler", "report.html"}.isdisjoint(path.name for path in tmp_path.iterdir())
    (tmp_path / "report.html").write_text("mine")
    save_pipeline(make_pipeline(), tmp_path)
    assert (tmp_path / "report.html").exists() and (tmp_path / "notes" / "entity_ruler").exists()
