import spacy

from spacy_textsim import classify

FOOTER = "\nParcel delivery experts since nineteen ninety"


def test_a_file_teaches_classify_its_footers_and_a_batch_teaches_the_component_nothing(tickets):
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer")
    texts = ["Refund my order", "I want my money back", "The parcel is late", "No delivery yet"]
    classifier = nlp.add_pipe("sif_classifier")
    classifier.fit(texts, ["refund", "refund", "delivery", "delivery"])
    wrapped = [text + FOOTER for text in tickets]
    assert (classify(nlp, wrapped).probabilities == classify(nlp, tickets).probabilities).all()
    together = classifier.predict_probabilities(wrapped)
    assert abs(together[:1] - classifier.predict_probabilities(wrapped[:1])).max() < 1e-6
    assert abs(together - classifier.predict_probabilities(tickets)).max() > 0.01
