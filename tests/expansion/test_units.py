import pytest
import spacy
from spacy.tokens import Doc

from spacy_textsim.expansion.units import find_units
from tests.parsed_samples import parse

ENGLISH = (
    "My/PRON/2/poss swollen/ADJ/2/amod eyes/NOUN/3/nsubj flare/VERB/3/ROOT up/ADP/3/prt "
    "after/ADP/3/prep the/DET/10/det top+/ADJ/9/amod -+/PUNCT/9/punct up/NOUN/10/compound "
    "fee+/NOUN/5/pobj ./PUNCT/3/punct"
)
RUSSIAN = (
    "Как/ADV/1/advmod оплатить/VERB/1/root счёт/NOUN/1/obj за/ADP/4/case воду+/NOUN/2/nmod "
    "?/PUNCT/1/punct"
)
GENITIVE = "Забыл/VERB/0/root номер/NOUN/0/obj новой/ADJ/3/amod карты/NOUN/1/nmod"
CHINESE = (
    "租车+/NOUN/1/nmod 公司+/NOUN/4/nmod 的+/PART/1/case 加速+/VERB/4/compound "
    "度+/PART/5/nsubj 增加+/VERB/5/root"
)


def list_units(*docs):
    return [docs[owner][start:stop].text for owner, start, stop in find_units(docs).tolist()]


@pytest.mark.parametrize(
    ("lang", "sentence", "units"),
    [
        ("en", ENGLISH, ["swollen eyes", "flare up", "top-up fee"]),
        ("ru", RUSSIAN, ["оплатить", "счёт", "воду"]),
        ("ru", GENITIVE, ["Забыл", "номер новой карты"]),
        ("zh", CHINESE, ["租车公司", "加速度", "增加"]),
    ],
)
def test_units_follow_the_tree(lang, sentence, units):
    assert list_units(parse(spacy.blank(lang).vocab, sentence)) == units


def test_the_tree_parts_nouns_that_tags_would_join(nlp):
    sentence = "Give/VERB/0/ROOT dogs/NOUN/0/dative bones/NOUN/0/dobj"
    assert list_units(parse(nlp.vocab, sentence)) == ["Give", "dogs", "bones"]
    assert list_units(parse(nlp.vocab, sentence, ["heads", "deps"])) == ["Give", "dogs bones"]


def test_a_parser_alone_is_enough(nlp):
    assert list_units(parse(nlp.vocab, ENGLISH, ["pos"]))[:2] == ["swollen eyes", "flare up"]


def test_penn_tags_alone_are_enough(nlp):
    words, tags = "She has picked up two red apples", "PRP VBZ VBN RP CD JJ NNS"
    doc = Doc(nlp.vocab, words.split(), tags=tags.split())
    assert list_units(doc) == ["picked up", "two red apples"]


def test_a_unit_stays_in_its_doc(nlp):
    docs = [Doc(nlp.vocab, [word] * n, pos=["NOUN"] * n) for word, n in zip("abc", (1, 0, 1))]  # noqa: B905
    assert find_units(docs).tolist() == [[0, 0, 1], [2, 0, 1]]
