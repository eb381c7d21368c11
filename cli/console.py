"""Commands that query the warehouse, copy it and repair it."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from voicerank import defaults
from voicerank.cli.commands import command
from voicerank.cli.output import note
from voicerank.cli.types import Answer, Study
from voicerank.errors import VoicerankError, require_choice


@command()
def sql(
    study: Study,
    query: Annotated[
        str | None, Argument(metavar="QUERY", help="The SQL, or - to read it from standard input.")
    ] = None,
    saved: Annotated[str | None, Option(metavar="NAME", help="Run a saved query instead.")] = None,
    save: Annotated[str | None, Option(metavar="NAME", help="Save the query, once it has run.")] = None,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", help="Stop the query after this long.")
    ] = defaults.SQL_SECONDS,
    memory_limit: Annotated[
        float, Option(metavar="GB", help="Stop the query at this much memory.")
    ] = defaults.SQL_GIGABYTES,
) -> Answer:
    """Run read-only SQL and print every row. `leaderboard --query` ranks the rows instead."""
    if saved is not None and query is None:
        require_choice("saved query", saved, study.saved_queries())
        query = study.saved_queries()[saved]
    elif saved is not None or query is None:
        raise VoicerankError('Give a query, such as "from votes limit 5", or --saved NAME, but not both.')
    text = sys.stdin.read() if query == "-" else query
    result = study.sql(text, time_limit=time_limit, memory_limit=memory_limit)
    if save is not None:
        study.save_query(save, text)
    return result


@command()
def schema(study: Study) -> Answer:
    """List each column of each view, with its meaning."""
    answer = study.schema()
    return replace(answer, table=answer.table.drop("about_view"))


@command()
def export(
    study: Study,
    out: Annotated[Path, Option(help="FILE.duckdb, FILE.parquet (the votes alone), or a folder for Parquet.")],
) -> None:
    """Write the views as plain tables for other tools."""
    note(f"Wrote {', '.join(study.export(out))} to {out}.{' The data is simulated.' if study.simulated else ''}")


@command()
def backup(study: Study, out: Annotated[Path, Option(metavar="DIR", help="A new folder.")]) -> None:
    """Copy the whole workspace, safely while it is in use, and check the copy."""
    study.backup(out)
    note(f"Copied the workspace to {out}. It opens with --workspace {out}.")


@command()
def repair(study: Study) -> Answer:
    """Check every file. If one is damaged, return to the newest good state and say what is missing."""
    return study.repair()
