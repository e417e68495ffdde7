import datetime
import pickle

import pytest

from spacy_textsim import Index, TextsimError

pd = pytest.importorskip("pandas")

FRAME = pd.DataFrame(
    {
        "text": ["I want a refund", "Refund my order", "The app crashes", None],
        "zip": ["007", "7", "7", None],
        "stars": [1, 2, None, 2],
        "open": [True, False, True, False],
        "day": [datetime.date(2026, 5, day) for day in (1, 2, 3, 4)],
        "time": [datetime.datetime(2026, 5, 1), datetime.datetime(2026, 5, 2, 9), None, None],
    },
    index=[10, 20, 30, 40],
)


@pytest.fixture(scope="module", params=["new", "opened"])
def index(request, nlp, tmp_path_factory):
    index = Index(nlp, encoder="none")
    index.add(FRAME["text"], FRAME.index, fields=FRAME.drop(columns="text"))
    if request.param == "new":
        return index
    index.to_disk(folder := tmp_path_factory.mktemp("index"))
    return Index(nlp).from_disk(folder)


def test_a_hit_has_its_fields_and_unpacks_as_three_values(index):
    [hit] = index.search("the app crashes", 1)
    id, score, text = hit
    assert (id, score, text) == (30, pytest.approx(1), "The app crashes")
    assert hit.fields == {
        "zip": "7",
        "stars": None,
        "open": True,
        "day": "2026-05-03",
        "time": None,
    }
    assert pickle.loads(pickle.dumps(hit)).fields == hit.fields


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ({"zip": "007"}, {10}),
        ({"zip": 7}, {20, 30}),
        ({"time": "2026-05-01"}, {10}),
        ({"time": "2026-05-02 09:00"}, {20}),
        ({"zip": None}, {40}),
        ({"stars": "2"}, {20, 40}),
        ({"stars": [1, 2], "open": "False"}, {20, 40}),
        ({"day": datetime.date(2026, 5, 2)}, {20}),
        ({"zip": "8"}, set()),
        ({"zip": []}, set()),
    ],
)
def test_a_filter_keeps_the_order_and_the_scores(index, where, ids):
    expected = [hit for hit in index.search("refund") if hit.id in ids]
    hits = index.search("refund", 2, where=where)
    assert [hit.id for hit in hits] == [hit.id for hit in expected]
    assert [hit.score for hit in hits] == pytest.approx([hit.score for hit in expected], abs=1e-5)


def test_matches_keep_every_query_on_its_own_label(index, tmp_path):
    queries = pd.Series(["a refund <b>", None, "Owls hunt at night"], index=["x", "y", "z"])
    matches = index.match(queries, 3, min_score=0.3)
    frame = matches.to_frame()
    assert frame.index.tolist() == ["x", "x", "y", "z"]
    assert frame["rank"].tolist() == [1, 2, pd.NA, pd.NA]
    assert frame["hit_id"].dtype == "Int64"
    assert set(frame["hit_zip"].dropna()) == {"007", "7"}
    assert repr(matches) == "<Matches: Queries: 3. Hits: 2. Queries without a hit: 2.>"
    matches.to_html(tmp_path / "page.html")
    assert "a refund &lt;b&gt;" in (tmp_path / "page.html").read_text()


def test_a_query_in_another_language_gets_only_its_repeats(nlp, tickets):
    german = [
        "Ich habe meine Bestellung immer noch nicht erhalten",
        "Wo ist denn mein Paket jetzt?",
    ]
    index = Index(nlp, encoder="none")
    index.add([german[0], *tickets])
    assert "1 German" in index.notes[-1]
    matches = index.match([*german, *tickets[:3]], 2)
    assert list(map(len, matches.hits)) == [1, 0, 2, 2, 2]


def test_an_update_without_ids_removes_nothing(index):
    with pytest.raises(TextsimError, match="needs the texts' ids"):
        index.update(["One more"], None)
    assert len(index) == len(FRAME)
