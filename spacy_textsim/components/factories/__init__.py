"""The entry points. spaCy imports them for every `Language`, so they import nothing heavy."""

from spacy.language import Language

from ...errors import TextsimError


def refuse_second_writer(nlp: Language, name: str, annotation: str) -> None:
    """Each of our components says in `writes` where its result goes."""
    for other_name, other in nlp.components:
        if getattr(other, "writes", None) == annotation:
            raise TextsimError(
                f"'{other_name}' and '{name}' both write {annotation}. Give one its own `key`."
            )
