"""Every page of the dashboard. The first that has data opens at the root."""

from collections.abc import Callable

from voicerank import Study
from voicerank.dashboard.navigation import CHOOSING, DATA, HOW_SURE, WHO, WHY, PageSpec


def _has(kind: str, *fields: str) -> Callable[[Study], bool]:
    return lambda study: study.has(kind, *fields)


def _has_slices(study: Study) -> bool:
    return bool(study.slicing_fields())


def _has_three_systems(study: Study) -> bool:
    return study.has("votes") and len(study.system_names()) > 2


def _has_axes(study: Study) -> bool:
    return bool(study.axis_names())


def _has_slices_or_sentences(study: Study) -> bool:
    return study.has("votes", "sentence") or _has_slices(study)


def _has_prices(study: Study) -> bool:
    return study.has("systems", "price")


def _has_offers(study: Study) -> bool:
    return study.has("votes") and (_has_prices(study) or study.has("speed"))


def _has_results(study: Study) -> bool:
    return _has_prices(study) or any(map(study.has, ("votes", "ratings", "pronunciation", "speed")))


PAGES = [
    PageSpec("leaderboard", "Leaderboard", "leaderboard", WHO, _has("votes"), public=True),
    PageSpec("languages", "Languages and slices", "translate", WHO, _has_slices, public=True),
    PageSpec("compare", "Compare two", "compare_arrows", WHO, _has("votes")),
    PageSpec("head_to_head", "Head to head", "grid_on", WHO, _has_three_systems),
    PageSpec("timeline", "Over time", "timeline", WHO, _has("votes", "voted_at")),
    PageSpec("mos", "Mean scores", "star", WHO, _has("ratings"), "ratings", public=True),
    PageSpec("axes", "Axes", "radar", WHY, _has_axes),
    PageSpec("drivers", "Drivers", "insights", WHY, _has_axes),
    PageSpec("weak_spots", "Weak spots", "troubleshoot", WHY, _has_slices_or_sentences),
    PageSpec(
        "long_recordings", "Long recordings", "timeline", WHY, _has("ratings", "segment_start"), "ratings", public=True
    ),
    PageSpec("pronunciation", "Pronunciation", "spellcheck", WHY, _has("pronunciation"), "pronunciation", public=True),
    PageSpec("measures", "Machine measures", "graphic_eq", WHY, _has("measures"), "measures"),
    PageSpec("reliability", "Reliability", "verified", HOW_SURE, _has("votes")),
    PageSpec("sensitivity", "Sensitivity", "rule", HOW_SURE, _has("votes")),
    PageSpec("raters", "Raters", "groups", HOW_SURE, _has("votes", "rater")),
    # Prices may have been negotiated, so the owner publishes them in a report or not at all.
    PageSpec("shortlist", "Shortlist", "checklist", CHOOSING, _has_offers),
    PageSpec("prices", "Prices", "payments", CHOOSING, _has_prices),
    PageSpec("throughput", "Throughput", "speed", CHOOSING, _has("speed"), "speed"),
    PageSpec("report", "Report", "description", CHOOSING, _has_results),
    PageSpec("study", "Study", "fact_check", DATA, _has("votes")),
    PageSpec("listeners", "Listeners", "headphones", DATA, Study.has_listeners, kind=None),
    PageSpec("imports", "Import", "upload_file", DATA, lambda study: True, kind=None),
    PageSpec("sql", "SQL", "terminal", DATA, lambda study: bool(study.version), kind=None),
]
