"""The pages on listening tests."""

from voicerank.dashboard.navigation import PageSpec

PAGES: list[PageSpec] = []
