"""Every command is run, and prints what it promises."""

import json
import shlex

import pytest
import typer
from simulations.listening_load import write_clips
from support import votes_of
from typer.testing import CliRunner

import voicerank
from voicerank import VoicerankError
from voicerank.cli.main import app

COLUMNS = {
    "agreement rater_native": "system rating_first rating_second difference",
    "at-risk": "system measure mean typical",
    "axes": "system axis adjusted_win_rate low high win_rate good_rate",
    "compare Birch Dune": "gap low high preference verdict",
    "counts": "votes systems raters sentences tie_share",
    "demographics": "attribute value raters votes",
    "drift": "system mos per_minute low high verdict",
    "drivers --accuracy --holdout language=Tamil --holdout language=Urdu": "language accuracy baseline votes",
    "exclusions": "reason date votes",
    "failed-spans Grove --top 3": "system span sentence text",
    "first-played": "advantage low high preference",
    "head-to-head": "system opponent votes wins losses ties",
    "imports": "id",
    "leaderboard --by language": "language system rating low high rank",
    "measure-agreement": "measure against level statistic agreement",
    "measure-segments": "system sentence segment_start measure value",
    "measures": "system measure mean low high",
    "mos --corrected --by rater_native": "rater_native system mos",
    "mos --interval t": "system mos low high ratings raters status",
    "mos-agreement --by language": "language system mos low high rating",
    "mos-differences Birch": "system opponent gap low high verdict",
    "mos-distribution": "system score ratings share",
    "mos-raters": "rater ratings flags mean bias",
    "pairs": "system opponent votes",
    "plan --gap 20 --system Birch --system Dune --cost-per-vote 0.1": "add raters sentences votes cost",
    "prices": "system price_per_million plan",
    "pronunciation": "system score low high coverage status",
    "raters --flagged": "rater votes flags agreement",
    "regression-set Dune": "sentence text language",
    "reliability --unit sentence --systems 3 --draws 10": "size rho rho_low rho_high interval_width",
    "schema": "view column type about",
    "segments --by speaker": "speaker system segment_start mos low high",
    "sensitivity": "variant survives first",
    "sentence-votes Grove S0001": "opponent result axes_lost axes_won",
    "shortlist": "system rating low high",
    "sql 'select 1 as one'": "one",
    "throughput": "system chars_per_second",
    "timeline": "period system rating",
    "weak-slices Dune": "field value votes excess_losses",
    "weaknesses Dune --top 0": "sentence text votes excess_losses",
}
STEPS = [
    ("import votes.csv", "12 added"),
    ("alias Y Why", "Why"),
    ("exclude r0 --apply", "1 rater is excluded"),
    ("excluded-raters", "r0"),
    ("restore --all", "No rater is excluded"),
    ("register-audio clips", "can now be played"),
    ("audio-folders", "1 folder"),
    ("unregister-audio clips", "no longer played"),
    ("invite test.toml Ann", "http://localhost:8501/?invitation="),
    ("export --out votes.parquet", "Wrote votes"),
    ("backup --out copy", "Copied the workspace"),
    ("repair", "Nothing is damaged"),
    ("report --out report.html", "Wrote report.html"),
    ("undo 1", "12 rows removed"),
    ("simulate --out simulated --votes 600", "Wrote simulated data"),
]
WITH_A_SERVER_OR_AUDIO = {"demo", "serve", "listen", "listeners", "generate", "measure"}


def run(line, *more):
    return CliRunner().invoke(app, [*shlex.split(line), *map(str, more)], catch_exceptions=False)


def test_no_command_is_left_out():
    listed = {line.split()[0] for line in (*COLUMNS, *dict(STEPS))}
    assert listed | WITH_A_SERVER_OR_AUDIO == set(typer.main.get_command(app).commands)


@pytest.mark.parametrize("line", COLUMNS)
def test_a_question_leads_with_its_columns(small_demo, line):
    rows = json.loads(run(line, "--workspace", small_demo.folder, "--format", "json").stdout)
    assert " ".join(rows[0]).startswith(COLUMNS[line])


def test_each_change_says_what_it_did(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    votes = votes_of(("X", "Y", "a", 7), ("X", "Why", "b", 5))
    votes.with_columns(rater="r" + votes.with_row_index()["index"].cast(str)).write_csv("votes.csv")
    write_clips(tmp_path / "clips", ["X", "Y"], 2)
    (tmp_path / "test.toml").write_text('clips = "clips"\ninvitations = true')
    for line, said in STEPS:
        done = run(line)
        assert done.exit_code == 0 and said in done.output, line


def test_listeners_are_listed_once_they_join(study, tmp_path):
    with study.listening_test(write_clips(tmp_path / "clips", ["X", "Y"], 2)) as test:
        test.join("a browser", {"participant": "Ann"})
    assert json.loads(run("listeners --format json").stdout)[0]["rater"] == "Ann"


def test_a_mistake_names_flags_to_a_command_and_keywords_to_python(small_demo):
    with pytest.raises(VoicerankError, match=r"^--resamples applies to --interval vote alone"):
        run("leaderboard --resamples 50 --workspace", small_demo.folder)
    with pytest.raises(VoicerankError, match=r'^`resamples` applies to `interval="vote"` alone'):
        voicerank.open(small_demo.folder).leaderboard(resamples=50)
