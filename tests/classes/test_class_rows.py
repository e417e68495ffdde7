from spacy_textsim.classes.labels import read_class_rows
from spacy_textsim.io.readers import read_rows


def test_a_list_written_out_is_several_labels(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text('text,label\na,"[""x"", ""y""]"\nb,[\'y\']\nc,[]\nd,[z]\n')
    data = read_class_rows(read_rows(path), None, "label")
    assert data.labels == ["[z]", "x", "y"]
    assert data.targets.tolist() == [[0, 1, 1], [0, 0, 1], [0, 0, 0], [1, 0, 0]]
