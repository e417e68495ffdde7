import json
import random
import time

import pytest

from spacy_textsim import TextsimError
from spacy_textsim.core.pages import _TEMPLATES
from spacy_textsim.duplicates.reading import split_texts
from spacy_textsim.text.cleaning.cleaner import RAW, Cleaner, clean
from spacy_textsim.text.cleaning.cues import find_suspects, may_be_wrapped
from spacy_textsim.text.cleaning.set_aside import survey

SAID = "My card has not arrived."
DISCLAIMER = (
    "This email and any attachments are confidential and intended only for the named recipient. "
    "If you have received it in error, please notify the sender."
)
WRAPPINGS = [
    "<p>{}</p>",
    '<html><head><style>p {{font-family: Arial}}</style></head><body><p class="a>b">{}<br></body>',
    "<!DOCTYPE html><!-- start --><div dir='ltr'><span>{}</span><o:p></o:p>&nbsp;</div>",
    '<div>{}</div><div>On 3 May 2024, Bo wrote:</div><blockquote type="cite">Sent.</blockquote>',
    '<div class="cut">{}',
    "{}\n\nTo unsubscribe from this mailing list, send an empty message.",
    "&lt;p&gt;{}&lt;/p&gt;",
    "[quote=bo]Any news?[/quote][b]{}[/b]",
    "Hi team,\r\n\r\n{}\r\n\r\nKind regards,\r\nAda Lark\r\nSales | Norvik\r\n+44 20 7946 0000",
    "Dear Mr. Lark,\nI hope you are well.\n{}\n\nThanks\nada",
    "Hello, {} Thanks, Ada",
    "Hi Ada, {} Best regards, Bo Lind, Norvik Ltd",
    "{}\n-- \nAda Lark\nlive long and prosper",
    "{}\n\nAda Lark\nNorvik Ltd\nada@norvik.example",
    "{}\nFollow us for news\n\nNorvik Ltd is registered in Norway.",
    "{}\n\nConfidential: any use by an unauthorised recipient is prohibited.",
    "Hello,\n{}\n\nAda O'Lark",
    "{}\n\n*****\nAny opinions are those of the author, and\nnot of the company.\n*****",
    "{}\n\nAda Lark\nSales Manager\nNorvik\n\nThink before you print!",
    "[External sender: take care with links]\n{}",
    "{}\n\nTalk soon,\nAda",
    "{}\n   - Ada Lark",
    "{}\nAda (ada@norvik.example)",
    "{} On Mon, 3 May 2024 at 10:02, Bo\n<bo@norvik.example> wrote:\n> Bo wrote:\n>> Sent.",
    "{}\n\nSent from my iPhone",
    "{} Sent from my Samsung Galaxy smartphone.",
    "{}\nGet Outlook for iOS",
    "{}\n\nCONFIDENTIALITY NOTICE: " + DISCLAIMER,
    "{} " + DISCLAIMER,
    "{}\n\nBest,\nAda\n\nPlease consider the environment before printing this email.",
    "CAUTION: This email originated from outside the organisation. Do not click links.\n{}",
    "{}\n\nOn Mon, 3 May 2024 at 10:02, Bo <bo@norvik.example> wrote:\n> It is sent.\n> Bo",
    "{}\n\n-----Original Message-----\nFrom: Bo\nIt is sent.",
    "{}\n\nFrom: Bo\nSent: 3 May 2024\nTo: Ada\nSubject: Card\n\nIt is sent.",
    "From: ada@norvik.example\nSubject: Re: {}\nLines: 2\n\n> It is sent.",
    "RT @citydesk: {} https://t.co/Ab3xK9",
    "{} bit.ly/3xYz (https://click.mail.norvik.example/?qs=81f2)",
]
CONTENT = [
    "Use the <b> tag",
    "Wrap it in <b> and </b> for bold",
    "x < 5 and y > 2",
    "if a<b and c>d then stop",
    "<br> is ignored inside a table",
    "Why does <div>text</div> not wrap?",
    '<input type="file"> opens no dialog',
    "List<String> and Map<K, V> lose a[i]",
    "Call `<b>bold</b>` here",
    "Set <name>fs.default</name> first",
    "The title shows &amp; instead of a sign",
    "R&D; Q&A; see ?a=1&copy=2",
    "Hello Kitty, size 4",
    "Hi-fi stand",
    "Hey I'm Ada Lark, I need a loan",
    "Where to? Thanks. Oslo",
    "hello world program fails",
    "Thanks to the delay I missed it",
    "It is late. Thanks, but that did not help",
    "Sent from my iPhone but it never arrived",
    "The photo was sent from my iPhone",
    "This message is confidential, so I cannot forward it in error reports.",
    "From: Oslo\nTo: Rome\nDate: 3 May\n",
    "Fine. On 3 May 2024, your agent wrote: it is sent. It never came.",
    "Send it to:\n\nAda Lark\n+44 20 7946 0000",
    "It needs\n- Milk\n- Brown Sugar",
    "Two things.\n\nAttachments fail, and the unsubscribe link too.\n\nSee www.a.example | b",
    "It fails.\n\nPlease delete the old address from the mailing list.",
    "Spam.\nThe author filters e-mails by a security policy. Any mail may contain spam.",
    "I get this:\n> Connection refused",
    "Uploads fail if the size is\n> 100 MB",
    "Odd statement.\n\nUnauthorised transactions on the account, please contact us immediately.",
    "Five a day.\nPlease unsubscribe this address from your mailing list and delete all data.",
    "It is closed.\n\nYour company disclosed confidential information to a third party.",
    "Odd mail. This email contained a virus and malware in the attachments.",
    "A grave bug.\n\nUsers can download confidential attachments of other companies.",
    "A question.\n\nMy working hours are shown in UTC, and I found typos in the manual.",
    "Who is Bo?\n\nI received this email by mistake, please remove me.",
    "Odd.\n\nThe account may be compromised, there are unauthorised logins and malware.",
    "GDPR.\n\nWe hereby ask that you delete all personal data and notify any third party.",
    "The footer is old.\n\nCopyright year shows 2019",
    "The parcel is gone.\n\nSent via Norvik Post on 3 March",
    "I ran it and got\n\n> TypeError: x is undefined\n\nAny idea?",
    "After typing\n> npm install\nit hangs",
    "XSS via <script>alert(1)</script>",
    "Wrong margin for <h1></h1>",
    "Why is it rejected?\n<feed>\n<title>Shop</title>\n<link>x</link>\n</feed>",
    "It stops.\n---\nTraceback in module one",
    "It stops.\n--\nalso the screen goes black",
    "The page https://norvik.example/help/cards is gone",
    "Café, naïve, Ångström, «Привет», 你好",
    "Sent from my iPhone",
    "Hi team,\n\nThanks,\nAda",
    "> only a quote",
    "https://t.co/Ab3xK9",
    "<br>",
    "  ",
    "",
]
SUBJECTS = ["card", "parcel", "invoice", "printer", "login page", "refund", "router", "booking"]
FAULTS = ["looks odd today", "needs a new label", "came without a manual", "costs more than agreed"]
REQUESTS = [f"The {subject} {fault}." for subject in SUBJECTS for fault in FAULTS]


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_wrapping_goes_and_offsets_point_into_the_original(wrapping):
    text = wrapping.format(SAID)
    assert clean([text]) == [SAID]
    said, starts, ends = Cleaner().trace(text)
    assert said == text[starts[0] : ends[-1]] == SAID


