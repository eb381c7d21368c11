"""The installed command, as a script would call it."""

import csv
import io
import json
import subprocess
import sys

import pytest
from support import ROOT, open_page, votes_of

COLUMNS = ["system", "rating", "low", "high", "rank", "rank_worst", "votes", "win_rate", "group", "status"]


def test_page_command_and_python_give_the_same_numbers(small_demo, cli):
    table = small_demo.leaderboard(where={"language": ["Tamil", "Hindi"]}, since="2026-02-01").table
    filters = ["--where", "language=Tamil", "--where", "language=hi", "--since", "2026-02-01"]
    printed = json.loads(cli("--workspace", small_demo.folder, "leaderboard", *filters, "--format", "json").stdout)
    shown = open_page(small_demo, "leaderboard", language=["Tamil", "Hindi"], since="2026-02-01").dataframe[0].value
    assert table.columns == COLUMNS
    assert printed == [pytest.approx(row | {"simulated": True}) for row in table.to_dicts()]
    assert shown["rating"].tolist() == table["rating"].to_list()


def test_from_simulating_to_undoing(cli, tmp_path):
    cli("simulate", "--out", tmp_path / "files", "--votes", 600, "--systems", 3)
    assert "0 already there" in cli("import", tmp_path / "files" / "votes.csv").stdout
    board = cli("leaderboard", "--format", "csv")
    assert len(list(csv.DictReader(io.StringIO(board.stdout)))) == 3 and "simulated data" in board.stderr
    assert len(cli("sql", "from range(30000)", "--format", "csv").stdout.splitlines()) == 30_001
    cli("undo", 1)
    assert "holds no votes" in cli("leaderboard", fails=True).stderr


def test_a_file_is_ranked_as_if_imported_and_nothing_is_kept(cli, study, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    file = ROOT / "tests/inputs/double-click.csv"
    by_itself = cli("leaderboard", file, "--format", "csv").stdout
    assert not study.folder.exists() and not any(scratch.iterdir())
    cli("import", file)
    assert by_itself == cli("leaderboard", "--format", "csv").stdout


def test_simulate_overwrites_no_real_votes(cli, tmp_path):
    votes_of(("X", "Y", "a", 1)).write_csv(tmp_path / "votes.csv")
    assert "not simulated" in cli("simulate", "--out", tmp_path, "--votes", 10, fails=True).stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["import", "nowhere.csv"], "no file to import"),
        (["import", ROOT / "tests/inputs/clean.csv", "--map", "rater"], "NAME=VALUE"),
        (["leaderboard", ROOT / "tests/inputs/number-codes.csv"], "number-codes.csv --value 0=a"),
        (["--workspace", "mine", "leaderboard", ROOT / "tests/inputs/clean.csv"], "--workspace does not apply"),
        (["serve", "--host", "0.0.0.0"], "VOICERANK_PASSWORD"),
        (["serve", "--public-field", "accent"], "--public alone"),
    ],
)
def test_a_mistake_exits_with_its_cause(cli, arguments, said):
    assert said in cli(*arguments, fails=True).stderr


def test_a_name_cannot_send_escape_sequences_to_the_terminal(study, cli):
    study.load(votes_of(("\x1b[2J[red]X", "Y", "tie", 1)))
    printed = cli("leaderboard")
    assert "[red]X" in printed.stdout and "\x1b" not in printed.stdout + printed.stderr


@pytest.mark.parametrize(
    ("command", "heavy"),
    [
        ("--help", "numpy polars duckdb"),
        ("leaderboard", "scipy.sparse scipy.stats altair streamlit pandas xgboost shap"),
    ],
)
def test_a_command_imports_only_what_it_needs(small_demo, command, heavy):
    run = [sys.executable, "-X", "importtime", "-m", "voicerank.cli", "--workspace", small_demo.folder, command]
    log = subprocess.run(run, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported and not imported & set(heavy.split())


@pytest.mark.parametrize("interrupted", ["wrapping()", "Finalised()"])
def test_ctrl_c_is_no_traceback_wherever_it_strikes(interrupted):
    script = f"""if True:
        import signal
        from voicerank.cli import main

        def wrapping():
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt as error:
                raise RuntimeError("A library's own error") from error

        class Finalised:
            def __del__(self):
                signal.raise_signal(signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        main.app = lambda **_: {interrupted}
        main.main()"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr.strip()) == (1, "Aborted!")
