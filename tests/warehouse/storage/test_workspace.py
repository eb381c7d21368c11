"""Nothing is lost: not to other writers, other readers, a kill, a full disk or a later release."""

import json
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import polars as pl
import pytest
from support import VOICERANK, cast, stored, votes_of

import voicerank
from voicerank import VoicerankError
from voicerank.warehouse.storage import disk, packing

WRITER = """
import itertools, sys, polars as pl, voicerank
study = voicerank.open()
for number in itertools.count():
    rater = f"{sys.argv[1]}-{number}"
    study.load(pl.DataFrame({"left": "X", "right": "Y", "winner": ["a", "b"] * 250, "rater": rater}))
    print(rater, flush=True)
"""


def test_a_writer_killed_at_any_moment_leaves_each_import_whole_or_absent(study):
    acknowledged, moments = set(), random.Random(0)
    for round_ in range(4):
        writers = [
            subprocess.Popen([sys.executable, "-c", WRITER, f"{round_}{name}"], stdout=subprocess.PIPE, text=True)
            for name in "ab"[: 1 + round_ % 2]
        ]
        acknowledged.add(writers[0].stdout.readline().strip())
        for writer in writers:
            time.sleep(moments.uniform(0, 0.4))
            writer.kill()
            acknowledged.update(writer.communicate()[0].split())
        held = dict(stored(study, "select rater, count(*) from votes group by 1"))
        assert acknowledged <= set(held) and set(held.values()) == {500}
        assert study.imports().table.height == len(held)
    study.load(votes_of(("X", "Y", "a", 1)))
    assert len(list(study.folder.glob("generations/warehouse_*"))) == 2


def test_simultaneous_imports_all_land(study, tmp_path):
    for number in range(4):
        votes_of(("X", "Y", "a", 10), rater=number).write_csv(tmp_path / f"{number}.csv")
    imports = [subprocess.Popen([VOICERANK, "import", tmp_path / f"{number}.csv"]) for number in range(4)]
    assert [process.wait() for process in imports] == [0] * 4
    assert study.counts().table["votes", "raters"].row(0) == (40, 4)


