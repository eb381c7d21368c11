"""The simulated study's prices and timings. Every provider and price is invented."""

import numpy as np
import polars as pl

from voicerank.demo.study import LANGUAGES, SimulatedStudy

_Offer = tuple[str, bool, float, list[tuple[str | None, float | None, str | None, int | None]]]
_OFFERS: dict[str, _Offer] = {
    "Aurora": (
        "Polar Voices",
        False,
        95,
        [
            ("Starter", 22, "month", 100_000),
            ("Studio", 165, "month", 2_000_000),
            ("Studio, yearly", 1_650, "year", 24_000_000),
        ],
    ),
    "Birch": ("Woodland Audio", False, 210, [(None, 0.016, "1k_characters", None)]),
    "Cedar": ("Woodland Audio", False, 60, [(None, 15, "1m_bytes", None)]),
    "Dune": ("Sandbar Speech", False, 140, [(None, 0.015, "minute", None)]),
    "Ember": ("Hearth Labs", False, 38, [(None, 0.5, "1m_input_tokens", None), (None, 4, "1m_output_tokens", None)]),
    "Fjord": ("Inlet Cloud", True, 320, [(None, 4, "1m_characters", None)]),
    "Grove": ("Orchard Collective", True, 24, [(None, None, None, None)]),
}
"""Each system's provider, whether its weights are open, its characters per second, and its plans."""
_PLAN = {"plan": pl.String, "price": pl.Float64, "price_unit": pl.String, "included_characters": pl.Int64}
_LAST_DAY = np.datetime64("2026-04-04", "ms")
_DAYS = 28
_SPED_UP = ("Dune", 10, 0.6)
"""A system, how many days ago it became faster, and the share of today's speed that it had before."""


def tables(study: SimulatedStudy, generator: np.random.Generator) -> dict[str, pl.DataFrame]:
    offers = [_OFFERS.get(name) or _invented(generator) for name in study.systems]
    rows = [
        (name, provider, is_open, *plan)
        for name, (provider, is_open, _, plans) in zip(study.systems, offers, strict=True)
        for plan in plans
    ]
    schema = {"system": pl.String, "provider": pl.String, "open_weights": pl.Boolean, **_PLAN}
    return {"systems": pl.DataFrame(rows, schema, orient="row"), "speed": _timings(study, offers, generator)}


def _invented(generator: np.random.Generator) -> _Offer:
    price, speed = generator.lognormal([3, 4.5], [0.9, 0.7]).round(1)
    provider = f"Provider {generator.integers(1, 9)}"
    return provider, generator.random() < 0.3, speed, [(None, price, "1m_characters", None)]


def _timings(study: SimulatedStudy, offers: list[_Offer], generator: np.random.Generator) -> pl.DataFrame:
    each = _DAYS * (3 if len(offers) <= 20 else 1)
    system, language = (np.repeat(index, each) for index in np.nonzero(study.speaks))
    count = len(system)
    days_ago = (np.arange(count) % each + generator.random(count)) * _DAYS / each
    names = pl.Series(study.systems).gather(system)
    faster, since, share = _SPED_UP
    speed = np.array([offer[2] for offer in offers])[system] * generator.lognormal(0, 0.2, count)
    speed *= np.where((names == faster).to_numpy() & (days_ago > since), share, 1)
    speed *= np.where(generator.random(count) < 0.02, 0.2, 1)  # The odd stalled request, which a median shrugs off.
    characters = generator.integers(400, 601, count)
    per_minute = generator.uniform(680, 860, len(LANGUAGES))[language] * generator.lognormal(0, 0.05, count)
    audio_seconds = 60 * characters / per_minute
    by_token = np.array([offer[3][0][2] == "1m_input_tokens" for offer in offers])[system]
    tokens = {"input_tokens": 0.4 * characters, "output_tokens": 25 * audio_seconds}
    return pl.DataFrame(
        {
            "system": names,
            "measured_at": _LAST_DAY - (days_ago * 86_400).astype(np.int64) * 1000,
            "characters": characters,
            "seconds": (characters / speed).round(3),
            "audio_seconds": audio_seconds.round(1),
            "language": pl.Series(LANGUAGES).gather(language),
            **{
                name: pl.Series(np.where(by_token, used.round(), np.nan), nan_to_null=True).cast(pl.Int64)
                for name, used in tokens.items()
            },
        }
    ).sort("measured_at", "system")
