import json
from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

import spacy_textsim as textsim
from benchmarks.lookalikes import Generators, list_merged
from spacy_textsim.pairs.check.check import load_check

SHARED_CASES = Path(__file__).parents[3] / "shared" / "cases" / "pairs.jsonl"

APART = [
    ("Voucher KTRWPD has expired", "Voucher KTRWPB has expired"),
    ("Mount volume xvda again", "Mount volume xvdb again"),
    ("Serve the page over http", "Serve the page over https"),
    ("Restart the system service", "Restart the systemd service"),
    ("List the synced folders", "List the unsynced folders"),
    ("Take vitamin a tablets daily", "Take vitamin tablets daily"),
    ("Signs of hypertension were noted", "Signs of hypotension were noted"),
    ("The lessor keeps the deposit", "The lessee keeps the deposit"),
    ("Order stationery supplies", "Order stationary supplies"),
    ("Invoice for Frances Hale", "Invoice for Francis Hale"),
    ("I will resign the contract", "I will re-sign the contract"),
    ("Blood group is AB+", "Blood group is AB"),
    ("Stop when a > b", "Stop when b > a"),
    ("x = (a + b) * c", "x = a + (b * c)"),
    ("Profit was (1,200)", "Profit was 1,200"),
    ("Set the rate to 3e-4", "Set the rate to 3e4"),
    ("Run tar --list", "Run tar list"),
    ("Loved the delivery :)", "Loved the delivery :("),
    ("Run ls -r here", "Run ls -R here"),
    ("It draws 20 mA", "It draws 20 MA"),
    ("The link runs at 1 Gb", "The link runs at 1 GB"),
    ("My token is ab12cd", "My token is aB12cd"),
    ("Please tell IT today", "Please tell it today"),
    ("Send a photo and a receipt", "Send a photo or a receipt"),
    ("The shop is open today.", "The shop is open today?"),
    ("the parcel has arrived", "has the parcel arrived"),
    ("I closed my account", "Close my account"),
    ("I pay the bill", "Pay the bill"),
    ("The server is down", "The server was down"),
    ("I was charged twice", "I charged twice"),
    ("The price fell to 50", "The price fell by 50"),
    ("No, refund my order", "No refund my order"),
    ("9 birch road", "9 birch street"),
    ("oak desk with drawers, refurbished", "oak desk with drawers"),
    ("Thanks!\n\nAda Lark\nSales", "Please advise\n\nAda Lark\nSales"),
    ("Good morning", "Good evening"),
    ("Ik wil een kaart of pas", "Ik wil een kaart pas"),
    ("Er hat die Rechnung bezahlt", "Er hat die Rechnung bestellt"),
    ("???", "!!!"),
    ("It gives 5 mW", "It gives 5MW"),
    ("The employer's liability", "The employers' liability"),
    ("He will resign tomorrow", "He will re-sign tomorrow"),
    ("The balance is (500)", "The balance is 500"),
    ("The balance is - 500", "The balance is 500"),
    ("Upgrade to Python 3.0", "Upgrade to Python 3"),
    ("Plan is 100 Mb per second", "Plan is 100 MB per second"),
    ("Run rm -rf /tmp", "Run rm -rf / tmp"),
    ("Run cd ..", "Run cd ."),
    ("It is nowhere", "It is now here"),
    ("We are notable to pay", "We are not able to pay"),
    ("I have a few complaints", "I have few complaints"),
    ("Transfer from savings to checking", "Transfer from checking to savings"),
    ("Alice paid Bob", "Bob paid Alice"),
    ("Only I paid the deposit", "I only paid the deposit"),
    ("Hard to please", "Hard to"),
    ("Tengo 5 años", "Tengo 5 anos"),
    ("El papá llega hoy", "El papa llega hoy"),
    ("Ik wil the kaart", "Ik wil a kaart"),
    ("Cancel my order", "Cancel his order"),
    ("He has paid", "He was paid"),
    ("A photo of Ann", "A photo by Ann"),
    ("Wait 5 s and retry", "Wait 5 and retry"),
    ("Fit a 13 a fuse", "Fit a 13 fuse"),
    ("Give 5 mg IM daily", "Give 5 mg daily"),
    ("Turn the heating on", "Turn the heating"),
    ("Taxi to the airport", "Taxi from airport"),
    ("5 apples and 3 pears", "3 apples and 5 pears"),
    ("Milk chocolate in stock", "Chocolate milk in stock"),
    ("Fly to Rome from Oslo", "Fly from Rome to Oslo"),
    ("Move to 2, 3", "Move to 3, 2"),
    ("? pneumonia", "pneumonia"),
    ("It ships at 5 p.m.?", "It ships at 5 p.m."),
    ("Paid? Shipped.", "Paid. Shipped?"),
    ("I want you to pay the fee", "I want to pay the fee"),
    ("Open the file. hello.txt is missing", "Open the file. thanks.txt is missing"),
    ("Ship to Honolulu, HI", "Ship to Honolulu"),
    ("Rhesus -", "Rhesus"),
    ("It fell to —5", "It fell to 5"),
    ('x = "foo"', "x = foo"),
    ("f(a), b", "f(a, b)"),
    ("y = total - discount", "y = total discount"),
    ("Load 5 tons", "Load 5 tonnes"),
    ("A bottle of rosé", "A bottle of rose"),
    ("Karin called today", "Karen called today"),
    ("Customer called", "Customer"),
    ("Fix this one", "Fix that one"),
]
SURE = [
    ("I can't pay", "i cannot pay!"),
    ("The log in page is blank", "The login page is blank"),
    ("A.C.M. Supplies", "ACM Supplies"),
    ("Pine board 60x40 cm", "Pine board 60 x 40 cm"),
    ("Flour 1.5kg", "Flour 1500 g"),
    ("Cancel order QX-4471", "Cancel order QX 4471"),
    ("It is due on 3 May 2024", "It is due on May 3, 2024"),
    ("Hi team,\n\nMy lamp buzzes.\n\nKind regards", "My lamp buzzes"),
    ("I did not recieve the invoice", "I did not receive the invoice"),
    ("The colour has faded", "The color has faded"),
    ("MY IPHONE IS NOT CHARGING", "my iphone is not charging"),
    ("My iPhone is not charging", "my iphone is not charging"),
    ("How do I reset my password?", "how do i reset my password"),
    ("How do I reset my password?", "How can I reset my password?"),
    ("The café is closed", "The cafe is closed"),
    ("Can you reset my password", "Please reset my password"),
    ("Milk - 2 litres", "Milk 2 litres"),
    ("The user's account is locked", "The users account is locked"),
    ("The No-Op filter fails", "The NoOp filter fails"),
    ("Tea and coffee are cold", "Coffee and tea are cold"),
    ("I CANT log in", "I can't log in"),
]


