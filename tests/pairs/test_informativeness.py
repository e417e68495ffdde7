import math

import numpy as np
import pytest

from spacy_textsim.pairs.glazkova.survey import (
    accumulate_frequencies,
    measure_cumulative_gap,
    measure_q1,
    measure_q2,
)


def test_the_papers_worked_example():
    paraphrases = np.repeat(range(5), [10, 50, 40, 0, 0])
    others = np.repeat(range(5), [0, 0, 0, 40, 60])
    _, shares = accumulate_frequencies(paraphrases, others, intervals=5)
    assert 100 * shares[0, 1:] == pytest.approx([10, 60, 100, 100, 100])
    assert 100 * shares[1, 1:] == pytest.approx([0, 0, 0, 40, 100])
    assert measure_cumulative_gap(paraphrases, others, intervals=5) == pytest.approx(1.0)


def test_the_gap_of_classes_that_overlap_and_differ_in_size():
    assert measure_cumulative_gap(np.array([0, 1, 1, 1]), np.array([0, 1])) == 0.25
    assert measure_cumulative_gap(np.ones(3), np.ones(5)) == 0


def test_q1_and_q2():
    paraphrases, others = np.array([1, 1, 1, 0, 0]), np.array([1, 0, 0, 0, 0])
    assert measure_q1(paraphrases, others) == 0.75
    assert measure_q2(paraphrases) == 0.6
    assert math.isnan(measure_q1(np.zeros(2), np.zeros(2)))
