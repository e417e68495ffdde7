import spacy

from spacy_textsim.vectors.pipeline_folders import PAGE_TITLE, save_pipeline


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


def test_the_users_files_stay_inside_components_that_are_replaced_or_gone(tmp_path):
    save_pipeline(make_pipeline("entity_ruler", "sentencizer"), tmp_path)
    mine = ["table/notes.txt", "table/old/table.safetensors", "entity_ruler/mine.jsonl"]
    for name in mine:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    earlier = [tmp_path / "entity_ruler" / "patterns.jsonl", tmp_path / "sentencizer.json"]
    assert all(path.exists() for path in earlier)
    save_pipeline(make_pipeline(), tmp_path)
    assert [(tmp_path / name).read_text() for name in mine] == mine
    assert not any(path.exists() for path in earlier)


def test_a_damaged_pipeline_is_replaced_and_nothing_else_goes(tmp_path):
    save_pipeline(make_pipeline(), tmp_path)
    (tmp_path / "table" / "table.safetensors").write_text("damaged")
    (tmp_path / "table" / "notes.txt").touch()
    save_pipeline(make_pipeline(), tmp_path)
    assert spacy.load(tmp_path).pipe_names == ["table"]
    assert (tmp_path / "table" / "notes.txt").exists()
