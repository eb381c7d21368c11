"""Every tab of the pages on scores and pronunciation runs and gives its answer."""

import polars as pl
import pytest
from support import open_page, text_of


@pytest.mark.parametrize(
    ("name", "query", "said"),
    [
        ("mos", {"method": "Also correct for rater bias"}, "corrected for each rater's bias"),
        ("mos", {"view": "Differences"}, "of 21 pairs"),
        ("mos", {"view": "Differences", "system": "Grove"}, "Grove is below"),
        ("mos", {"view": "Distribution"}, "top of the scale"),
        ("mos", {"view": "Pools and slices", "by": "Language"}, "too close to call in every language"),
        ("mos", {"view": "Raters"}, "one score throughout"),
        ("mos", {"view": "Against the votes", "language": "Tamil"}, "by both the scores and the votes"),
        ("long_recordings", {"view": "By speaker", "system": "Birch"}, "for speaker Guest"),
        ("long_recordings", {"view": "Drift test"}, "hold together"),
        ("long_recordings", {"view": "Artefacts and speakers"}, "Speaker rightly identified"),
        ("long_recordings", {"language": "Tamil"}, "No ratings of segments match"),
        ("pronunciation", {"view": "By category"}, "The lowest average is"),
        ("pronunciation", {"view": "Most-failed spans", "system": "Grove"}, "Grove most surely fails"),
    ],
)
def test_tab(small_demo, name, query, said):
    assert said in text_of(open_page(small_demo, name, **query))


def test_bare_ratings_get_only_the_tabs_that_they_can_fill(study):
    study.load(pl.DataFrame({"system": ["![a](x)", "![a](x)", "B"], "score": [4, 5, 2]}))
    app = open_page(study, "mos")
    assert [tab.label for tab in app.tabs] == ["Scores", "Differences", "Distribution"]
    assert "![a](x)" in text_of(app) and not app.markdown