@pytest.mark.parametrize("text", CONTENT)
def test_content_and_texts_that_are_all_wrapping_stand(text):
    assert clean([text]) == [text]


@pytest.mark.parametrize(
    "text, said",
    [
        ("I canâ€™t log in to the cafÃ©", "I can’t log in to the café"),
        ("I can&#39;t &amp; won&amp;#39;t", "I can't & won't"),
        ("<p>Use the &lt;b&gt; tag, or the <i> tag</p>", "Use the <b> tag, or the <i> tag"),
        ("one<br />two<td>three</td>", "one\ntwo\nthree"),
        ("> Which card?\nThe blue one.\n> When?\nIn May.", "The blue one.\n\nIn May."),
        ("It is late.\nThanks,\nAda\nP.S. Call me", "It is late.\n\nP.S. Call me"),
        ("Late.\nThanks,\nAda Lark\nSales Manager\nPS: Call me", "Late.\n\nPS: Call me"),
        ("Late.\nRegards,\nAda\n\nScreenshot attached.", "Late.\n\nScreenshot attached."),
        ("It is late.\nRegards,\nAda Lark\nOrder 4471", "It is late.\n\nOrder 4471"),
        ("I asked twice and Bo wrote:\n> Soon.\nWhen?", "I asked twice and Bo wrote:\n\nWhen?"),
        ("Yes.<br>On 3 May at 10:02, Bo wrote:<blockquote>When?</blockquote>May.", "Yes.\n\nMay."),
        ("Hi,\n\nNew badge for Bo\nFollow us for news", "New badge for Bo"),
        ("Thanks!\n\n> We will reply soon.", "Thanks!"),
        ("See https://a.example/b?id=1&utm_source=x", "See https://a.example/b?id=1"),
        (f"{DISCLAIMER} The door is stuck.", "The door is stuck."),
    ],
)
def test_what_the_writer_said_stays(text, said):
    assert clean([text]) == [said]


