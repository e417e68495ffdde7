from spacy_textsim.classes.labels import read_class_rows


def test_a_list_written_out_is_several_labels(read):
    rows = read("a.csv", 'text,label\na,"[""x"", ""y""]"\nb,[\'y\']\nc,[]\nd,[z]\n')
    data = read_class_rows(rows, None, "label")
    assert data.labels == ["[z]", "x", "y"]
    assert data.targets.sum(axis=1).tolist() == [2, 1, 0, 1]