@pytest.mark.parametrize("room", [-100_000, 20_000])
def test_a_full_disk_changes_nothing(study, tmp_path, room):
    resource = pytest.importorskip("resource")
    study.load(votes_of(("X", "Y", "a", 10)))
    noise = random.Random(0)
    votes_of(("X", "Y", "b", 40_000), text=[noise.randbytes(40).hex() for _ in range(40_000)]).write_csv(
        tmp_path / "big.csv"
    )
    limit = (study.folder / "generations" / study.version).stat().st_size + room
    done = subprocess.run(
        [VOICERANK, "import", tmp_path / "big.csv"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "free space" in done.stderr and "Traceback" not in done.stderr
    assert study.counts().table["votes"].item() == 10
    assert study.load(tmp_path / "big.csv").added == 40_000


@pytest.mark.parametrize(("command", "written"), [("report", "report.html"), ("simulate", "simulated/votes.csv")])
def test_a_full_disk_leaves_the_earlier_file(study, tmp_path, command, written):
    resource = pytest.importorskip("resource")
    study.load(votes_of(("X", "Y", "a", 10), ("X", "Y", "b", 10)))
    (earlier := tmp_path / "out" / written).parent.mkdir(parents=True)
    earlier.write_text("earlier,simulated")
    options = ["--out", earlier] if command == "report" else ["--out", earlier.parent, "--votes", "300"]
    done = subprocess.run(
        [VOICERANK, command, *options],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, 2_000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "free space" in done.stderr and "Traceback" not in done.stderr
    assert earlier.read_text() == "earlier,simulated" and list(earlier.parent.iterdir()) == [earlier]


def test_an_import_works_while_another_program_has_the_warehouse_open(study, cli, tmp_path):
    study.load(votes_of(("X", "Y", "a", 1)))
    with duckdb.connect() as other:
        other.execute(f"attach '{study.folder / 'generations' / study.version}' as held (read_only); use held")
        for number in range(2):
            votes_of(("X", "Y", "a", 1), rater=number).write_csv(tmp_path / "more.csv")
            cli("import", tmp_path / "more.csv")
        assert other.execute("select count(*) from votes").fetchall() == [(1,)]
    assert study.counts().table["votes"].item() == 3


def test_a_newer_format_is_refused(study):
    study.load(votes_of(("X", "Y", "a", 1)))
    (study.folder / "workspace.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(VoicerankError, match=r"format 99.*Upgrade"):
        voicerank.open(study.folder)


def test_the_pointer_waits_for_a_reader_that_holds_it_open(study, monkeypatch):
    """As on Windows, where an open file cannot be replaced."""
    study.load(votes_of(("X", "Y", "a", 1)))
    replace, refusals = Path.replace, [PermissionError(13, "Access is denied")] * 3

    def held_open(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", held_open)
    monkeypatch.setattr(disk, "_SECONDS_TO_LET_GO", 0)
    with pytest.raises(VoicerankError, match=r"Access is denied\. Nothing was changed"):
        study.load(votes_of(("X", "Y", "b", 1)))
    assert len(list(study.folder.glob("generations/*"))) == 1
    monkeypatch.setattr(disk, "_SECONDS_TO_LET_GO", 10)
    study.load(votes_of(("X", "Y", "b", 1)))
    assert not refusals and study.counts().table["votes"].item() == 2


def size_of(study):
    return sum(path.stat().st_size for path in study.folder.rglob("*"))


def test_many_small_imports_take_little_more_room_than_one(study, tmp_path):
    days = [votes_of(("X", "Y", "a", 200), ("Y", "Z", "b", 100), rater=f"r{day}") for day in range(6)]
    (at_once := voicerank.open(tmp_path / "at-once")).load(pl.concat(days))
    for day in days:
        study.load(day)
        assert size_of(study) <= 4 * size_of(at_once)
    assert stored(study, "from votes select system_a, rater") == stored(at_once, "from votes select system_a, rater")


def test_a_bloated_workspace_shrinks_at_its_next_write(study, monkeypatch):
    study.load(votes_of(("X", "Y", "a", 10)))
    small = size_of(study)
    with monkeypatch.context() as unpacked:
        unpacked.setattr(packing, "is_wasteful", lambda connection: False)
        for day in range(5):
            study.load(votes_of(("X", "Y", "b", 10), rater=day))
    assert size_of(study) > 4 * small
    study.alias("Y", "X")
    assert size_of(study) < 3 * small


def test_an_undone_import_leaves_no_trace_in_any_file(study):
    def traces():
        return sum(path.read_bytes().count(b"@example.org") for path in study.folder.rglob("*") if path.is_file())

    study.load(votes_of(("X", "Y", "a", 10)))
    study.load(votes_of(("X", "Y", "b", 10), rater="ann@example.org", comment="bob@example.org"))
    cast(study, "1", rater="cyd@example.org")
    study.load(votes_of(("X", "Y", "tie", 5_000)))
    study.undo(2)
    assert traces()
    study.undo(3)
    assert not traces() and study.counts().table["votes"].item() == 5_010


def test_a_backup_opens_as_the_workspace_did(study, tmp_path):
    study.load(votes_of(("X", "Y", "a", 3), ("X", "Y", "b", 1)))
    study.save_query("mine", "from votes")
    (study.folder / "arena-clips").mkdir()
    (study.folder / "arena-clips" / "spoken.flac").write_bytes(b"audio")
    study.backup(tmp_path / "backup")
    assert (tmp_path / "backup" / "arena-clips" / "spoken.flac").read_bytes() == b"audio"
    before = study.leaderboard().table
    shutil.rmtree(study.folder)
    restored = voicerank.open(tmp_path / "backup")
    assert restored.leaderboard().table.equals(before) and restored.saved_queries() == {"mine": "from votes"}


def test_exports_stand_alone_and_overwrite_nothing(small_demo, study, tmp_path):
    votes = small_demo.counts().table["votes"].item()
    for name in ("study.duckdb", "votes.parquet", "folder"):
        small_demo.export(tmp_path / name)
    with duckdb.connect(tmp_path / "study.duckdb", read_only=True) as exported:
        assert exported.execute("select count(*), bool_and(simulated) from votes").fetchall() == [(votes, True)]
        assert exported.execute(
            "select tags['storage_version'] from duckdb_databases() where path is not null"
        ).fetchall() == [("v1.0.0+",)]
    assert pl.read_parquet(tmp_path / "folder" / "votes.parquet").height == votes
    with pytest.raises(VoicerankError, match="exists already"):
        small_demo.export(tmp_path / "study.duckdb")
    study.load(tmp_path / "votes.parquet")
    assert study.leaderboard().table["rating"].to_list() == pytest.approx(
        small_demo.leaderboard().table["rating"].to_list()
    )
