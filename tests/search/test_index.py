import multiprocessing
import os
import signal
import time

import numpy as np
import pytest
import spacy

from spacy_textsim import Index, TextsimError
from spacy_textsim.search import index_file, ranker, segment


def get_ids(hits):
    return [hit.id for hit in hits]


@pytest.fixture
def index(nlp):
    index = Index(nlp, encoder="none")
    index.add(
        ["Flights from Rome to Oslo", "Flights from Oslo to Rome", "Cheap tea"], ["007", 7, "tea"]
    )
    return index


@pytest.mark.parametrize("k", [1, 3, 50])
def test_hits_by_the_plain_cosine_equal_brute_force(nlp, table, tickets, k):
    index = Index(nlp, encoder="none", ranking="cosine", raw=True)
    assert index.search(["refund"], k) == [[]]
    assert index.add(tickets[:5]) + index.add(tickets[5:12]) == list(range(12))
    expected = np.argsort(-table.encode(tickets[20:25]) @ table.encode(tickets[:12]).T)[:, :k]
    assert list(map(get_ids, index.search(tickets[20:25], k))) == expected.tolist()


def test_removed_ids_are_gone_and_free(index):
    index.remove(["tea"])
    assert set(get_ids(index.search("tea"))) == {7, "007"}
    index.add(["Green tea"], ["tea"])
    index.remove([7, "007"])
    assert [(hit.id, hit.text) for hit in index.search("tea")] == [("tea", "Green tea")]
    assert (index.add(["Coffee"]), 7 in index) == ([8], False)


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda index: index.add(["a", "b"], [1, 7]), "7 is in the index"),
        (lambda index: index.add(["a", "b"], [1, 1]), "1 is repeated"),
        (lambda index: index.add(["a", "b"], [1]), "2 texts, but 1 ids"),
        (lambda index: index.add(["a"], [1.5]), "string or an integer"),
        (lambda index: index.remove([7, 8]), "8 is not in"),
        (lambda index: index.remove("tea"), "a list of ids"),
        (lambda index: index.search("tea", 0), "at least 1"),
        (lambda index: index.search("tea", min_score=50), "from -1 to 1"),
        (lambda index: index.search("tea", where={"team": "a"}), "no field 'team'"),
        (lambda index: index.search("tea", where="team=a"), "maps fields"),
        (lambda index: index.add(["a"], fields={"team": "x"}), "one value for each"),
        (lambda index: index.add(["a"], fields=["team"]), "maps each name"),
        (lambda index: index.update(["a", "b"], [7, 7]), "7 is repeated"),
        (lambda index: index.update(["Где моя посылка?"] * 9, range(9)), "Russian"),
    ],
)
def test_a_refused_call_changes_nothing(index, change, message):
    before = index.search("tea")
    with pytest.raises(TextsimError, match=message):
        change(index)
    assert index.search("tea") == before


def test_a_saved_index_opens_only_with_its_table(nlp, table, index, tmp_path):
    index.add(["half an emoji \ud83d"])
    index.to_disk(tmp_path / "index")
    assert Index(nlp).from_disk(tmp_path / "index").search("tea") == index.search("tea")
    other = spacy.blank("en")
    other.add_pipe("sif_vectorizer").table = table.replace(table.rows, table.weights**2)
    with pytest.raises(TextsimError, match="another table"):
        Index(other).from_disk(tmp_path / "index")
    with pytest.raises(TextsimError, match="not an index"):
        Index(nlp).from_disk(tmp_path)


def test_a_killed_save_leaves_the_earlier_index(nlp, index, tmp_path, monkeypatch):
    index.to_disk(tmp_path / "index")
    index.add(["Another text"])

    def write_a_part_and_die(tensors, path, metadata):
        path.write_bytes(b"half a file")
        os.kill(os.getpid(), signal.SIGKILL)

    if not (child := os.fork()):
        monkeypatch.setattr("safetensors.numpy.save_file", write_a_part_and_die)
        index.to_disk(tmp_path / "index")
        os._exit(0)
    assert os.waitpid(child, 0)[1] == signal.SIGKILL
    assert len(Index(nlp).from_disk(tmp_path / "index")) == 3


