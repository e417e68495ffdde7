from spacy.util import registry
from thinc.api import Linear, Model, add, chain, zero_init
from thinc.types import Floats2d

from ..errors import TextsimError, import_extra
from ..features.pairs import FeatureFunction, Pairs
from ..layers.cpu import on_cpu
from ..layers.pair_features import pair_features
from ..layers.scale import scale
from ..layers.standardize import standardize

MIN_WINDOW = 16


@registry.architectures("spacy-textsim.TransformerScorer.v1")
@on_cpu
def build_transformer_scorer(
    name: str, features: FeatureFunction, window: int = 256, gain: float = 10.0
) -> Model[Pairs, Floats2d]:
    """The sum of a cross-encoder's logits and those of a linear model on the features.

    `name` is a Hugging Face model or folder, and is read only when training starts. The weights
    that start from zero learn `gain` times as fast as the pretrained ones.
    """
    import_extra("spacy_transformers", "transformers")
    from ..layers.cross_encoder import cross_encoder

    if window < MIN_WINDOW:
        raise TextsimError(f"`window` must be at least {MIN_WINDOW} pieces, not {window}.")
    linear: Model = chain(
        pair_features(features), standardize(), Linear(2, init_W=zero_init), scale(gain)
    )
    return add(cross_encoder(name, window=window, gain=gain), linear)
