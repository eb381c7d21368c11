"""The pages on comparisons and raters."""

from voicerank.dashboard.navigation import PageSpec

PAGES: list[PageSpec] = []
