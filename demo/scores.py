"""The simulated study's ratings, long recordings and pronunciation verdicts."""

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Floats, Ints, sigmoid
from voicerank.demo.draws import on_five_points
from voicerank.demo.study import LANGUAGES, SimulatedStudy

DRIFT = {"Birch": -0.09, "Fjord": -0.06}
"""The points that a system loses with each minute of a long recording."""
ONE_SCORE_RATERS = 2
"""The first raters give a 3 to every clip."""
_SPANS = {
    "contextual disambiguation": (
        "The old pipes were made of [lead].",
        "She [read] the letter twice last night.",
        "He [wound] the clock before bed.",
        "A [tear] ran along the hem.",
        "The [bass] swam under the pier.",
        "We [record] the show on Fridays.",
        "It was a [minute] crack in the glass.",
        "They would never [desert] a friend.",
        "The shop is [close] to the station.",
        "Take a [bow] when the music ends.",
    ),
    "text normalisation": (
        "The bill comes to [₹2,450.50].",
        "Add [3/4 cup] of warm milk.",
        "The clinic is on [St. John St.]",
        "The train leaves at [07:45].",
        "It fell to [-12°C] overnight.",
        "The play is about [Henry VIII].",
        "The flat measures [85 m²].",
        "The fund grew to [$1.2bn].",
        "She was born in [1905].",
        "Take [2.5 mg] after meals.",
    ),
    "sequence fidelity": (
        "Your code is [004417].",
        "The booking reference is [QX7-K9Z].",
        "Dial extension [5550].",
        "Write to [help_desk@example.org].",
        "Update to version [10.0.11].",
        "The part number is [AA-1100-B].",
        "Your seat is [14F].",
        "The card ends in [8808].",
        "Spell it [M-I-S-S-I].",
        "The parcel is [ZZ090900IN].",
    ),
    "term pronunciation": (
        "The flight lands in [Thiruvananthapuram].",
        "She takes [levothyroxine] daily.",
        "Serve it with [quinoa].",
        "The meeting is with [Siobhan].",
        "Add a dash of [Worcestershire] sauce.",
        "We drove on to [Kozhikode].",
        "See an [otorhinolaryngologist].",
        "The guide is called [Nguyen].",
        "He ordered the [gnocchi].",
        "The ferry goes to [Lakshadweep].",
    ),
}
_OPENINGS = ("", "Good morning. ", "One more thing. ", "Please listen. ")


def tables(study: SimulatedStudy, generator: np.random.Generator) -> dict[str, pl.DataFrame]:
    return {
        "ratings": _ratings(study, generator),
        "segments": _segments(study, generator),
        "pronunciation": _verdicts(study, generator),
    }