def assert_apart(nlp, one, other):
    assert textsim.find_duplicates(nlp, [one, other], threshold=0.01).groups == []
    assert textsim.explain(nlp, one, other).differences


@pytest.mark.parametrize("one, other", APART)
def test_a_difference_that_is_not_known_to_be_harmless_keeps_texts_apart(nlp, one, other):
    assert load_check("en")(one, other).objections
    assert_apart(nlp, one, other)


@pytest.mark.parametrize("recase", [str.upper, str.lower, str.title])
def test_other_words_stay_apart_in_any_case(recase):
    pairs = [("I will resign", "I will re-sign"), ("We are notable", "We are not able")]
    pairs += [("Sí quiero", "Si quiero"), ("Hi john, it is paid", "Hi mary, it is paid")]
    for one, other in pairs:
        assert load_check("en")(recase(one), recase(other)).objections, one


def test_a_signature_with_a_typo_excuses_nothing_else(nlp):
    signature = (
        "\n\nThis message is confidential and intended only for the person named above. "
        "If you received it in error, tell the sender and delete all copies of it."
    )
    mistyped = signature.replace("received", "recieved")
    pairs = [pair for pair in APART if pair[0] != "???" and not pair[0].startswith("Good")]
    pairs += [("Pay John", "Pay for John"), ("Send the confidential report", "Send the report")]
    for one, other in pairs:
        assert load_check("en")(one + signature, other + mistyped).objections, one
    texts = ["My lamp buzzes" + signature, "Hi, my lamp buzzes" + mistyped]
    assert textsim.find_duplicates(nlp, texts).groups == [[0, 1]]


