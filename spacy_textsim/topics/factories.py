from typing import TYPE_CHECKING

from spacy.language import Language

from ..core.links import refuse_second_writer, watch_links
from .extensions import DEFAULT_KEY, list_fields, register_extensions

if TYPE_CHECKING:
    from .topic_assigner import TopicAssigner

register_extensions(DEFAULT_KEY)


@Language.factory(
    "topic_assigner",
    assigns=[f"doc._.{name}" for name in list_fields()],
    default_config={"vectorizer": "sif_vectorizer", "encoder": None, "key": DEFAULT_KEY},
)
def make_topic_assigner(
    nlp: Language, name: str, vectorizer: str, encoder: str | None, key: str
) -> "TopicAssigner":
    from .topic_assigner import TopicAssigner

    watch_links(nlp)
    refuse_second_writer(nlp, name, f"doc._.{key}_label")
    return TopicAssigner(
        name, lang=str(nlp.lang), vectorizer_name=vectorizer, encoder_name=encoder, key=key
    )
