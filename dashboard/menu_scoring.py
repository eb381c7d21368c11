"""The pages on scores and pronunciation."""

from voicerank.dashboard.navigation import WHO, WHY, PageSpec

PAGES = [
    PageSpec("mos", "Mean scores", "star", WHO, lambda study: study.has("ratings"), "ratings", public=True),
    PageSpec(
        "long_recordings",
        "Long recordings",
        "timeline",
        WHY,
        lambda study: study.has("ratings", "segment_start"),
        "ratings",
        public=True,
    ),
    PageSpec(
        "pronunciation",
        "Pronunciation",
        "spellcheck",
        WHY,
        lambda study: study.has("pronunciation"),
        "pronunciation",
        public=True,
    ),
]
