"""The views that people read, and what each of them and of their columns means."""

import hashlib
import re

from duckdb import DuckDBPyConnection

from voicerank import sql
from voicerank.sql import identifier
from voicerank.warehouse.catalog import Catalog
from voicerank.warehouse.kinds import KINDS

_ADDED = re.compile(r"/\* added columns of (\w+) \*/")
_KIND_READ = re.compile(rf"from store\.({'|'.join(KINDS)})\b")
_VIEW_NAME = re.compile(r"create or replace view (\w+)")
_OTHER_COLUMNS = {
    "import_id": "The import that first brought the row; see imports.",
    "reason": "Why the row does not count.",
    "simulated": "Present when the study holds simulated data.",
    "system": "The system.",
    "opponent": "The system that it met.",
    "result": "win, loss or tie.",
    "side": "The side that the system was on: a or b.",
    "votes": "wins + losses + ties.",
    "wins": "Votes for the system.",
    "losses": "Votes for its opponents.",
    "ties": "Votes of both_good, both_bad or tie.",
    "win_rate": "(wins + ties / 2) / votes, against the opponents that it met.",
    "imported_at": "When, in UTC.",
    "source": "The file, sheet or frame.",
    "kind": "The kind of data.",
    "rows_read": "added + already_there + excluded + rejected.",
    "added": "New rows that count.",
    "already_there": "Rows that the workspace held already.",
    "excluded": "New rows that are stored but do not count.",
    "rejected": "Rows that could not be read; see rejects.",
    "undone_at": "When the import was taken back, if it was.",
    "line": "The line, row or record of the file.",
    "column_name": "The column with the problem.",
    "problem": "What was wrong.",
    "cells": "The whole row as JSON.",
    "note": "Why the rater was excluded.",
    "excluded_at": "When, in UTC.",
    "restored_at": "When the exclusion was taken back, if it was.",
}
_IN_ONE_VIEW = {("results", "score"): "1 for a win, 0.5 for a tie and 0 for a loss.", ("rejects", "value"): "Its cell."}


def publish_views(connection: DuckDBPyConnection, catalog: Catalog) -> None:
    """Create the views with the study's own columns, unless they would come out as they are."""

    def added_columns(marker: re.Match[str]) -> str:
        label = ", true as simulated" if catalog.simulated else ""
        return "".join(f", {identifier(name)}" for name in catalog.added(marker[1])) + label

    files = sql.folder("views").values()
    statements = [_named_view(catalog, name) for name, kind in KINDS.items() if not kind.describes]
    statements += [_ADDED.sub(added_columns, text) for text in files]
    digest = hashlib.sha256("".join(statements).encode()).hexdigest()
    if connection.execute("from store.views_digest").fetchall() != [(digest,)]:
        connection.execute(";".join(statements))
        connection.execute("update store.views_digest set digest = ?", [digest])


def descriptions(catalog: Catalog, columns: dict[str, list[str]]) -> dict[str, tuple[str, dict[str, str]]]:
    """For each view in `columns`, in the order of their files: what a row is, and what each column means."""
    described = {}
    for text in sql.folder("views").values():
        for view in _VIEW_NAME.findall(text):
            fields = catalog.columns(found[1] if (found := _ADDED.search(text) or _KIND_READ.search(text)) else "votes")
            about = {name: column.field.about for name, column in fields.items()}
            about = _OTHER_COLUMNS | about | {name: said for (of, name), said in _IN_ONE_VIEW.items() if of == view}
            described[view] = (sql.comment(text), {name: about.get(name, "") for name in columns[view]})
    return described


def _named_view(catalog: Catalog, kind: str) -> str:
    columns = catalog.columns(kind)
    named = ", ".join(f"{column.sql} as {identifier(name)}" for name, column in columns.items())
    source = catalog.source(kind, columns)
    return f"create or replace view store.named_{kind} as select {named}, t.import_id, t.reason from {source}"