@pytest.mark.parametrize(
    "wrapping",
    [
        "### Describe the bug\n{}\n### Checks\n- [x] I have searched the other issues",
        "What happened?\n{}\nWhich version?\nabout {n} or newer",
        "Details of request: {}",
        "{}\nNorvik Ltd | 12 Harbour Road | Ticket {n}",
        "{}\nProud sponsor of the Bergen city marathon and youth choir",
        "{} Follow us for news and offers. We never ask for passwords.",
        "{}\n\nI work flexibly, so an answer can wait.",
        "{}\n\nAda Lark\nHead Gardener",
        "Request {n} from Ada McLark\n{}\nWritten on a tiny keyboard",
        "{}\nTeapots | Refunds desk | Stoke",
        "{}\nOur support team is available Monday to Friday.",
        "{}\nReplies are written within two working days.",
        "@norvik {}",
    ],
)
def test_what_recurs_is_learned_and_saved(wrapping):
    texts = [wrapping.format(text, n=n) for n, text in enumerate(REQUESTS)]
    cleaner = Cleaner.from_settings(json.loads(json.dumps(Cleaner.learn(texts).to_settings())))
    said = [text.partition("\n")[0] for text in cleaner.clean(texts)]
    assert said == REQUESTS
    assert [cleaner.trace(text).text for text in texts] == clean(texts)


@pytest.mark.parametrize(
    "shared",
    [
        "{}\nI was charged twice for the same order and nobody has answered my mails.",
        "{}\nYour app crashes every time the settings page is opened on a tablet.",
        "The parcel arrived soaking wet.\n{}",
        "{}\nThe parcel arrived soaking wet.",
        "{}\nThe replacement unit makes a grinding noise at night.",
        "{}\nThe unsubscribe link does not work.",
        "Unauthorised payment on the account\n{}",
        "The parcel arrived wet.\n{}\nPlease send another one.",
        "{}\nYour app crashes whenever the settings page is opened, and it loses all unsaved work. "
        "Nobody answers the phone, and the last two updates made it slow on every tablet here.",
        "Payment page times out\n\n{}",
        "{}\nUnauthorised charge on the account.",
        "{}\nStop sending marketing emails to this address.",
        "{} Box arrived empty and open.",
        "{}\nScreen goes black after the update.",
        "{}\nWifi drops every ten minutes",
        "{}\nWhich countries are supported",
        "Could you please tell the team about this one? {}",
        "{} Please send a replacement as soon as possible.",
        "Please send the new price list to our office in Bergen. Order {n}",
    ],
)
def test_what_many_writers_say_is_content(shared):
    texts = [shared.format(text, n=n) for n, text in enumerate(REQUESTS)]
    assert clean(texts) == texts
    assert clean(texts[:12] + REQUESTS) == texts[:12] + REQUESTS


def test_requests_that_recur_too_stay_beside_their_footers():
    said = [*REQUESTS[:3], "I was charged twice", "Replacement filter for kettle"]
    footers = [
        "Proud sponsor of the choir",
        "Norvik Ltd",
        "Typed on a tiny screen",
        "Visit Bergen now",
    ]
    assert clean([f"{one}\n{footer}" for footer in footers for one in said]) == said * 4