def run_forked(*calls):
    """The exit code of each call, made in its own process; None if it hangs."""
    children = [multiprocessing.get_context("fork").Process(target=call) for call in calls]
    for child in children:
        child.start()
    try:
        for child in children:
            child.join(60)
        return [child.exitcode for child in children]
    finally:
        for child in children:
            child.kill()


def test_a_save_never_undoes_one_that_it_has_not_seen(nlp, index, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    index.to_disk("index")
    other = Index(nlp).from_disk(tmp_path / "index")
    for text in ["Coffee", "Cocoa"]:
        other.add([text], [text])
        other.to_disk("index")
    with pytest.raises(TextsimError, match="has changed since"):
        index.to_disk(tmp_path / "index")
    assert "Cocoa" in Index(nlp).from_disk("index")
    index.to_disk("copy")
    index.from_disk("copy").to_disk("index")
    assert "Cocoa" not in Index(nlp).from_disk("index")


def test_of_two_processes_that_save_at_once_one_is_told(nlp, index, tmp_path, monkeypatch):
    index.to_disk(tmp_path)
    check = index_file._check_unchanged
    monkeypatch.setattr(index_file, "_check_unchanged", lambda *of: (check(*of), time.sleep(0.3)))

    def save(id):
        index.add(["Coffee"], [id])
        index.to_disk(tmp_path)

    codes = run_forked(lambda: save("a"), lambda: save("b"))
    saved = Index(nlp).from_disk(tmp_path)
    assert sorted(codes) == [0, 1]
    assert ["a" in saved, "b" in saved] == [code == 0 for code in codes]


@pytest.mark.parametrize("checked_bytes", [0, 1 << 28])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data.replace(b"Cheap tea", b"Cheap pea"),
        lambda data: data[:-9],
        lambda data: data[:20],
        lambda data: b"",
    ],
)
def test_a_damaged_file_is_noticed(nlp, index, tmp_path, damage, checked_bytes, monkeypatch):
    monkeypatch.setattr(index_file, "MAX_CHECKED_BYTES", checked_bytes)
    index.to_disk(tmp_path)
    assert len(Index(nlp).from_disk(tmp_path)) == 3
    file = tmp_path / "index.safetensors"
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(TextsimError, match=f"{tmp_path.name}: .*damaged"):
        Index(nlp).from_disk(tmp_path)


def test_a_mapped_index_outlives_saves_to_its_folder(nlp, index, tmp_path):
    index.to_disk(tmp_path)
    before = index.search("tea")
    reader, writer = (Index(nlp).from_disk(tmp_path) for _ in range(2))
    writer.to_disk(tmp_path)
    writer.update(["Coffee", "Cheap tea"], [1, "tea"])
    writer.to_disk(tmp_path)
    assert reader.search("tea") == before
    assert Index(nlp).from_disk(tmp_path).search("tea") == writer.search("tea") != before


def test_an_emptied_index_is_saved_and_filled_again(nlp, index, tmp_path):
    index.remove(index.ids)
    for number, empty in enumerate([index, Index(nlp)]):
        empty.to_disk(tmp_path / str(number))
        opened = Index(nlp).from_disk(tmp_path / str(number))
        assert opened.search("tea") == []
        opened.add(["", "?!"])
        assert [hit.score for hit in opened.search("")] == [0, 0]


