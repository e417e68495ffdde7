"""Each job on short requests in wrapping, beside the same requests plain, and read raw.

`MAILS` and `TICKETS` served to develop the cleaner. `HELD_OUT` came later, and docs/benchmarks.md
says what changed after it.
"""

import html
import random
import re

import numpy as np
import spacy
from sklearn.metrics import normalized_mutual_info_score

from spacy_textsim.classes.labelling.classification import classify
from spacy_textsim.classes.labels import read_classes
from spacy_textsim.classes.training import train_classes
from spacy_textsim.nn.configs import choose_config
from spacy_textsim.phrases.extractor import find_keyphrases
from spacy_textsim.text.cleaning.cleaner import clean
from spacy_textsim.topics.finder import find_topics

from .classes import read_in_scope, score, take_shots

HEADER = ("wrapping", "Plain", "Wrapped", "Wrapped, read raw")

FIRST_NAMES = ["Priya", "Tomasz", "Aoife", "Kwame", "Mei-Ling", "Jorge", "Hannah", "Yusuf"]
SURNAMES = ["Raman", "Kowalski", "O'Neill", "Boateng", "McAllister", "da Silva", "Weber", "Demir"]
MAILS = [
    "{text}\n\nWith thanks and best wishes\n{name}\nAccounts Payable, Halden & Rowe LLP\n"
    "T: 0161 496 {n} | M: 07700 90{n}\n\nHalden & Rowe LLP is a limited liability partnership. A "
    "list of members is open to inspection at our head office. We do not accept service by email.",
    "Good morning,\n\n{text}\n\n{name}\n\n*****\nPRIVATE: what you see above is meant for the "
    "person it names and nobody else. Should it have reached you by accident, kindly tell us and "
    "destroy every copy. Brightmoor Council cannot guarantee that it is free of harmful code.",
    "{text}\n\nTyped with thumbs on a Fairphone\n\nOn {day} March 2025 at 09:{day}, Customer Care "
    "<care@bank.example> wrote:\n> Thanks for getting in touch. How can we help?\n> Ref {n}",
    "{text}\n\n--\n{name} (she/her)\nVolunteer coordinator, Riverside Food Bank\nEvery tin counts! "
    "Donate today at https://riverside.example/give?utm_source=signature\nSave a tree: keep it on "
    "the screen",
]
TICKETS = [
    "##- Please type your reply above this line -##\n\nTicket #{n} from {name}\n\n{text}\n\n"
    "Your request has been logged and an agent will be in touch within two working days.",
    "<!-- Before you file this, look for an open issue -->\n**Summary of the "
    "problem**\n\n{text}\n\n"
    "**Anything else?**\n\n_No response_\n\n- [X] I agree to follow the code of conduct",
    "New enquiry from the website\nName: {name}\nMessage: {text}\nConsent to marketing: no",
    "RT @user{n}: {text} https://t.co/x{n}Qz via @BankWatch",
]
HELD_OUT = [
    "{text}\n\nMany thanks,\n\n{name}\nSenior Analyst - Treasury Operations\nCarrow Mutual\n"
    "Direct line: (415) 555-{n}\n\nE-mail is not a secure medium and may be intercepted or "
    "corrupted. Nothing here is an offer to buy or sell securities, and past performance is no "
    "guide to future results.",
    "Hello there,\n{text}\nTa very much\n{name}\n\nSent on the go - apologies for any mistakes",
    "{text}\n\n________________________________\nWe acknowledge the Traditional Owners of the "
    "land on which we work.\nLindqvist Property Group, Level {day}, 200 George "
    "St, Sydney NSW 2000\n"
    "Book a meeting with me: https://cal.example/lpg",
    "[This sender is outside your organization. Be careful with links.]\n\n{text}\n\n"
    "Virus-free. www.scanner.example\nDiese Nachricht ist vertraulich und nur für den Empfänger "
    "bestimmt.",
]
PAGES = [
    '<html xmlns:v="urn:schemas-microsoft-com:vml"><head><meta charset="utf-8"><!--[if gte mso 9]>'
    "<xml><o:shapedefaults /></xml><![endif]--><style>p.MsoNormal {{font-family:Calibri}}</style>"
    "</head><body lang=EN-GB><div class=WordSection1><p class=MsoNormal>{}</p></div></body></html>",
    '<table role="presentation" width="100%"><tr><td style="font-family:\'Segoe UI\';color:#333">'
    '<font size=2>{}</font></td></tr></table><img width=1 height=1 src="https://px.example/o.gif">',
]
SUITES = {
    "held out": (HELD_OUT, False),
    "held out, on one line": (HELD_OUT, True),
    "mails": (MAILS, False),
    "tickets": (TICKETS, False),
}
_WORD = re.compile(r"[^\W_]+")


def wrap(texts, layouts, is_one_line, seed):
    """Each text gets one of the layouts, and half of them become HTML."""
    rng, wrapped = random.Random(seed), []
    for text in texts:
        name = f"{rng.choice(FIRST_NAMES)} {rng.choice(SURNAMES)}"
        slots = {"name": name, "n": rng.randrange(1000, 10_000), "day": rng.randrange(10, 29)}
        one = rng.choice(layouts).format(text=text, **slots)
        one = " ".join(one.split()) if is_one_line else one
        page = rng.choice(PAGES).format(html.escape(one).replace("\n", "<BR>"))
        wrapped.append(rng.choice([one, page]))
    return wrapped


def list_words(text):
    return _WORD.findall(html.unescape(text).lower())


def measure_topics(texts, labels, raw):
    found = find_topics(spacy.blank("en"), texts, raw=raw)
    return 100 * normalized_mutual_info_score(labels, found.topic_of)


def train(texts, labels, raw):
    config = choose_config(None, "classes.cfg", None)
    return train_classes(config, read_classes(texts, labels), None, raw=raw)[0]


def share_within(texts, others):
    """Of the texts, those whose words are all in the other."""
    pairs = zip(map(list_words, texts), map(list_words, others), strict=True)
    return 100 * np.mean([set(words) <= set(allowed) for words, allowed in pairs])


def measure(training, test, plain, plainly_trained, raw):
    (texts, labels), nlp = test, spacy.blank("en")
    phrases = find_keyphrases(nlp, texts, raw=raw).list_columns()["keyphrases"]
    alone = plainly_trained.get_pipe("sif_classifier").classify(texts, raw=raw)
    answers = [classify(one, texts, raw=raw) for one in (train(*training, raw), plainly_trained)]
    said = texts if raw else clean(texts)
    return {
        "topic NMI": measure_topics(texts, labels, raw),
        "accuracy": score(answers[0].labels, labels),
        "accuracy, trained on plain texts": score(answers[1].labels, labels),
        "the same by the component": score(alone, labels),
        "phrase lists free of wrapping": share_within(map(" ".join, phrases), plain),
        "texts that keep all their words": share_within(clean(plain), said),
    }


def run(corpora, names=("banking77", "clinc150"), suites=SUITES, raws=(False, True)):
    for name in names:
        training = take_shots(read_in_scope(corpora, name, "train"), 0)
        test = read_in_scope(corpora, name, "test")
        known = test[0], train(*training, False)
        plain = measure(training, test, *known, False)
        for suite in suites:
            splits = [
                (wrap(texts, *SUITES[suite], seed), labels)
                for seed, (texts, labels) in enumerate((training, test))
            ]
            columns = [plain, *(measure(*splits, *known, raw) for raw in raws)]
            for figure in plain:
                cells = " | ".join(f"{column[figure]:.1f}" for column in columns)
                yield f"| {name}, {suite}: {figure} | {cells} |"
