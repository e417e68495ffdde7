"""Requests whose subjects are plain to see."""

from itertools import product

import numpy as np

THEMES = {
    "password": ["reset my password", "change my password", "recover a forgotten password"],
    "parcel": ["track my parcel", "find my lost parcel", "redirect a late parcel"],
    "refund": ["get a refund", "ask for a full refund", "claim a cash refund"],
}
FRAMES = ["How do I {}?", "I want to {}", "Please help me {}", "Can I {} today?", "Need to {}"]
MISFIT = "Penguins waddle across Antarctic glaciers"


def ask(wishes, frames=FRAMES):
    return [frame.format(wish) for wish, frame in product(wishes, frames)]


WISHES = [wish for own in THEMES.values() for wish in own]
TEXTS, THEME_OF = ask(WISHES), np.repeat(range(3), 15)
LATER_TEXTS, LATER_THEME_OF = ask(WISHES, ["I must {}", "Let me {}"]), np.repeat(range(3), 6)
PRINTERS = ask(["fix the jammed printer", "refill the printer's ink", "install a printer"])
