"""The pages on machine measures."""

from voicerank.dashboard.navigation import WHY, PageSpec

PAGES = [PageSpec("measures", "Machine measures", "graphic_eq", WHY, lambda study: study.has("measures"), "measures")]