def test_names_vary_in_a_template_and_answers_stay():
    names = ["Ada Lark", "Bo Lind", "Eva da Costa"] * 11
    layout = "Name: {}\nMessage: {}\nColour: dark green and grey\nHandled by {} at the desk"
    texts = [layout.format(name, text, name) for name, text in zip(names, REQUESTS, strict=False)]
    texts[::2] = [text.replace("dark green and grey", "blue") for text in texts[::2]]
    assert clean(texts)[:2] == [f"{REQUESTS[0]}\nblue", f"{REQUESTS[1]}\ndark green and grey"]


def test_what_recurs_below_a_signature_needs_no_other_sign():
    texts = [f"{text}\nThanks,\nAda\nmy motto: smile again" for text in REQUESTS]
    assert clean(texts) == REQUESTS


def test_what_is_struck_out_tells_texts_apart():
    said, asides = split_texts(Cleaner(), ["Pay <s>10</s> 20", "Pay 10 <s>20</s>"])
    assert said[0] == said[1] and asides[0] != asides[1]


def test_an_extended_cleaner_knows_both_footers_and_a_raw_one_stays_raw():
    up, down = frozenset(["up"]), frozenset(["down"])
    assert Cleaner(recurring=up).extend(down).clean(["Late\nUp\nDown"]) == ["Late"]
    assert RAW.extend(up).clean(["<p>Late</p>\nUp"]) == ["<p>Late</p>\nUp"]


@pytest.mark.parametrize("field", ["Version: ", "### Order number\n"])
def test_a_number_that_answers_a_template_stays(field):
    texts = [f"### Problem\n{text}\n{field}4.{n}" for n, text in enumerate(REQUESTS)]
    assert clean(texts)[2].split() == [*REQUESTS[2].split(), "4.2"]


def test_offsets_hold_for_any_mixture():
    rng = random.Random(0)
    parts = [*CONTENT, *(wrapping.format(SAID) for wrapping in WRAPPINGS), "Ã©", "&eacute;"]
    texts = [rng.choice(" \n").join(rng.sample(parts, 3))[rng.randrange(9) :] for _ in range(400)]
    for batch in [*parts, *texts], [*parts, "a\0b", *parts]:
        assert find_suspects(batch) == [at for at, text in enumerate(batch) if may_be_wrapped(text)]
    for text, cleaned in zip(texts, Cleaner().clean(texts), strict=True):
        said, starts, ends = Cleaner().trace(text)
        assert said == cleaned and len(said) == len(starts) and list(starts) == sorted(starts)
        for character, start, end in zip(said, starts, ends, strict=True):
            assert character == text[start:end] or end - start > 1 or character.isspace()


@pytest.mark.parametrize(
    "unit",
    [" ", "\n", "-", "a", "<a ", '<a x="', "<!--", "<b>", "&", "> a\n", "A: b\n", "On 1 ", "`",
     "Thanks,\n", "This email ", "Sent from ", "http://", "Ab ", "[quote]", "Re: ",
     "wrote:\n", ". ", "!", "\nFrom: a", "\n_", "Ã", "a: "],
)  # fmt: skip
def test_time_grows_with_length_alone(unit):
    cleaner = Cleaner(recurring=frozenset(["footer"]))
    start = time.process_time()
    cleaner.trace(f"Hi Ã©<i>\n{unit * (40_000 // len(unit))}x>:")
    assert time.process_time() - start < 1.5


def test_settings_name_their_rules():
    assert Cleaner.from_settings(RAW.to_settings()).clean(["<p>a</p>"]) == ["<p>a</p>"]
    with pytest.raises(TextsimError, match="version 99 of the cleaning rules"):
        Cleaner.from_settings({"rules": 99})


def test_summary_and_page_show_what_was_set_aside():
    texts = ["<b>Late</b>", "<i>Lost</i>\nSent from my iPad", "Fine", None]
    assert clean(texts) == ["Late", "Lost", "Fine", ""]
    found = survey(Cleaner(), texts[:3], clean(texts[:3]))
    assert found.summary.startswith("Set aside wrapping in 2 texts: markup, footers.")
    macros = _TEMPLATES.get_template("text/cleaning/set_aside.html").module
    page = macros.show_set_aside({"notes": [found.summary], "set_aside": found})
    assert "&lt;b&gt;" in page and "Sent from my iPad" in page
