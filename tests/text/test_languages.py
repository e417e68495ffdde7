import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_textsim.text import languages
from spacy_textsim.text.languages import find_other_languages, name_language
from spacy_textsim.text.telltales import find_telltales, load_telltales

FOREIGN = {
    "German": "Ich kann mich seit gestern nicht mehr anmelden",
    "French": "Je n'ai toujours pas reçu mon colis, où est-il ?",
    "Spanish": "NO PUEDO PAGAR CON MI TARJETA DESDE AYER",
    "Italian": "Il pacco non è ancora arrivato, ordine AB-1234",
    "Dutch": "Mijn bestelling is nog steeds niet aangekomen",
    "Polish": "Nie mogę się zalogować do mojego konta",
    "Russian": "Где моя посылка?",
    "Chinese": "我的包裹在哪里",
    "Japanese": "パスワードを忘れました",
}
ENGLISH = [
    *("ok", "refund pls", "No signal", "die cast car", "was it sent", "", "👍", "QX-4471 DE-LA 12"),
    *("Maria de la Cruz", "josé garcía de la vega", "Ludwig van der Berg", "JÜRGEN MÜLLER"),
    *("Иван Петров", "creme brulee", "café au lait mug", "déjà vu", "chili con carne 400 g"),
    *("npm webpack config fails", "sony bravia kdl-40 ex hd tv", "Flight to São Paulo delayed"),
    *('The app shows "Zugriff nicht erlaubt" when I log in', "https://a.de/ich/bin/nicht/hier"),
]


@pytest.mark.parametrize("name", FOREIGN)
def test_a_short_request_is_named_by_its_language(name):
    assert name_language(find_other_languages(["Hello", FOREIGN[name]], "en")[1]) == name


def test_names_codes_loans_and_short_rows_are_not_foreign():
    assert find_other_languages(ENGLISH, "en") == {}


@pytest.mark.parametrize("lang, own", [("ru", "Russian"), ("zh", "Chinese"), ("de", "German")])
def test_english_is_foreign_to_other_languages_and_product_names_are_not(lang, own):
    texts = [FOREIGN[own], "iPhone 13 Pro Max", "I have been waiting for my parcel since Monday"]
    assert find_other_languages(texts, lang) == {2: "en"}


def test_the_packaged_telltales_are_current():
    assert load_telltales("en") == find_telltales("en")


@given(st.lists(st.text() | st.sampled_from([*FOREIGN.values(), *ENGLISH]), max_size=4))
def test_a_verdict_does_not_depend_on_the_batch(texts):
    alone = [find_other_languages([text], "en").get(0) for text in texts]
    assert list(map(find_other_languages(texts, "en").get, range(len(texts)))) == alone


def test_too_few_suspects_are_not_tried(monkeypatch):
    texts = ["Ich habe meine Karte verloren und brauche eine neue", "Lost card", "New card please"]
    assert find_other_languages(texts, "en", least=1) == {0: "de"}
    monkeypatch.setattr(languages, "_load_detector", None)
    assert find_other_languages(texts, "en", least=2) == {}
