"""The pages on machine measures."""

from voicerank.dashboard.navigation import PageSpec

PAGES: list[PageSpec] = []