def test_a_swap_is_seen_in_a_text_too_long_to_align():
    filler = " ".join(f"line {number} is fine." for number in range(200))
    one, other = f"Ann paid Bob. {filler} I recieve it", f"Bob paid Ann. {filler} I receive it"
    assert load_check("en")(one, other).objections


@pytest.mark.parametrize("one, other", SURE)
def test_harmless_differences_are_merged(nlp, one, other):
    assert textsim.find_duplicates(nlp, [one, other]).groups == [[0, 1]]


@pytest.mark.skipif(not SHARED_CASES.exists(), reason="needs the shared cases")
def test_the_shared_lookalikes_stay_apart_and_score_low(nlp):
    cases = map(json.loads, SHARED_CASES.read_text("utf-8").splitlines())
    pairs = [(case["text1"], case["text2"]) for case in cases if case["right"] == "apart"]
    assert textsim.compare(nlp, pairs).max() < 0.5
    for pair in pairs:
        assert_apart(nlp, *pair)


def test_generated_lookalikes_stay_apart(nlp, tickets):
    generators = Generators()
    kinds = ["code_of_letters", "sign", "case_that_means_something", "small_word_or_tense"]
    kinds += ["real_words_spelt_alike", "added_fact", "short_text_beside_boilerplate"]
    for kind in kinds:
        made = filter(None, map(getattr(generators, kind), tickets))
        pairs = [pair for pair in made if pair[0].split() != pair[1].split()]
        assert len(pairs) > 10
        assert len(list_merged(nlp, pairs)) <= len(pairs) // 100, kind


@pytest.mark.parametrize(
    "one, other, difference",
    [
        ("Use a * b here", "Use a / b here", ("sign", "*", "/")),
        ("It gives 5 mW", "It gives 5 MW", ("case", "mW", "MW")),
        ("It is open.", "It is open?", ("mood", "", "?")),
    ],
)
def test_explain_names_what_the_alignment_cannot_see(nlp, one, other, difference):
    explanation = textsim.explain(nlp, one, other)
    assert [part[:3] for part in explanation.differences] == [difference]
    assert explanation.score < 0.5
    assert not any(difference[2] in part.text2 for part in explanation.agreements)


def test_only_the_embedded_weights_are_corrected_but_every_scorer_is_checked(nlp, tmp_path):
    pair = ("It gives 5 mW", "It gives 5 MW")
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert textsim.compare(loaded, [pair])[0] < 0.5
    scorer = loaded.get_pipe("paraphrase_scorer")
    scorer.cfg["calibration"] = [[1.0, 1.0], [30.0, 30.0]]  # a scorer that accepts everything
    scorer.from_bytes(scorer.to_bytes())
    assert textsim.compare(loaded, [pair, ("Thanks", "Hello")]).min() > 0.99
    assert textsim.find_duplicates(loaded, pair).groups == []
    assert textsim.find_duplicates(loaded, pair, verify=False).groups == [[0, 1]]


def test_another_language_has_its_own_harmless_kinds():
    check = load_check("ru")
    assert not check("Здравствуйте, счёт не пришёл!", "счет не пришел").objections
    assert check("Счёт не пришёл", "Счёт пришёл").objections
    assert load_check("de")("Ich möchte eine Karte", "Ich möchte keine Karte").objections
    assert not load_check("zh")("你好，我的包裹丢了", "我的包裹丢了。").objections
    assert load_check("zh")("我的包裹到了", "我的包裹没到").objections


PIECES = ["the", "Card", "not", "20", "$5", "may 3", "5 mW", "-x", "(", ")", "?", "Hi,", "İ", "\n"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map(" ".join)


@given(TEXTS, TEXTS, st.sampled_from(["en", "ru", "zh", "xx"]))
def test_the_finding_is_symmetric_and_offsets_hold_the_objections(one, other, lang):
    finding, objections = load_check(lang)(one, other)
    assert load_check(lang)(other, one).finding == finding
    for part in objections:
        assert part.text1 == (one[slice(*part.offsets1)] if part.offsets1 else "")
        assert part.text2 == (other[slice(*part.offsets2)] if part.offsets2 else "")


@given(TEXTS, TEXTS, st.sampled_from(["+", "<", "%", "7", "KQZ", "🙂", "never", "zinc"]))
def test_nothing_that_is_added_goes_unseen(start, end, added):
    assert load_check("en")(f"Go {start} so {end}", f"Go {start} so {added} {end}").objections
