"""Release gates, in Python and on the command line."""

import polars as pl
import pytest
from support import record

from voicerank import VoicerankError


def test_no_worse_is_the_test_of_non_inferiority(study, cli):
    study.load(record("New", "Old", 525, 475))
    found = study.compare("New", "Old", margin=20)
    assert found.table.select(pl.col("low", "high").round(), "verdict").row(0) == (-4, 39, "undecided")
    assert (found.passes("no-worse"), found.passes("better")) == (True, False)
    assert study.compare("New", "Old", margin=4).gate("no-worse").reason == (
        'The gate "no-worse" failed: the gap may be as low as −4.2 points, not above −4.0.'
    )
    assert not study.compare("Old", "New", margin=20).passes("no-worse")
    assert "passed" in cli("compare", "New", "Old", "--gate", "no-worse", "--margin", "20").stderr


def test_better_has_no_margin(study):
    study.load(record("New", "Old", 525, 475))
    study.load(record("New", "Old", 530, 470, domain="News"))
    found = study.compare("New", "Old", margin=50)
    assert (found.table["verdict"].item(), found.passes("better")) == ("equivalent", True)


def test_slices_and_axes_must_not_be_worse_and_the_whole_must_pass(study):
    study.load(
        record("New", "Old", 400, 100, language="Hindi", noise="b"), record("New", "Old", 30, 70, language="Urdu")
    )
    study.load(record("Next", "Old", 50, 50, language=["Hindi", "Urdu"] * 50))
    assert study.compare("New", "Old").passes()
    assert study.compare_slices("New", "Old").gate().reason.endswith("failed: the verdict is worse for Urdu.")
    assert not study.compare_axes("New", "Old").passes("no-worse")
    assert "worse" not in study.compare_slices("Next", "Old").table["verdict"]
    assert not study.compare_slices("Next", "Old").passes()
    assert study.compare_slices("Next", "Old", margin=100).passes("no-worse")


@pytest.mark.parametrize("april", [(40, 60), (70, 30)], ids=["disagreeing", "agreeing"])
def test_a_gate_is_for_one_test(study, april):
    study.load(record("New", "Old", 300, 150, test="march"), record("New", "Old", *april, test="april"))
    study.load(record("Old", "Other", 50, 50, test="pilot"))
    with pytest.raises(VoicerankError, match="the tests april and march each have votes on New and Old"):
        study.compare("New", "Old").passes()
    assert study.compare("New", "Old", where={"test": "march"}).passes()
    assert study.compare("New", "Old", by="test").passes() == (april[0] > april[1])
    with pytest.raises(VoicerankError, match="no test has votes on both"):
        study.compare("New", "Other", where={"test": ["march", "pilot"]}).passes()


def test_a_gate_uses_the_one_test_that_has_both_systems(study, cli):
    study.load(record("New", "Old", 11, 9, test="april"), record("Old", "Other", 200, 200, test="march"))
    study.load(record("New", "Other", 280, 120, test="may"))
    assert study.compare("New", "Old").table["verdict"].item() == "better"
    done = cli("compare", "New", "Old", "--gate", "better", fails=True)
    assert (done.returncode, done.stdout.startswith("In test april, New and Old are too close")) == (3, True)


def test_a_system_that_loses_when_the_two_meet_passes_no_gate(study):
    study.load(pl.concat([record("A", "B", 30, 70), record("A", "C", 900, 100), record("B", "C", 500, 500)]))
    found = study.compare("A", "B")
    assert found.table["verdict"].item() == "better"
    assert found.headline.endswith("Yet when the two meet, A is worse: 30 wins to 70 losses.")
    assert not found.passes()
