"""The pages on prices, the shortlist and the report."""

from voicerank.dashboard.navigation import PageSpec

PAGES: list[PageSpec] = []
