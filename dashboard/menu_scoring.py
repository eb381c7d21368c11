"""The pages on scores and pronunciation."""

from voicerank.dashboard.navigation import PageSpec

PAGES: list[PageSpec] = []
