"""Commands that bring data in and take it back."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from voicerank import defaults
from voicerank.cli.commands import command, refusals_as_commands
from voicerank.cli.output import note, progress_bar
from voicerank.cli.parameters import Seed, pairs
from voicerank.cli.types import Answer, Study
from voicerank.errors import VoicerankError
from voicerank.wording import counted


@command("import")
def import_files(
    context: typer.Context,
    study: Study,
    files: Annotated[
        list[str], Argument(metavar="FILE", help="CSV, TSV, xlsx, JSON, JSON Lines, Parquet; folders, globs.")
    ],
    kind: Annotated[str | None, Option(help="The kind of data, if the columns do not show it.")] = None,
    map: Annotated[list[str] | None, Option(metavar="FIELD=COLUMN", help="Where a field is.")] = None,
    value: Annotated[list[str] | None, Option(metavar="RAW=MEANING", help="What a label means.")] = None,
    set: Annotated[list[str] | None, Option(metavar="FIELD=VALUE", help="A value for every row.")] = None,
    pattern: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=TEMPLATE", help="Take fields out of a column, as in 'file={system}_{sentence}.wav'."),
    ] = None,
    key: Annotated[
        str | None, Option(metavar="FILE", help="For a column for each question: each one's systems and sentence.")
    ] = None,
    matrix: Annotated[str | None, Option(metavar="row-wins|column-wins", help="It is a square table of wins.")] = None,
    no_header: Annotated[
        bool, Option("--no-header", help="The first row is data; the columns are column_1, column_2 ...")
    ] = False,
    query: Annotated[str | None, Option(metavar="SQL", help="Reshape it first. The file is the table `file`.")] = None,
    positive: Annotated[str | None, Option(metavar="a|b", help="The side that a positive grade favours.")] = None,
    scale: Annotated[str | None, Option(metavar="LOW-HIGH", help="The scale of ratings.")] = None,
    currency_rate: Annotated[
        list[str] | None, Option(metavar="CODE=DOLLARS", help="What one unit of a price's currency is worth.")
    ] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="If the text is not UTF-8.")] = None,
    date_order: Annotated[str | None, Option(metavar="day-first|month-first", help="For 03/04/2026.")] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="Read only this sheet of a workbook.")] = None,
    skip_invalid: Annotated[
        bool, Option("--skip-invalid", help="Load the good rows; `imports --rejects` lists the rest.")
    ] = False,
    replace: Annotated[list[int] | None, Option(metavar="ID", help="It corrects this import, which goes.")] = None,
    merge: Annotated[
        bool, Option("--merge", help="Where it is like an earlier import, add only the rows that differ.")
    ] = False,
    keep_duplicates: Annotated[
        bool, Option("--keep-duplicates", help="Count every row, also one that is already there.")
    ] = False,
) -> Answer:
    """Import votes or other data, all or nothing."""
    with progress_bar() as progress, refusals_as_commands(context):
        return study.load(
            *files,
            kind=kind,
            map=dict(pairs("--map", map)),
            value={raw: meaning for raw, _, meaning in ("=".join(p).rpartition("=") for p in pairs("--value", value))},
            set=dict(pairs("--set", set)),
            pattern=dict(pairs("--pattern", pattern)),
            key=key,
            matrix=matrix,
            no_header=no_header,
            query=query,
            positive=positive,
            scale=scale,
            currency_rate=dict(pairs("--currency-rate", currency_rate)),
            encoding=encoding,
            date_order=date_order,
            sheet=sheet,
            skip_invalid=skip_invalid,
            replace=replace or (),
            merge=merge,
            keep_duplicates=keep_duplicates,
            progress=progress,
        )


@command()
def imports(
    study: Study, rejects: Annotated[int | None, Option(metavar="ID", help="List this import's rejected rows.")] = None
) -> Answer:
    """List past imports."""
    return study.imports() if rejects is None else study.rejects(rejects)


@command()
def undo(study: Study, id: Annotated[int, Argument(metavar="ID", help="From `voicerank imports`.")]) -> None:
    """Take an import back. Rows that another import holds stay."""
    note(f"Undid import {id}: {counted(study.undo(id), 'row')} removed.")


@command()
def alias(
    study: Study,
    name: Annotated[str | None, Argument(metavar="NAME", help="The other name.")] = None,
    system: Annotated[str | None, Argument(metavar="SYSTEM", help="The system that it stands for.")] = None,
    remove: Annotated[bool, Option("--remove", help="Count NAME by itself again.")] = False,
) -> Answer:
    """Count one name for another system, or list the aliases. An alias can be taken back."""
    if name and system and not remove:
        study.alias(name, system)
    elif name and remove and not system:
        study.unalias(name)
    elif name or remove:
        raise VoicerankError("Give NAME SYSTEM to merge, NAME --remove to take that back, or nothing to list.")
    return study.aliases()


@command()
def simulate(
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write to.")],
    votes: Annotated[int, Option(help="How many votes.")] = defaults.SIMULATED_VOTES,
    systems: Annotated[int, Option(help="How many systems.")] = defaults.SIMULATED_SYSTEMS,
    seed: Seed = defaults.SEED,
) -> None:
    """Write a simulated study as importable files."""
    from voicerank.demo import files

    written = files.simulate(out, votes, systems, seed)
    note(f"Wrote simulated data: {', '.join(path.name for path in written)}. Load it with: voicerank import {out}")
