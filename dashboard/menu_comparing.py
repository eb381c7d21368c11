"""The pages on comparisons and raters."""

from voicerank.dashboard.navigation import HOW_SURE, WHO, PageSpec

PAGES = [
    PageSpec("compare", "Compare two", "compare_arrows", WHO, lambda study: study.has("votes")),
    PageSpec("head_to_head", "Head to head", "grid_on", WHO, lambda study: study.has("votes")),
    PageSpec("timeline", "Over time", "timeline", WHO, lambda study: study.has("votes", "voted_at")),
    PageSpec("sensitivity", "Sensitivity", "rule", HOW_SURE, lambda study: study.has("votes")),
    PageSpec("raters", "Raters", "groups", HOW_SURE, lambda study: study.has("votes", "rater")),
]
