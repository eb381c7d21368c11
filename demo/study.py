"""A simulated study with the size and shape of a large Indic listening test. Every name in it is invented."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from voicerank import defaults
from voicerank.analytics.arrays import Bools, Floats, Ints, sigmoid
from voicerank.analytics.pairwise.votes import A_WINS, AXES, B_WINS, BOTH_BAD, BOTH_GOOD, OUTCOMES, TIE
from voicerank.demo.draws import draw_outcomes, draw_pairs
from voicerank.demo.texts import INPUT_TYPES, PATTERNS
from voicerank.errors import VoicerankError

LANGUAGES = tuple(PATTERNS)
DOMAINS = (
    *("Advertising", "Agriculture", "Banking", "Children's stories", "Conversation", "Customer support"),
    *("Education", "Entertainment", "Government", "Health", "Legal", "Navigation", "News", "Shopping"),
    *("Sports", "Travel"),
)
ACCENTS = ("Standard", "Urban", "Rural")
AXIS_WEIGHTS = dict(zip(AXES, (1.4, 2.1, 1.0, 1.3, 0.5, 0.3), strict=True))
"""The log-odds by which being good on an axis goes with being liked."""
BAD_HABITS = ("always first", "backwards", "random")
_USUALLY_GOOD = np.array([1.3, 0.3, 0.7, 0.5, 2.0, 2.2])
_SYSTEMS = {
    "Aurora": (0.86, ()),
    "Birch": (0.2, ("Odia",)),
    "Cedar": (0.32, ("Odia", "Urdu")),
    "Dune": (0.2, ("Urdu",)),
    "Ember": (-0.04, tuple(name for name in LANGUAGES if name not in ("Hindi", "Tamil"))),
    "Fjord": (-0.38, ("Gujarati", "Kannada", "Malayalam", "Odia", "Telugu")),
    "Grove": (-1.3, ()),
}
"""Each system's log-odds, and the languages that it lacks."""
_STRONG_IN_LANGUAGE = {("Cedar", "Tamil"): 0.9, ("Cedar", "Malayalam"): 0.55, ("Birch", "Bengali"): 0.8}
_STRONG_IN_INPUT = {("Birch", "code-mixed"): 0.6, ("Aurora", "code-mixed"): -0.25, ("Dune", "symbolic"): -0.5}


@dataclass(frozen=True, eq=False)
class SimulatedStudy:
    systems: list[str]
    strength: Floats
    """Planted log-odds by system and language, before tastes shrink them."""
    speaks: Bools
    """By system and language."""
    habit: dict[str, str]
    """The bad raters, each with one of `BAD_HABITS`."""
    votes: pl.DataFrame
    sentences: pl.DataFrame
    raters: pl.DataFrame


