from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING

from thinc.api import Model

from ...text.lexicon import Lexicon, load_lexicon
from ..docs import Pairs

if TYPE_CHECKING:
    from ..alignment.description import Describer, Description


def alignment() -> Model[Pairs, "Description"]:
    """Aligns each pair and describes it. The word lists are saved with the model."""
    return Model("alignment", forward, init=init, attrs={"state": {}, "describer": None})


def _get_describer(model: Model, pairs: Pairs) -> "Describer":
    from ..alignment.description import Describer

    state, made = model.attrs["state"], model.attrs["describer"]
    if made is None or made[0] is not state or made[1].reader.table is not pairs.table:
        made = model.attrs["describer"] = state, Describer(Lexicon(**state), pairs.table)
    return made[1]


def forward(model: Model, pairs: Pairs, is_train: bool) -> tuple["Description", Callable]:
    return _get_describer(model, pairs)(pairs.texts1, pairs.texts2), lambda d_description: pairs


def init(model: Model, X: Pairs | None = None, Y: None = None) -> None:
    if X is not None:
        model.attrs["state"] = asdict(load_lexicon(X.lang))
