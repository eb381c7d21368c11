"""The judgement of two files, against simulated truth."""

import numpy as np
import pytest

from voicerank.analytics.overlap import Answers, Overlap, Relation


def answers(systems, rater, sentence, said):
    trial = (systems * 1_000 + rater) * 1_000 + sentence
    return Answers(*(np.asarray(part, np.uint64) for part in (trial, said, systems, rater)))


def study(seed):
    """A random design, and a way to answer it in which each rater has lasting tastes."""
    draws = np.random.default_rng(seed)
    size, has_raters = int(draws.integers(60, 600)), bool(seed % 2)
    systems = draws.integers(draws.integers(2, 40), size=size)
    rater, sentence = (draws.integers(most, size=size) * has_raters for most in (15, 40))
    lead = draws.normal(0, 0.8, 40)[systems] + draws.normal(0, 0.7, size)
    return has_raters, (systems, rater, sentence), lambda: draws.random(size) < 1 / (1 + np.exp(-lead))


def relations(second):
    found = []
    for seed in range(200):
        has_raters, design, answer = study(seed)
        first = (*design, answer())
        overlap = Overlap(answers(*first), answers(*second(first, answer, seed)), has_raters, has_times=False)
        found.append(overlap.relation)
    return found


def test_a_second_session_is_never_taken_for_a_repeat_and_seldom_stops():
    found = relations(lambda first, answer, _: (*first[:3], answer()))
    assert Relation.SAME not in found
    assert found.count(Relation.UNCLEAR) <= 8


@pytest.mark.parametrize("change", ["sorted", "corrected"])
def test_a_changed_copy_is_never_taken_for_a_second_session(change):
    def changed(first, _, seed):
        if change == "sorted":
            return [column[np.argsort(first[3], kind="stable")] for column in first]
        return (*first[:3], first[3] ^ (np.arange(len(first[3])) % 50 == seed % 50))

    found = relations(changed)
    assert Relation.SEPARATE not in found
    assert change == "sorted" or set(found) == {Relation.UNCLEAR}