def simulate_study(
    votes: int = defaults.SIMULATED_VOTES, systems: int = defaults.SIMULATED_SYSTEMS, seed: int = defaults.SEED
) -> SimulatedStudy:
    if not (1 <= votes <= 50_000_000 and 2 <= systems <= 1_000 and seed >= 0):
        raise VoicerankError("Simulate 1 to 50,000,000 votes on 2 to 1,000 systems, with a seed of 0 or more.")
    generator = np.random.default_rng(seed)
    names, strength, speaks = _systems(systems, generator)
    sentences = _sentences(max(30, round(votes * 5_357 / 120_000)), generator)
    raters = _raters(max(20, round(votes * 1_915 / 120_000)), generator)
    # Raters and sentences take the languages in turn, so row % 10 is the language of either.
    spoken = np.flatnonzero(speaks.sum(axis=0) > 1)
    language = generator.choice(spoken, votes)
    rater, sentence = (_of_language(language, len(frame), generator) for frame in (raters, sentences))
    a, b = np.empty((2, votes), dtype=np.int64)
    for index in spoken:
        rows, able = language == index, np.flatnonzero(speaks[:, index])
        a[rows], b[rows] = (able[side] for side in draw_pairs(len(able), int(rows.sum()), generator))
    on_sentence = strength.T[np.arange(len(sentences)) % len(LANGUAGES)]
    on_sentence += generator.normal(0, 0.6, on_sentence.shape)
    for (name, input_type), bonus in _STRONG_IN_INPUT.items():
        if name in names:
            on_sentence[(sentences["input_type"] == input_type).to_numpy(), names.index(name)] += bonus
    by_rater = generator.normal(0, 0.35, (len(raters), systems))
    heard_a, heard_b = (on_sentence[sentence, side] + by_rater[rater, side] for side in (a, b))
    habit = np.full(len(raters), -1)
    bad = generator.choice(len(raters), len(raters) // 100, replace=False)
    habit[bad] = np.arange(len(bad)) % len(BAD_HABITS)
    outcome = _outcomes(heard_a, heard_b, habit[rater], generator)
    audio_seconds = generator.uniform(5, 16, len(sentences)).round(1)[sentence]
    thinking = np.where(habit[rater] % 2 == 0, 0.3, 1.2 + generator.gamma(2, 0.25, votes))
    started = generator.uniform(0, 80 * 86_400, len(raters))[rater] + generator.uniform(0, 9 * 86_400, votes)
    frame = pl.DataFrame(
        {
            "system_a": pl.Series(names).gather(a),
            "system_b": pl.Series(names).gather(b),
            "outcome": pl.Series(OUTCOMES).gather(outcome),
            "rater": raters["rater"].gather(rater),
            "sentence": sentences["sentence"].gather(sentence),
            **{field: sentences[field].gather(sentence) for field in ("language", "domain", "input_type")},
            "accent": pl.Series(ACCENTS).gather(generator.choice(3, len(sentences), p=[0.6, 0.25, 0.15])[sentence]),
            "voice_gender": pl.Series(["female", "male"]).gather(generator.integers(0, 2, votes)),
            "voted_at": np.datetime64("2026-01-05", "ms") + started.astype(np.int64) * 1000,
            **_axes(outcome, a, b, strength.mean(axis=1), generator),
            "seconds_taken": (audio_seconds * thinking).round(1),
            "audio_seconds": audio_seconds,
        }
    )
    skipped = pl.Series(generator.random(votes) < 0.001)
    frame = frame.with_columns(pl.when(~skipped).then(pl.col("outcome", *AXES)).name.keep()).sort("voted_at")
    habits = {raters["rater"][int(index)]: BAD_HABITS[habit[index]] for index in bad}
    return SimulatedStudy(names, strength, speaks, habits, frame, sentences, raters)


def _systems(count: int, generator: np.random.Generator) -> tuple[list[str], Floats, Bools]:
    names = [*_SYSTEMS, *(f"Voice {number:03}" for number in range(len(_SYSTEMS) + 1, count + 1))][:count]
    overall = [_SYSTEMS[name][0] if name in _SYSTEMS else generator.normal(0, 0.6) for name in names]
    strength = np.array(overall)[:, None] + generator.normal(0, 0.1, (count, len(LANGUAGES)))
    for (name, language), bonus in _STRONG_IN_LANGUAGE.items():
        if name in names:
            strength[names.index(name), LANGUAGES.index(language)] += bonus
    lacks = [_SYSTEMS[name][1] if name in _SYSTEMS else () for name in names]
    return names, strength, np.array([[language not in lacked for language in LANGUAGES] for lacked in lacks])


def _sentences(count: int, generator: np.random.Generator) -> pl.DataFrame:
    language = [LANGUAGES[index % len(LANGUAGES)] for index in range(count)]
    input_type = generator.choice(len(INPUT_TYPES), count, p=[0.4, 0.3, 0.3])
    amounts = generator.integers(100, 99_999, count)
    return pl.DataFrame(
        {
            "sentence": [f"S{index + 1:04}" for index in range(count)],
            "text": [
                PATTERNS[name][kind].format(n=n) for name, kind, n in zip(language, input_type, amounts, strict=True)
            ],
            "language": language,
            "domain": generator.choice(DOMAINS, count),
            "input_type": np.array(INPUT_TYPES)[input_type],
        }
    )


def _raters(count: int, generator: np.random.Generator) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "rater": [f"R{index + 1:04}" for index in range(count)],
            "gender": generator.choice(["female", "male"], count),
            "age": generator.choice(["18-25", "26-40", "41-60", "over 60"], count, p=[0.4, 0.36, 0.19, 0.05]),
            "native": generator.choice(["yes", "no"], count, p=[0.9, 0.1]),
        }
    )


def _of_language(language: Ints, count: int, generator: np.random.Generator) -> Ints:
    available = (count - language + len(LANGUAGES) - 1) // len(LANGUAGES)
    return language + len(LANGUAGES) * generator.integers(0, available)


def _outcomes(heard_a: Floats, heard_b: Floats, habit: Ints, generator: np.random.Generator) -> Ints:
    lead = (heard_a - heard_b) * np.array([0.0, -1.0, 0.0, 1.0])[habit]
    outcome = draw_outcomes(lead, 0.42, generator)
    liked = generator.random(len(lead)) < sigmoid(1.2 + (heard_a + heard_b) / 2)
    outcome = np.where(outcome == TIE, np.where(liked, BOTH_GOOD, BOTH_BAD), outcome)
    return np.where(habit == BAD_HABITS.index("always first"), A_WINS, outcome)


def _axes(outcome: Ints, a: Ints, b: Ints, strength: Floats, generator: np.random.Generator) -> dict[str, pl.Series]:
    profile = _USUALLY_GOOD + 0.3 * strength[:, None] + generator.normal(0, 0.45, (len(strength), len(AXES)))
    liked = [(outcome == wins) | (outcome == BOTH_GOOD) for wins in (A_WINS, B_WINS)]
    verdicts = pl.Series(OUTCOMES).gather([BOTH_BAD, B_WINS, A_WINS, BOTH_GOOD])
    axes = {}
    for index, (axis, weight) in enumerate(AXIS_WEIGHTS.items()):
        good_a, good_b = (
            generator.random(len(a)) < sigmoid(profile[side, index] + weight * (is_liked - 0.5))
            for side, is_liked in zip((a, b), liked, strict=True)
        )
        axes[axis] = verdicts.gather(2 * good_a + good_b)
    return axes
