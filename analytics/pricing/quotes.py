"""Every way of charging for speech as a price per million input characters, with the working."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

MILLION = 1_000_000
SHARE_USED = 0.8
"""Of a subscription's characters."""
METERED = {
    "1m_characters": ("characters", MILLION, "million characters"),
    "1k_characters": ("characters", 1_000, "thousand characters"),
    "character": ("characters", 1, "character"),
    "1m_bytes": ("bytes", MILLION, "million bytes"),
    "1k_bytes": ("bytes", 1_000, "thousand bytes"),
    "minute": ("audio_seconds", 60, "minute of audio"),
    "hour": ("audio_seconds", 3_600, "hour of audio"),
    "audio_second": ("audio_seconds", 1, "second of audio"),
    "inference_second": ("inference_seconds", 1, "second of inference"),
    "1m_tokens": ("tokens", MILLION, "million tokens"),
    "1m_input_tokens": ("input_tokens", MILLION, "million input tokens"),
    "1m_output_tokens": ("output_tokens", MILLION, "million output tokens"),
}
"""Each unit's meter, how much of the meter it buys, and its name in a sentence."""
MONTHS = {"month": 1, "year": 12}
SAMPLE, NO_API = "sample", "none"
UNITS = (*METERED, *MONTHS, SAMPLE, NO_API)
_BILLED_TOGETHER = ("1m_input_tokens", "1m_output_tokens")


@dataclass(frozen=True)
class Locale:
    """A language, with its tag if that names a region. Neither may be known."""

    language: str | None = None
    tag: str | None = None

    def __str__(self) -> str:
        return f"{self.language} ({self.tag})" if self.tag else self.language or ""


@dataclass(frozen=True)
class Plan:
    """One row of a price list, in US dollars."""

    price: float
    unit: str
    included_characters: float = 0
    name: str | None = None
    locales: tuple[Locale, ...] = ()
    """Those for which the price holds. With none, it holds wherever no other does."""
    import_id: int = 0


@dataclass(frozen=True)
class Rate:
    """How far one character moves a meter."""

    per_character: float
    source: str
    """How it was measured; for a rate that is not known, the languages that lack it."""
    assumed: bool = False
    is_known: bool = True


@dataclass(frozen=True)
class Quote:
    plans: tuple[Plan, ...]
    """One row, or the rows for input and output tokens that are billed together."""
    per_million: float | None
    working: str
    assumed: bool = False
    """Whether it rests on a rate that nobody measured."""
    eligible: bool = True
    used: bool = False
    """Whether it is the system's price."""


ENGLISH_RATES = {
    "bytes": Rate(1, "assumed, as for English: there is no text to measure", assumed=True),
    "audio_seconds": Rate(60 / 825, "an English rate, assumed", assumed=True),
}


def quotes(plans: Sequence[Plan], rates: Mapping[str, Rate]) -> list[Quote]:
    """One system's plans, converted with the `rates` measured for each meter. At most one is `used`.

    Of the subscriptions with a million characters a month, only the one with the lowest monthly fee is eligible.
    The system's price is the lowest eligible one.
    """
    large = [plan for plan in plans if plan.unit in MONTHS and _monthly(plan)[1] >= MILLION]
    entry = min(large, key=lambda plan: (_monthly(plan)[0], -_monthly(plan)[1], -MONTHS[plan.unit]), default=None)
    found = [_quote(bill, {"characters": Rate(1, ""), **ENGLISH_RATES, **rates}, entry) for bill in _bills(plans)]
    priced = (quote for quote in found if quote.eligible and quote.per_million is not None)
    best = min(priced, key=lambda quote: quote.per_million or 0, default=None)
    return [replace(quote, used=quote is best) for quote in found]


def dollars(amount: float) -> str:
    """To the cent, or to three figures where cents are too coarse."""
    if 0 < amount < 0.005:
        return f"${float(f'{amount:.3g}'):.12f}".rstrip("0")
    return f"${amount:,.2f}".removesuffix(".00")


