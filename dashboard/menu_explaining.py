"""The pages on why a system wins."""

from voicerank.dashboard.navigation import PageSpec

PAGES: list[PageSpec] = []
