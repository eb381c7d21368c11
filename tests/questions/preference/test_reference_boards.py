"""Real votes against the results that R gives for them."""

import polars as pl
import pytest
from support import stored

import voicerank

OPTIONS = {"llmfao": {}, "tone-mapping": {"value": {1: "a", 0: "b"}}}


@pytest.fixture(scope="module", params=OPTIONS)
def real(request, reference_data, tmp_path_factory):
    study = voicerank.open(tmp_path_factory.mktemp("real"))
    study.load(reference_data / request.param / "votes.csv", **OPTIONS[request.param])
    return study, pl.read_csv(reference_data / request.param / "expected.csv").sort("system")


def test_ratings(real):
    study, expected = real
    table = study.leaderboard().table.sort("system")
    assert table["system"].equals(expected["system"])
    assert table["rating"].to_list() == pytest.approx(expected["rating"].to_list(), abs=0.001)


def test_standard_errors(real):
    study, expected = real
    board = study.leaderboard().parts[0].board
    found, order = board.uncertainty, [board.systems.index(name) for name in expected["system"]]
    counts = "select count(distinct rater), count(distinct sentence), count(distinct (rater, sentence)) from votes"
    # R multiplies each clustered covariance by G / (G − 1).
    by_rater, by_sentence, crossed = (
        covariance * clusters / (clusters - 1)
        for covariance, clusters in zip([*found.by_unit.values(), found.crossed], stored(study, counts)[0], strict=True)
    )
    covariances = {
        "se_by_vote": found.independent,
        "se_by_rater": by_rater,
        "se_by_sentence": by_sentence,
        "se_two_way": by_rater + by_sentence - crossed,
    }
    for name, covariance in covariances.items():
        assert covariance.diagonal()[order] ** 0.5 == pytest.approx(expected[name].to_list(), abs=0.01)


def test_interval_widths(real):
    study, expected = real

    def ratio(error, **options):
        table = study.leaderboard(**options).table.sort("system")
        return (table["high"] - table["low"]) / (2 * 1.96 * error)

    assert ratio(expected["se_by_vote"], interval="vote").mean() == pytest.approx(1, abs=0.03)
    assert ratio(expected["se_by_vote"], interval="vote", resamples=5_000).is_between(0.9, 1.1).all()
    assert (ratio(expected.select(pl.max_horizontal("^se_.*$")).to_series()) >= 1).all()
