"""keyphrase_tagger beside spaCy's ner and spancat, a memorised list and the paper's network."""

from collections.abc import Iterator

from spacy.language import Language

from spacy_textsim.phrases.tagger.choice import fit_cut

from .corpora import Corpora
from .measuring import Row
from .phrase_scores import score_stemmed_f1
from .tagging_data import ENGLISH, INSPEC, RUSSIAN, Split, read_split
from .tagging_models import Ranking, load_trained, rank_with_list, rank_with_spancat

PUBLISHED = {ENGLISH: 80.97, RUSSIAN: 74.0}


def score_exact_f1(predicted: list[list[str]], gold: list[list[str]]) -> float:
    return score_stemmed_f1(predicted, gold, stem=str.lower)


def extract(nlp: Language, texts: list[str]) -> list[list[str]]:
    return [[one.text for one in own] for own in nlp.get_pipe("keyphrase_tagger").extract(texts)]


def cut_as_on_dev(rank: Ranking, dev: Split, texts: list[str]) -> list[list[str]]:
    """A peer that gives scores gets the tagger's own tuning of threshold and count."""
    gold = [set(map(str.lower, own)) for own in dev[1]]
    hits = [
        [(score, phrase in answers) for phrase, score in own]
        for own, answers in zip(rank(dev[0]), gold, strict=True)
    ]
    threshold, count = fit_cut(hits, sum(map(len, gold)))
    return [[phrase for phrase, score in own[:count] if score >= threshold] for own in rank(texts)]


def run_peers(corpora: Corpora, name: str, texts: list[str]) -> dict[str, list[list[str]]]:
    dev = read_split(corpora, name, "dev")
    results = {"memorised list": cut_as_on_dev(rank_with_list(corpora, name), dev, texts)}
    if name != INSPEC:
        docs = load_trained(corpora, name, "ner").pipe(texts)
        results["ner"] = [[entity.text for entity in doc.ents] for doc in docs]
        spancat = rank_with_spancat(load_trained(corpora, name, "spancat"))
        results["spancat"] = cut_as_on_dev(spancat, dev, texts)
    if name == RUSSIAN:
        results["the paper's config"] = extract(load_trained(corpora, name, "paper"), texts)
    return results


def run_set(corpora: Corpora, name: str) -> Iterator[Row]:
    texts, gold = read_split(corpora, name, "test")
    nlp = load_trained(corpora, name, "tagger")
    ours, peers = extract(nlp, texts), run_peers(corpora, name, texts)
    if name == INSPEC:
        measure, theirs = f"{name}, stemmed F1 at 10", peers["memorised list"]
        yield Row(
            measure, score_stemmed_f1(ours, gold), "memorised list", score_stemmed_f1(theirs, gold)
        )
        nlp.get_pipe("keyphrase_tagger").threshold = 0
        yield Row(f"{measure}, without a threshold", score_stemmed_f1(extract(nlp, texts), gold))
        return
    seen = {phrase.lower() for own in read_split(corpora, name, "train")[1] for phrase in own}
    new = [at for at, own in enumerate(gold) if seen.isdisjoint(map(str.lower, own))]
    yield Row(
        f"{name}, exact F1",
        score_exact_f1(ours, gold),
        "published, not comparable",
        PUBLISHED[name],
    )
    for part, rows in (("", range(len(gold))), (f", {len(new)} rows of new phrases", new)):
        scores = {
            system: score_exact_f1([found[at] for at in rows], [gold[at] for at in rows])
            for system, found in {"": ours, **peers}.items()
        }
        for peer in peers:
            yield Row(f"{name}{part}, exact F1", scores[""], peer, scores[peer])


def run(corpora: Corpora) -> Iterator[Row]:
    for name in (ENGLISH, RUSSIAN, INSPEC):
        yield from run_set(corpora, name)
