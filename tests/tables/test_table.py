import shutil

import numpy as np
import pytest
from huggingface_hub.utils import filter_repo_objects
from model2vec import StaticModel
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from spacy_textsim import TextsimError
from spacy_textsim.core import storage
from spacy_textsim.tables.model2vec import download_model2vec, read_model2vec, write_model2vec
from spacy_textsim.tables.saved import table_from_bytes
from spacy_textsim.tables.splitter import Splitter
from spacy_textsim.tables.table import Table
from spacy_textsim.tables.word_vectors import build_word_table


def test_export_gives_model2vec_our_vectors(table, tickets, tmp_path):
    write_model2vec(table, tmp_path)
    texts = [*tickets, "", "It’s a cafe\u0301", "Привет", " ".join(tickets)]
    expected = table.encode(texts)
    assert StaticModel.from_pretrained(tmp_path).encode(texts) == pytest.approx(expected, abs=1e-4)
    assert read_model2vec(tmp_path).encode(texts) == pytest.approx(expected, abs=1e-4)


def test_a_unigram_model2vec_folder_gives_its_own_vectors(tmp_path):
    pieces = [("[UNK]", 0.0), ("▁te", -1.0), ("a", -2.0), ("▁green", -1.0), ("▁", -3.0)]
    tokenizer = Tokenizer(models.Unigram(pieces, 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    rows = np.random.default_rng(0).standard_normal((5, 4), np.float32)
    model = StaticModel(rows, tokenizer, normalize=True, weights=np.linspace(1, 2, 5))
    model.save_pretrained(tmp_path)
    texts = ["green tea", "tea", ""]
    assert read_model2vec(tmp_path).encode(texts) == pytest.approx(model.encode(texts), abs=1e-5)


@pytest.mark.parametrize("has_pre_tokenizer", [True, False])
def test_a_tokenizer_that_does_not_split_still_gives_words(has_pre_tokenizer):
    pieces = ["[UNK]", "▁te", "a", "▁green", "▁", "▁new▁york"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 0))
    if has_pre_tokenizer:
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(split=False)
    else:
        steps = [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
        tokenizer.normalizer = normalizers.Sequence(steps)
    text = "green tea a new york tea"
    words = Splitter(tokenizer.to_str()).split([text])
    assert [text[a:b] for a, b in words.offsets] == ["green", "tea", "a", "new york", "tea"]
    assert words.hashes[1] == words.hashes[4] != words.hashes[0]
    assert words.ids.tolist() == tokenizer.encode(text).ids


def test_files_in_a_static_embedding_folder_are_found_and_downloaded(tmp_path, monkeypatch):
    table = build_word_table(["green", "tea"], np.eye(2), "en")
    hub, local = tmp_path / "hub", tmp_path / "local"
    for root in (hub, local):
        (root / "0_StaticEmbedding").mkdir(parents=True)
    write_model2vec(table, hub / "0_StaticEmbedding")

    def download(name, allow_patterns):
        files = [path.relative_to(hub).as_posix() for path in hub.rglob("*.*")]
        for file in filter_repo_objects(files, allow_patterns=allow_patterns):
            shutil.copy(hub / file, local / file)
        return local

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    for read in (read_model2vec(hub), download_model2vec("owner/name")):
        assert read.encode(["green", "tea"]).tolist() == [[1, 0], [0, 1]]


def test_a_vector_does_not_depend_on_its_batch(table, tickets):
    many = table.encode(tickets * 40)
    assert np.array_equal(many[-len(tickets) :], [table.encode([text])[0] for text in tickets])


def test_the_end_of_a_long_text_counts(table):
    start = "the " * 50_000
    assert not np.array_equal(*table.encode([start + "volcano", start + "invoice"]))


def test_sizes_that_disagree_are_named(table):
    with pytest.raises(TextsimError, match=r"42501 words.*\(3, 2\)"):
        Table(Splitter(table.splitter.tokenizer_json), np.ones((3, 2)), np.ones(3))


def test_a_damaged_or_later_file_is_refused(table, monkeypatch):
    data = table.to_bytes()
    assert table_from_bytes(data).fingerprint == table.fingerprint
    with pytest.raises(TextsimError, match="damaged"):
        table_from_bytes(data[:1000])
    monkeypatch.setattr(storage, "FORMAT_VERSION", 0)
    with pytest.raises(TextsimError, match="Upgrade"):
        table_from_bytes(data)


def test_a_vector_is_the_weighted_sum_at_any_length_and_with_any_repeats(table, tickets):
    random = np.random.default_rng(0)
    words = [*" ".join(tickets).split(), *table.splitter.list_vocabulary()[::9], "cafe\u0301", "한"]
    pools = words[:3], words[:60], words
    texts = [
        " ".join(random.choice(pool, size))
        for pool in pools
        for size in (*range(1, 9), 47, 48, 3000)
    ]
    for text, vector in zip(texts, table.encode(texts), strict=True):
        ids = table.splitter.tokenizer.encode(text, add_special_tokens=False).ids
        expected = table.weights[ids].astype(float) @ table.rows[ids]
        assert vector == pytest.approx(expected / (np.linalg.norm(expected) or 1), abs=1e-5)
