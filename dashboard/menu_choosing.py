"""The pages on prices, the shortlist and the report."""

from voicerank import Study
from voicerank.dashboard.navigation import CHOOSING, PageSpec


def _has_prices(study: Study) -> bool:
    return study.has("systems", "price")


def _has_offers(study: Study) -> bool:
    return study.has("votes") and (_has_prices(study) or study.has("speed"))


def _has_results(study: Study) -> bool:
    return _has_prices(study) or any(map(study.has, ("votes", "ratings", "pronunciation", "speed")))


# None is public: prices may have been negotiated, so the owner publishes them in a report or not at all.
PAGES = [
    PageSpec("shortlist", "Shortlist", "checklist", CHOOSING, _has_offers),
    PageSpec("prices", "Prices", "payments", CHOOSING, _has_prices),
    PageSpec("throughput", "Throughput", "speed", CHOOSING, lambda study: study.has("speed"), kind="speed"),
    PageSpec("report", "Report", "description", CHOOSING, _has_results),
]
