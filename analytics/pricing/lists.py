"""Which of a system's prices hold for a language, and what it costs where a slice has several languages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from voicerank.analytics.pricing.quotes import ENGLISH_RATES, Locale, Plan, Quote, Rate, quotes

_MOSTLY_ASCII = 1.1
"""In bytes per character. Text above this is not English, whatever its label."""


@dataclass(frozen=True)
class Usage:
    """The rates that were measured for one system in each language. None stands for an unnamed language."""

    by_language: Mapping[str | None, Mapping[str, Rate]]

    def rates(self, languages: Sequence[str | None]) -> dict[str, Rate]:
        """Each meter's mean over the languages. A rate that one of them lacks is unknown."""
        each = {language: self._rates_in(language) for language in languages}
        mixed = {}
        for meter in {meter for rates in each.values() for meter in rates} | set(ENGLISH_RATES):
            found = [rates[meter] for rates in each.values() if meter in rates]
            if lacking := [language for language, rates in each.items() if meter not in rates]:
                mixed[meter] = Rate(0, ", ".join(name or "this language" for name in lacking), is_known=False)
            elif len(set(found)) == 1:
                mixed[meter] = found[0]
            else:
                mean = fmean(rate.per_character for rate in found)
                mixed[meter] = Rate(mean, f"the mean of {len(found)} languages", any(rate.assumed for rate in found))
        return mixed

    def _rates_in(self, language: str | None) -> dict[str, Rate]:
        measured = dict(self.by_language.get(language, {}))
        is_ascii = "bytes" not in measured or measured["bytes"].per_character < _MOSTLY_ASCII
        return ENGLISH_RATES | measured if language == "English" or (language is None and is_ascii) else measured


def quotes_for(plans: Sequence[Plan], locales: Sequence[Locale], usage: Usage) -> list[Quote]:
    """The plans that hold in any of these locales, converted. Where prices differ between them, the dearest is used."""
    lists: dict[tuple[Plan, ...], list[str | None]] = {}
    for locale in locales:
        for listed in _lists_for(plans, locale):
            lists.setdefault(listed, []).append(locale.language)
    found = [quote for listed, languages in lists.items() for quote in quotes(listed, usage.rates(languages))]
    dearest = max((quote for quote in found if quote.used), key=lambda quote: quote.per_million or 0, default=None)
    return [replace(quote, used=quote is dearest) for quote in found]


def _lists_for(plans: Sequence[Plan], locale: Locale) -> list[tuple[Plan, ...]]:
    """The newest plans that name the locale most closely: one list, or one for each region or language it may be."""
    named = {place for plan in plans for place in plan.locales}
    regions = {place for place in named if place.language == locale.language}
    general = tuple(plan for plan in plans if not plan.locales)
    places = regions & {locale} or regions & {Locale(locale.language)} or regions
    if not places and general:
        return [general]
    lists = []
    for place in sorted(places if locale.language else named, key=str):
        own = [plan for plan in plans if place in plan.locales]
        newest = max(plan.import_id for plan in own)
        lists.append(tuple(plan for plan in own if plan.import_id == newest))
    return lists