def _ratings(study: SimulatedStudy, generator: np.random.Generator) -> pl.DataFrame:
    """A fifth of the raters score clips in their language. Those who are not native are more generous."""
    count, languages = max(200, study.votes.height // 10), len(LANGUAGES)
    raters, sentences = (max(2, frame.height // 5 // languages) for frame in (study.raters, study.sentences))
    system, language = _any_of(np.nonzero(study.speaks), count, generator)
    rater, sentence = (language + languages * generator.integers(0, size, count) for size in (raters, sentences))
    bias = generator.normal(0, 0.4, study.raters.height) + 0.4 * (study.raters["native"] == "no").to_numpy()
    noise = generator.uniform(0.45, 0.9, study.raters.height)
    heard = _quality(study.strength[system, language]) + bias[rater] + generator.normal(0, noise[rater])
    heard += generator.normal(0, 0.25, study.sentences.height)[sentence]
    return pl.DataFrame(
        {
            "system": pl.Series(study.systems).gather(system),
            "score": np.where(rater < ONE_SCORE_RATERS, 3, on_five_points(heard)).astype(np.int64),
            "axis": "naturalness",
            "rater": study.raters["rater"].gather(rater),
            "sentence": study.sentences["sentence"].gather(sentence),
            **{field: study.sentences[field].gather(sentence) for field in ("language", "domain", "input_type")},
            "rated_at": _times(study, count, generator),
        }
    )


def _segments(study: SimulatedStudy, generator: np.random.Generator) -> pl.DataFrame:
    """Ten-minute Hindi conversations, which some raters follow a minute at a time."""
    systems, listeners = min(len(study.systems), 12), 3
    recordings = min(max(2, study.votes.height // 7_500), 40)
    system, recording, listener, minute = np.indices((systems, recordings, listeners, 10)).reshape(4, -1)
    hindi = np.arange(LANGUAGES.index("Hindi"), study.raters.height, len(LANGUAGES))[:30]
    rater = (listeners * recording + listener + system) % len(hindi)
    is_guest = (minute + recording) % 2
    fade = np.array([DRIFT.get(name, 0) for name in study.systems])[system] * minute
    quality = _quality(study.strength[system, LANGUAGES.index("Hindi")]) + fade - 0.25 * is_guest
    quality += generator.normal(0, 0.2, (systems, recordings, 10))[system, recording, minute]
    heard = quality + generator.normal(0, 0.35, len(hindi))[rater] + generator.normal(0, 0.55, len(rater))
    return pl.DataFrame(
        {
            "system": pl.Series(study.systems).gather(system),
            "score": on_five_points(heard).astype(np.int64),
            "axis": "naturalness",
            "rater": study.raters["rater"].gather(hindi[rater]),
            "sentence": [f"Talk {number + 1:02}" for number in recording],
            "segment_start": 60 * minute,
            "speaker": pl.Series(["Host", "Guest"]).gather(is_guest),
            "artefact": generator.random(len(rater)) < sigmoid(2.4 - 1.4 * quality),
            "speaker_correct": generator.random(len(rater)) < sigmoid(0.9 * quality - 0.8 + 1.5 * fade),
            "language": "Hindi",
            "rated_at": _times(study, systems * recordings * listeners, generator).repeat(10),
        }
    )


def _verdicts(study: SimulatedStudy, generator: np.random.Generator) -> pl.DataFrame:
    """Three reviewers judge each span, except that the last system's review is unfinished."""
    openings = _OPENINGS[: 1 + study.votes.height // 40_000]
    texts = [(kind, opening + text) for kind in _SPANS for opening in openings for text in _SPANS[kind]]
    marked = pl.DataFrame(texts, ["category", "text"], orient="row")
    systems, reviewers = min(len(study.systems), 12), 3
    system, span, reviewer = np.indices((systems, marked.height, reviewers)).reshape(3, -1)
    skill = 2.3 + 1.1 * study.strength.mean(axis=1)[:systems, None] + generator.normal(0, 0.8, (systems, len(_SPANS)))
    ease = skill.repeat(marked.height // len(_SPANS), axis=1) + generator.normal(0, 1, marked.height)
    is_right = (generator.random(ease.shape) < sigmoid(ease))[system, span]
    verdict = np.where(is_right != (generator.random(len(span)) < 0.03), "yes", "no")
    verdicts = pl.DataFrame(
        {
            "system": pl.Series(study.systems).gather(system),
            "span": marked["text"].str.extract(r"\[(.*)\]").gather(span),
            "verdict": np.where(generator.random(len(span)) < 0.03, "unclear", verdict),
            "category": marked["category"].gather(span),
            "rater": study.raters["rater"].gather((span + 4 * reviewer) % 20),
            "sentence": [f"P{number + 1:03}" for number in span],
            "text": marked["text"].str.replace_all(r"[\[\]]", "").gather(span),
            "language": "English",
            "rated_at": _times(study, len(span), generator),
        }
    )
    return verdicts.filter((system < systems - 1) | (reviewer < 2) | (span % 5 > 0))


def _any_of(cells: tuple[Ints, ...], count: int, generator: np.random.Generator) -> list[Ints]:
    drawn = generator.integers(0, len(cells[0]), count)
    return [side[drawn] for side in cells]


def _quality(strength: Floats) -> Floats:
    return 3.6 + 0.7 * strength


def _times(study: SimulatedStudy, count: int, generator: np.random.Generator) -> np.ndarray:
    return study.votes["voted_at"].gather(generator.integers(0, study.votes.height, count)).to_numpy()