def _listed_price(price: float) -> str:
    """With every digit that the price list gave."""
    return dollars(price) if round(price, 2) == price else f"${price:,.12f}".rstrip("0")


def _bills(plans: Sequence[Plan]) -> list[tuple[Plan, ...]]:
    """Within one plan name, the nth price for input tokens goes with the nth for output tokens."""
    bills: dict[object, tuple[Plan, ...]] = {}
    seen: Counter[tuple[str | None, str]] = Counter()
    for place, plan in enumerate(plans):
        seen[plan.name, plan.unit] += 1
        key = (plan.name, seen[plan.name, plan.unit]) if plan.unit in _BILLED_TOGETHER else place
        bills[key] = (*bills.get(key, ()), plan)
    return list(bills.values())


def _quote(bill: tuple[Plan, ...], rates: Mapping[str, Rate], entry: Plan | None) -> Quote:
    plan = bill[0]
    if plan.unit == NO_API:
        return Quote(bill, None, "It is not sold as a service, so it has no price.")
    if plan.unit == SAMPLE:
        working = f"{_listed_price(plan.price)} billed for a sample ÷ {plan.included_characters:,.0f} characters"
        return _worked(bill, plan.price / plan.included_characters * MILLION, f"{working} × 1,000,000")
    if plan.unit in MONTHS:
        return _subscription(plan, entry)
    meters = [METERED[part.unit][0] for part in bill]
    if missing := [meter for meter in meters if meter not in rates]:
        return Quote(bill, None, f"It needs measured usage: import timings with {' and '.join(missing)}.")
    used = [rates[meter] for meter in meters]
    if unknown := next((rate for rate in used if not rate.is_known), None):
        needed = "votes or ratings with their text" if meters == ["bytes"] else f"timings with {' and '.join(meters)}"
        return Quote(bill, None, f"It needs measured usage in {unknown.source}: import {needed} and language.")
    amount = sum(
        part.price * (MILLION / METERED[part.unit][1]) * rate.per_character
        for part, rate in zip(bill, used, strict=True)
    )
    quote = _worked(bill, amount, " + ".join(map(_metered_working, bill, used)))
    return replace(quote, assumed=any(rate.assumed for rate in used))


def _metered_working(plan: Plan, rate: Rate) -> str:
    meter, size, name = METERED[plan.unit]
    working = f"{_listed_price(plan.price)} per {name}"
    if meter == "audio_seconds":
        speech = f"{_figure(size / rate.per_character)} characters per {name.split()[0]}"
        return f"{working} × 1,000,000 ÷ {speech} ({rate.source})"
    if size != MILLION:
        working += f" × {MILLION // size:,}"
    if meter != "characters":
        working += f" × {_figure(rate.per_character)} {meter.replace('_', ' ')} per character ({rate.source})"
    return working


def _subscription(plan: Plan, entry: Plan | None) -> Quote:
    millions = plan.included_characters / MILLION
    working = f"{_listed_price(plan.price)} a {plan.unit} ÷ ({millions:g} million characters × {SHARE_USED:.0%} used)"
    quote = _worked((plan,), plan.price / (millions * SHARE_USED), working)
    if plan is entry:
        return quote
    small = _monthly(plan)[1] < MILLION
    why = "it has under a million characters a month" if small else "a plan with a million characters costs less"
    return replace(quote, working=f"{quote.working}. Not used: {why}.", eligible=False)


def _monthly(plan: Plan) -> tuple[float, float]:
    return plan.price / MONTHS[plan.unit], plan.included_characters / MONTHS[plan.unit]


def _worked(bill: tuple[Plan, ...], amount: float, working: str) -> Quote:
    as_listed = bill[0].unit == "1m_characters"
    # Rounded, so that $0.00003 a character is within a budget of $30 rather than a hair above it.
    return Quote(bill, round(amount, 9), f"{working}, as listed" if as_listed else f"{working} = {dollars(amount)}")


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 1_000 else f"{value:.5g}"