def test_an_updated_index_answers_as_a_new_one(nlp, tickets):
    texts = list(dict.fromkeys(tickets))[:60]
    index, fresh = Index(nlp, encoder="none"), Index(nlp, encoder="none")
    index.add(texts[:40], fields={"team": ["a"] * 40})
    index.search("refund")
    rows = {**dict(enumerate(texts[:39])), 3: texts[50], 77: texts[51]}
    teams = {"team": ["b" if id == 5 else "a" for id in rows]}
    assert index.update(rows.values(), rows, fields=teams) == ([77], [3, 5], [39])
    fresh.add(rows.values(), rows, fields=teams)
    for query in (texts[3], texts[50], "refund"):
        ones, others = (
            {hit.id: hit.score for hit in one.search(query, 50)} for one in (index, fresh)
        )
        assert ones == pytest.approx(others, abs=1e-4)
    assert index.update(["Tea"], [5], keep_missing=True) == ([], [5], [])
    assert (len(index), index.search("Tea", 1)[0].fields) == (40, {"team": "b"})


@pytest.mark.parametrize("ranking", ["joined", "cosine"])
def test_rows_added_one_by_one_are_found_with_few_refits(nlp, many_texts, ranking, monkeypatch):
    monkeypatch.setattr(ranker, "FREE_REFITTED_ROWS", 0)
    fits, fit = [], segment.Segment.fit
    monkeypatch.setattr(segment.Segment, "fit", lambda *given: fits.append(1) or fit(*given))
    index = Index(nlp, encoder="none", ranking=ranking)
    index.add(many_texts[:500], fields={"part": [0] * 500})
    for row in range(500, 570):
        index.add([many_texts[row]], fields={"part": [1]})
        index.remove([row - 500])
        [hit] = index.search(many_texts[row], 1)
        assert (hit.id, hit.score) == (row, pytest.approx(1, abs=1e-4))
        assert set(get_ids(index.search("tea", 99, where={"part": 1}))) == set(range(500, row + 1))
    assert sorted(get_ids(index.search("tea", 999))) == list(range(70, 570))
    assert len(fits) == 3


def test_a_forked_child_searches_after_its_parent(nlp, many_texts, monkeypatch):
    monkeypatch.setattr(segment, "MIN_APPROXIMATE_ROWS", 500)

    def search():
        index = Index(nlp, encoder="none")
        for part in (many_texts[:2000], many_texts[2000:3200]):
            index.add(part)
            assert index.search(part[0], 1)[0].score == pytest.approx(1, abs=1e-4)

    search()
    assert run_forked(search) == [0]


@pytest.mark.parametrize("ranking", ["joined", "cosine"])
def test_a_large_index_stays_right_as_it_changes(nlp, many_texts, ranking, tmp_path, monkeypatch):
    monkeypatch.setattr(segment, "MIN_APPROXIMATE_ROWS", 500)
    index, queries = Index(nlp, encoder="none", ranking=ranking), many_texts[::40]

    def check(index):
        found, exact = (index.search(queries, 5, exact=exact) for exact in (False, True))
        gaps = [
            one.score - other.score
            for hits in zip(exact, found, strict=True)
            for one, other in zip(*hits, strict=True)
        ]
        assert np.mean(np.abs(gaps) < 1e-5) > 0.97
        assert all(
            hit.id in index and hit.text == many_texts[hit.id] for hits in found for hit in hits
        )

    for part in (many_texts[:600], many_texts[600:700], many_texts[700:3000]):
        index.add(part)
        check(index)
    index.remove(range(0, 3000, 3))
    check(index)
    index.add(many_texts[3000:])
    index.to_disk(tmp_path / "index")
    loaded = Index(nlp).from_disk(tmp_path / "index")
    check(loaded)
    assert loaded.search(queries) == index.search(queries)
    assert len(loaded.search("refund", 2500)) == 2500


@pytest.mark.parametrize("ranking", ["joined", "cosine"])
def test_a_filter_gives_k_hits_in_a_large_index(nlp, many_texts, ranking, monkeypatch):
    monkeypatch.setattr(segment, "MIN_APPROXIMATE_ROWS", 100)
    monkeypatch.setattr(segment, "PROBES", 1)
    index = Index(nlp, encoder="none", ranking=ranking)
    index.add(many_texts, fields={"rest": np.arange(len(many_texts)) % 2})
    for hits in index.search(many_texts[:20], 90, where={"rest": 1}):
        assert len({hit.id for hit in hits if hit.id % 2}) == 90
