"""How often the ranks of scores, verdicts and speeds hold the truth. Run: uv run python benchmarks/score_ranks.py"""

from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
import polars as pl

from voicerank.analytics.inference.ranks import rank_range
from voicerank.analytics.measures.summary import summarise
from voicerank.analytics.pricing.throughput import comparisons
from voicerank.analytics.ratings.controls import above_among, roles
from voicerank.analytics.ratings.mos import mean_scores
from voicerank.analytics.ratings.scores import Ratings
from voicerank.analytics.ratings.shares import estimate_shares
from voicerank.questions.ratings.rows import comparable


@dataclass(frozen=True)
class Study:
    """Each clip is heard `times`. Raters, sentences and languages shift all systems, and each system differently."""

    qualities: tuple[float, ...]
    sentences: int = 40
    raters: int = 20
    times: int = 3
    lacks: str = ""
    """What every other system was not tried on: the hard "language", or the hard "sentences"."""
    kept: float = 1
    """The share of their other clips that those systems keep."""
    own_panels: bool = False

    def draw(self, generator):
        size = len(self.qualities)
        system, sentence, _ = np.indices((size, self.sentences, self.times)).reshape(3, -1)
        is_hard = sentence % 2 if self.lacks else 0 * sentence
        rater = generator.integers(0, self.raters // 2, len(system)) * 2
        rater += is_hard if self.lacks == "language" else generator.integers(0, 2, len(system))
        rater += self.raters * system * self.own_panels
        value = np.array(self.qualities)[system] - is_hard + generator.normal(0, 0.7, len(system))

        def shift(code, usual, own):
            shared = generator.normal(0, usual, (code.max() + 1, 1))
            return (shared + generator.normal(0, own, (code.max() + 1, size)))[code, system]

        value += shift(sentence, 0.3, 0.3)
        kept = (generator.random((size, self.sentences)) < self.kept)[system, sentence] | (sentence == 0)
        frame = pl.DataFrame({"system": system, "sentence": sentence + 1, "rater": rater + 1, "value": value})
        frame = frame.with_columns(
            heard=value + shift(rater, 0.5, 0.2),
            language=pl.Series(["Easy", "Hard"]).gather(is_hard * (self.lacks == "language")),
        )
        return frame.filter((system % 2 == 0) | (kept & (is_hard == 0)))


def _ratings(frame, score, scale):
    system, rater, sentence = (frame[name].to_numpy() for name in ("system", "rater", "sentence"))
    ratings = Ratings(tuple(map(str, range(system.max() + 1))), system, score, rater, sentence, scale)
    [board] = comparable(ratings, frame)
    return board.ratings


def mos(frame, **options):
    means = mean_scores(_ratings(frame, (frame["heard"].to_numpy() + 3.3).round().clip(1, 5), (1, 5)), **options)
    return rank_range(means.clearly_above, len(means.systems))


def corrected_mos(frame):
    return mos(frame, corrected=True)


def pronunciation(frame):
    answers = _ratings(frame, 1.0 * (frame["heard"].to_numpy() > -1), (0, 1))
    found = estimate_shares(answers)
    return rank_range(above_among(found.share, found.p_values, roles(answers.systems)), len(answers.systems))


def _by_system(table):
    return {name: table.sort(pl.col("system").cast(int))[name].to_numpy() for name in ("rank", "rank_worst")}


def _one_clip_each(frame):
    """A program has no raters, so it scores each clip once."""
    return frame.unique(["system", "sentence"], keep="first", maintain_order=True).cast({"system": str})


def machine_measure(frame):
    return _by_system(summarise(_one_clip_each(frame).with_columns(measure=pl.lit("utmos"), sentence_code="sentence")))


def throughput(frame):
    timings = _one_clip_each(frame).with_columns(
        measured_at=datetime(2026, 3, 1), characters=500.0, seconds=(-pl.col("value") / 3).exp()
    )
    [comparison] = comparisons(timings)
    return _by_system(comparison.current())


TEN = Study((0,) * 10)
STUDIES = {
    "2 equal systems": Study((0, 0)),
    "3 equal systems, 6 sentences": Study((0,) * 3, sentences=6),
    "10 equal systems": TEN,
    "10 equal systems, 4 raters": replace(TEN, raters=4),
    "10 systems in equal pairs": Study(tuple(np.arange(10) // 2 * 0.4 - 0.8)),
    "10 equal systems, 5 without the hard language": replace(TEN, lacks="language"),
    "10 equal systems, 5 without it and on few clips": replace(TEN, lacks="language", kept=0.15),
    "2 equal systems, 1 without it and on few clips": Study((0, 0), lacks="language", kept=0.15),
    "10 equal systems, 5 without the hard sentences": replace(TEN, lacks="sentences"),
    "2 equal systems, 1 without the hard sentences": Study((0, 0), lacks="sentences"),
    "4 equal systems, a panel for each": Study((0,) * 4, raters=6, own_panels=True),
}
BOARDS = {"MOS": mos, "Corrected MOS": corrected_mos, "Pronunciation": pronunciation}
BOARDS |= {"Machine measure": machine_measure, "Throughput": throughput}


def applies(study, board):
    """Programs have no panels, and timings name no sentences."""
    is_program = board in (machine_measure, throughput)
    return not (study.own_panels and is_program) and not (study.lacks == "sentences" and board is throughput)


def outcomes(study, board, runs, seed=0):
    """How often the least lucky system's range holds all the places that it shares, and equals get a sole leader."""
    generator, quality = np.random.default_rng(seed), np.array(study.qualities)
    true, held, sole = rank_range(quality[:, None] > quality, len(quality)), 0, 0
    for _ in range(runs):
        found = board(study.draw(generator))
        held += (found["rank"] <= true["rank"]) & (found["rank_worst"] >= true["rank_worst"])
        sole += (found["rank"] == 1).sum() == 1
    return held.min() / runs, sole / runs
