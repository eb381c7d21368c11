"""One test's listeners and trials in the workspace's journal. What is written is on disk when `writing` ends."""

import hashlib
import json
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from voicerank.errors import VoicerankError
from voicerank.warehouse.listening.group_commit import GroupCommit
from voicerank.warehouse.listening.trials import Item, Listener, Role, State, Trial, item_from_json
from voicerank.warehouse.storage import journal

DAY = 86_400


class Ledger:
    """Every other method is called inside `writing`."""

    def __init__(self, folder: Path, test: str, task: str, source: str) -> None:
        """`source` names the import that the answers go into."""
        self._folder, self._test, self._task, self._source = folder, test, task, source
        with journal.explaining_failure(self._folder):
            self._connection = journal.connect(self._folder)
        self._commits = GroupCommit(self._connection)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One thread and one process at a time, so that what was read still holds when it is acted on."""
        with journal.explaining_failure(self._folder), self._commits.transaction():
            yield

    def close(self) -> None:
        self._commits.close()

    def join(self, identity: str, rater: str | None, now: float) -> str:
        person = _hash(self._test, identity)
        id_ = _hash(person, self._task)
        self._connection.execute(
            "insert or ignore into listeners (id, test, rater, joined_at) values (?, ?, ?, ?)",
            [id_, self._test, rater or f"listener-{person[:10]}", now],
        )
        return id_

    def listener(self, id_: str) -> Listener:
        found = "select rater, consented_at, languages, finished_at from listeners where id = ? and test = ?"
        for rater, consented_at, languages, finished_at in self._connection.execute(found, [id_, self._test]):
            own = "select id, role, item, shown_at, state, answer, entry from trials where listener = ? order by number"
            rows = self._connection.execute(own, [id_]).fetchall()
            trials = tuple(Trial(row[0], row[1], item_from_json(row[2]), *row[3:]) for row in rows)
            spoken = None if languages is None else tuple(json.loads(languages))
            return Listener(id_, rater, consented_at is not None, spoken, finished_at is not None, trials)
        raise VoicerankError("This listener has not joined the test. Open its link again.")

    def consent(self, listener: str, now: float) -> None:
        consented = "update listeners set consented_at = ? where id = ? and consented_at is null"
        self._connection.execute(consented, [now, listener])

    def set_languages(self, listener: str, languages: list[str]) -> None:
        self._connection.execute("update listeners set languages = ? where id = ?", [json.dumps(languages), listener])

    def finish(self, listener: str, now: float) -> None:
        self._connection.execute("update listeners set finished_at = ? where id = ?", [now, listener])

    def open_trial(self, listener: Listener, role: Role, item: Item, now: float) -> Trial:
        trial = Trial(secrets.token_hex(12), role, item, now, State.OPEN, None, None)
        self._connection.execute(
            "insert into trials (id, listener, number, role, item, shown_at, state) values (?, ?, ?, ?, ?, ?, ?)",
            [trial.id, listener.id, len(listener.trials), role, item.as_json(), now, trial.state],
        )
        return trial

    def lock_answer(self, trial: str, answer: str, state: State, entry: int | None) -> None:
        locked = "update trials set answer = ?, state = ?, entry = ? where id = ?"
        self._connection.execute(locked, [answer, state, entry, trial])

    def close_trial(self, trial: str) -> None:
        """One that has no answer is void."""
        closed = "update trials set state = case when answer is null then ? else ? end where id = ?"
        self._connection.execute(closed, [State.VOID, State.DONE, trial])

    def item(self, trial: str) -> Item | None:
        found = "select item from trials join listeners on listeners.id = listener where trials.id = ? and test = ?"
        return next((item_from_json(item) for (item,) in self._connection.execute(found, [trial, self._test])), None)

    def answered_items(self) -> Iterator[Item]:
        found = """select item from trials join listeners on listeners.id = listener
            where test = ? and role = ? and answer is not null"""
        return (item_from_json(item) for (item,) in self._connection.execute(found, [self._test, Role.TEST]))

    def append(self, kind: str, cells: Mapping[str, object]) -> int:
        return journal.append(self._connection, self._source, kind, cells)

    def amend(self, entry: int, cells: Mapping[str, str]) -> None:
        journal.amend(self._connection, entry, cells)

    def invite(self, rater: str) -> str:
        """The token of a rater's link. A name always gets the same one."""
        [(token,)] = self._connection.execute(
            """insert into invitations values (?, ?, ?)
            on conflict (test, rater) do update set token = token returning token""",
            [secrets.token_hex(12), self._test, rater],
        ).fetchall()
        return str(token)

    def invited(self, token: str) -> str | None:
        found = "select rater from invitations where token = ? and test = ?"
        return next((rater for (rater,) in self._connection.execute(found, [token, self._test])), None)

    def requests_since(self, moment: float, listener: str | None = None) -> int:
        counted = "select count(*) from requests where test = ? and made_at > ? and listener = coalesce(?, listener)"
        return int(self._connection.execute(counted, [self._test, moment, listener]).fetchone()[0])

    def add_request(self, listener: str, now: float) -> None:
        self._connection.execute("delete from requests where test = ? and made_at < ?", [self._test, now - DAY])
        self._connection.execute("insert into requests values (?, ?, ?)", [self._test, listener, now])


def _hash(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
