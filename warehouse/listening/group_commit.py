"""Many threads' transactions on one SQLite connection, sharing the wait for the disk.

A commit takes milliseconds, and a hundred listeners who each waited for their own would queue for seconds.
So each thread works in a savepoint, the last in the queue commits for all, and none returns before that.
"""

import sqlite3
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress

_LARGEST_GROUP = 32


class GroupCommit:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self._turn = connection, threading.Lock()
        self._queue: deque[None] = deque()
        self._group: list[Future[None]] = []

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """An error in the block takes back that block alone. An error of the database fails its whole group."""
        committed: Future[None] = Future()
        self._queue.append(None)
        with self._turn:
            self._queue.pop()
            self._group.append(committed)
            try:
                if len(self._group) == 1:
                    self._connection.execute("begin immediate")
                self._connection.execute("savepoint own")
                try:
                    yield
                except sqlite3.Error:
                    raise
                except BaseException:
                    self._connection.execute("rollback to own")
                    raise
            except sqlite3.Error as error:
                self._fail(error)
            finally:
                if self._group and (not self._queue or len(self._group) >= _LARGEST_GROUP):
                    self._commit()
        committed.result()

    def close(self) -> None:
        with self._turn:
            self._commit()
            self._connection.close()

    def _commit(self) -> None:
        try:
            self._connection.commit()
        except sqlite3.Error as error:
            self._fail(error)
        while self._group:
            self._group.pop().set_result(None)

    def _fail(self, error: sqlite3.Error) -> None:
        with suppress(sqlite3.Error):
            self._connection.rollback()
        while self._group:
            self._group.pop().set_exception(error)
