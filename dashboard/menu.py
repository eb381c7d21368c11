"""Every page of the dashboard. The first that has data opens at the root."""

from voicerank import Study
from voicerank.dashboard import (
    menu_choosing,
    menu_comparing,
    menu_explaining,
    menu_listening,
    menu_measuring,
    menu_scoring,
)
from voicerank.dashboard.navigation import DATA, WHO, PageSpec


def _has_votes(study: Study) -> bool:
    return study.has("votes")


PAGES = [
    PageSpec("leaderboard", "Leaderboard", "leaderboard", WHO, _has_votes, public=True),
    PageSpec(
        "languages",
        "Languages and slices",
        "translate",
        WHO,
        lambda study: bool(study.slicing_fields()),
        public=True,
    ),
    *menu_explaining.PAGES,
    *menu_comparing.PAGES,
    *menu_scoring.PAGES,
    *menu_choosing.PAGES,
    *menu_listening.PAGES,
    *menu_measuring.PAGES,
    PageSpec("study", "Study", "fact_check", DATA, _has_votes),
    PageSpec("imports", "Import", "upload_file", DATA, lambda study: True, kind=None),
    PageSpec("sql", "SQL", "terminal", DATA, lambda study: bool(study.version), kind=None),
]
