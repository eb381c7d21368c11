import numpy as np
from simulations.weak_sentence import DESIGN, comes_first

from voicerank.analytics.pairwise.losses import losses_of
from voicerank.analytics.pairwise.weak_spots import by_slice
from voicerank.demo.designs import VoteDesign


def test_a_planted_weak_sentence_comes_first():
    assert comes_first(DESIGN, spoiled=0.9, studies=40) >= 0.95
    assert comes_first(DESIGN, spoiled=0, studies=40) <= 0.1


def test_slices_that_differ_by_luck_alone_hold_zero_in_their_intervals():
    generator, held = np.random.default_rng(0), []
    for _ in range(60):
        losses = losses_of(VoteDesign(4_000, (0.3, 0.0, -0.3), raters=80, sentences=200).draw(generator), "S000")
        excess, uncertainty = by_slice(losses, losses.votes.sentence % 10)
        held += list(abs(excess.losses - excess.expected) / excess.votes <= uncertainty.of_parameters().margin())
    assert 0.93 < np.mean(held) < 0.99
