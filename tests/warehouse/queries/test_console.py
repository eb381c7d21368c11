"""The console answers any query and can do nothing else."""

import csv
import io
import json
import select
import socket

import pytest
from support import stored, votes_of

import voicerank
from voicerank import VoicerankError

STARTERS = voicerank.Study().starter_queries()


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    study = voicerank.open(tmp_path_factory.mktemp("console"))
    study.load(votes_of(("=1+1", "Y", "a", 30), ("=1+1", "Y", "b", 10), **{"@note": "-2+3", "gain": "-2.5"}))
    return study


@pytest.mark.parametrize("query", STARTERS.values(), ids=STARTERS)
def test_every_starter_query_returns_rows(small_demo, query):
    assert small_demo.sql(query, max_rows=100).table.height > 0


def test_every_column_of_every_view_is_explained(small_demo):
    schema = small_demo.schema().table
    assert {"votes", "excluded_votes", "ratings", "systems", "sentences", "raters"} <= set(schema["view"])
    assert schema.filter(about="")["view", "column"].rows() == []


@pytest.mark.parametrize(
    "query",
    [
        "delete from store.votes",
        "with gone as (delete from store.votes returning *) from gone",
        "drop view votes; select 1",
        "set memory_limit = '100GB'; select 1",
        "from read_text('{secret}')",
        "from glob('{folder}/*')",
        "from read_blob('{warehouse}')",
        "copy votes to '{folder}/out.csv'; select 1",
        "copy votes to '{warehouse}' (format csv); select 1",
        "explain analyze copy votes to '{warehouse}.wal' (format csv)",
        "attach '{folder}/other.duckdb'; select 1",
    ],
)
def test_it_cannot_write_read_files_or_change_settings(tiny, tmp_path, query):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    warehouse = tiny.folder / "generations" / tiny.version
    before = warehouse.read_bytes(), sorted(warehouse.parent.iterdir())
    with pytest.raises(VoicerankError):
        tiny.sql(query.format(secret=secret, folder=tmp_path, warehouse=warehouse))
    assert (warehouse.read_bytes(), sorted(warehouse.parent.iterdir())) == before
    assert list(tmp_path.iterdir()) == [secret]


def test_it_does_not_connect_even_to_this_machine(tiny):
    with socket.create_server(("127.0.0.1", 0)) as server:
        with pytest.raises(VoicerankError):
            tiny.sql(f"from read_csv('http://127.0.0.1:{server.getsockname()[1]}/votes.csv')")
        assert select.select([server], [], [], 0)[0] == []


def test_a_runaway_query_ends_at_its_limit(tiny):
    with pytest.raises(VoicerankError, match="time limit of 1 seconds"):
        tiny.sql("select sum(hash(a.range + b.range)) from range(10000000) a, range(10000000) b", time_limit=1)
    for query in ("select len(list(range)) from range(2000000000)", "select repeat('x', 1000) from range(100000000)"):
        with pytest.raises(VoicerankError, match=r"memory limit of 0\.2 GB"):
            tiny.sql(query, memory_limit=0.2)


def test_an_error_points_at_the_mistake(tiny):
    with pytest.raises(VoicerankError, match=r"(?s)system_a.*LINE 1: select sistem_a from votes\s+\^"):
        tiny.sql("select sistem_a from votes", max_rows=5)


def test_a_row_cap_is_visible(tiny):
    capped, whole = tiny.sql("from range(100000000000)", max_rows=39), tiny.sql("from votes", max_rows=40)
    assert (capped.table.height, capped.truncated, whole.table.height, whole.truncated) == (39, True, 40, False)


def test_any_type_can_be_exported(tiny):
    result = tiny.sql("select sum(2) n, 1.5 n, interval 1 day, [1], {'a': 1}, 'x'::blob, now(), 'nan'::double, null")
    [row] = json.loads(result.export("json"))
    assert (row["n"], row["n_2"]) == (2, 1.5)
    assert len(result.export("csv").splitlines()) == 2


def test_text_stays_text_in_a_spreadsheet(tiny):
    exported = tiny.sql('select system_a, note as "=x", gain, -1 from votes limit 1').export("csv")
    assert list(csv.reader(io.StringIO(exported.decode()))) == [
        ["system_a", "'=x", "gain", "-1"],
        ["'=1+1", "'-2+3", "-2.5", "-1"],
    ]


def test_any_query_that_returns_votes_can_be_ranked(tiny):
    tallied = tiny.leaderboard(query="select system_a, system_b, outcome, count(*) as count from votes group by all")
    assert tallied.table["rating"].to_list() == pytest.approx(tiny.leaderboard().table["rating"].to_list())
    with pytest.raises(VoicerankError, match="needs system_a, system_b and outcome"):
        tiny.leaderboard(query="from results_by_language select language")


def test_saved_queries(study):
    study.save_query("wins", "from votes")
    with pytest.raises(VoicerankError, match="Another query"):
        study.save_query("wins", "from raters")
    assert voicerank.open(study.folder).saved_queries() == {"wins": "from votes"}
    study.delete_query("wins")
    assert study.saved_queries() == {}


def test_an_empty_workspace_has_empty_views(study):
    assert study.sql("select count(*) from votes").table.item() == 0 == len(stored(study, "from votes"))
