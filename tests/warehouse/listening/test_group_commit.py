import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from voicerank.warehouse.listening.group_commit import GroupCommit


@pytest.mark.parametrize("failure", ["select mistake()", None])
def test_exactly_the_blocks_that_returned_are_stored_and_by_then(tmp_path, failure):
    connection = sqlite3.connect(tmp_path / "db", check_same_thread=False)
    connection.executescript("pragma journal_mode = wal; create table t (x)")
    commits, statements = GroupCommit(connection), []
    connection.set_trace_callback(statements.append)

    def stored():
        with closing(sqlite3.connect(tmp_path / "db")) as reader:
            return {x for (x,) in reader.execute("select x from t")}

    def write(x):
        try:
            with commits.transaction():
                connection.execute("insert into t values (?)", [x])
                time.sleep(0.001)
                if x % 50 == 7:
                    connection.execute(failure) if failure else int("a listener's mistake")
        except (ValueError, sqlite3.Error):
            return None
        assert x in stored()
        return x

    with ThreadPoolExecutor(10) as pool:
        returned = set(pool.map(write, range(200))) - {None}
    commits.close()
    assert stored() == returned
    assert 150 < len(returned) <= 196 if failure else len(returned) == 196
    assert statements.count("COMMIT") < 150
