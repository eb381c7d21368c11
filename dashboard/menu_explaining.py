"""The pages on why a system wins."""

from voicerank import Study
from voicerank.dashboard.navigation import HOW_SURE, WHY, PageSpec


def _has_axes(study: Study) -> bool:
    return bool(study.axis_names())


def _has_slices_or_sentences(study: Study) -> bool:
    return study.has("votes", "sentence") or bool(study.slicing_fields())


PAGES = [
    PageSpec("axes", "Axes", "radar", WHY, _has_axes),
    PageSpec("drivers", "Drivers", "insights", WHY, _has_axes),
    PageSpec("weak_spots", "Weak spots", "troubleshoot", WHY, _has_slices_or_sentences),
    PageSpec("reliability", "Reliability", "verified", HOW_SURE, lambda study: study.has("votes")),
]
