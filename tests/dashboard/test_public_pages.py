"""What the public may see: boards, and no sentence, span, rater or kept column."""

import polars as pl
import pytest
from support import open_page, votes_of

from voicerank.dashboard.menu import PAGES
from voicerank.dashboard.sharing import Sharing

_PRIVATE = "secret"


@pytest.fixture
def private_study(study):
    """Every value that is not the public's to see holds `_PRIVATE`."""
    row = pl.int_range(240)
    periods = {"rater": 5, "sentence": 7, "site": 3}
    rows = pl.select(
        system=pl.format("System {}", row % 2),
        language=pl.when(row < 120).then(pl.lit("Hindi")).otherwise(pl.lit("Tamil")),
        **{name: pl.format(f"{_PRIVATE} {name} {{}}", row % period) for name, period in periods.items()},
    ).with_columns(text=pl.format("Text of {}", "sentence"))
    ratings = rows.with_columns(score=1 + row // 3 % 5)
    study.load(ratings)
    study.load(ratings.with_columns(segment_start=row // 10 % 4 * 30, speaker="site", artefact=row % 11 == 0))
    verdict = pl.when(row % 9 < 2).then(pl.lit("no")).otherwise(pl.lit("yes"))
    study.load(rows.with_columns(span=pl.lit(f"{_PRIVATE} span"), category="site", verdict=verdict))
    votes = votes_of(("System 0", "System 1", "a", 150), ("System 0", "System 1", "b", 90))
    study.load(votes.hstack(rows.drop("system")))
    return study


@pytest.fixture
def as_public(monkeypatch):
    [(name, value)] = Sharing(public=True).as_environment().items()
    return lambda: monkeypatch.setenv(name, value)


def everything_sent(study, page):
    """Every element of every tab of a page, with the data behind its tables and charts."""
    app = open_page(study, page)
    views = [app, *(open_page(study, page, view=tab.label) for tab in app.tabs[1:])]
    elements = (element for view in views for part in (view.main, view.sidebar) for element in part)
    return b"".join(element.proto.SerializeToString() for element in elements if element.proto is not None)


@pytest.mark.parametrize("page", [spec.name for spec in PAGES if spec.public])
def test_a_public_page_sends_nothing_private(private_study, as_public, page):
    assert _PRIVATE.encode() in everything_sent(private_study, page)
    as_public()
    sent = everything_sent(private_study, page)
    assert b"System 0" in sent and b'role="alert"' not in sent
    assert _PRIVATE.encode() not in sent.lower()


def test_the_public_gets_the_usual_model_and_weights(private_study, as_public):
    def offered():
        return {box.label for box in open_page(private_study, "leaderboard").selectbox} & {"Model", "Weights"}

    assert offered() == {"Model", "Weights"}
    as_public()
    assert not offered()
