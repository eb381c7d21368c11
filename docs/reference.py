"""Writes the reference pages from the code. Run: uv run python docs/reference.py"""

import inspect
import re
import tempfile
from pathlib import Path

import typer

import voicerank
from voicerank.cli.main import app
from voicerank.warehouse.kinds import KINDS

NOTICE = "<!-- Written by docs/reference.py from the code. -->"
SHARED_OPTIONS = ("where", "since", "until", "format", "workspace")


def table(titles, rows):
    lines = [titles, ["---"] * len(titles), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |" for line in lines)


def option_row(parameter):
    is_option = parameter.opts[0].startswith("-")
    name = " / ".join([*parameter.opts, *parameter.secondary_opts]) if is_option else parameter.name.upper()
    default = parameter.default
    said = "" if default in (None, "") or isinstance(default, bool) or parameter.required else f" Default: {default}."
    return f"`{' '.join(filter(None, [name, is_option and parameter.metavar]))}`", (parameter.help or "") + said


def cli():
    commands = typer.main.get_command(app).commands
    shared = [option_row(p) for p in commands["leaderboard"].params if p.name in SHARED_OPTIONS]
    yield "# Command line"
    yield (
        "Tables go to standard output, and notes and progress to standard error. A mistake exits non-zero with its "
        "cause. An unknown field or value is an error, and `(none)` selects rows in which a field is empty. "
        "`--format` is `table`, `csv` or `json`. Each command lists which of these shared options it takes:"
    )
    yield table(["Option", "Meaning"], shared)
    for name, command in commands.items():
        takes = ", ".join(f"`--{p.name}`" for p in command.params if p.name in SHARED_OPTIONS)
        own = [option_row(p) for p in command.params if p.name not in SHARED_OPTIONS]
        yield f"## {name}"
        yield inspect.cleandoc(command.help) + (f" Takes {takes}." if takes else "")
        if own:
            yield table(["Option", "Meaning"], own)


def python():
    yield "# Python"
    yield (
        "`voicerank.open(folder)` gives a `Study`, and `voicerank.demo()` the simulated one. A user's mistake raises "
        "`voicerank.VoicerankError`, and a question with no data behind it its subclass `NoData`.\n\n"
        "`**filters` are `where` (a field to a value or a list of values), `since` and `until`. "
        "`by` is a field or a list of fields. A question returns an answer with:"
    )
    yield table(
        ["Attribute", "What it is"],
        [
            ("`table`", "A polars frame with the command's columns"),
            ("`headline`, `notes`, `caption`", "The answer in a sentence, what qualifies it, and the data behind it"),
            ("`chart()`", "An Altair chart, where there is one"),
            ("`export(format)`", "The table as `csv`, `json` or `parquet` bytes"),
            ("`sql`", "A query for the rows behind it"),
        ],
    )
    for name, member in inspect.getmembers(voicerank.Study):
        if not name.startswith("_"):
            yield f"## {name}"
            if callable(member):
                parameters = list(inspect.signature(member).parameters.values())[1:]
                plain = inspect.Signature([p.replace(annotation=inspect.Parameter.empty) for p in parameters])
                yield f"`study.{name}{re.sub(r'<[^>]*>', '...', str(plain))}`"
            yield inspect.getdoc(member) or f"UNDOCUMENTED: {name}"


def fields():
    yield "# Fields"
    yield "What each kind of data may hold. Headers are matched whatever their case, spaces and punctuation."
    seen = set()
    for kind in KINDS.values():
        listed = dict.fromkeys([*kind.fields, *(field for form in kind.forms for field in form.helpers)])
        rows = [(f"`{f.name}`", f.about, ", ".join(f.spellings.split())) for f in listed if f not in seen]
        again = ", ".join(f"`{field.name}`" for field in listed if field in seen)
        seen.update(listed)
        yield f"## {kind.name}"
        if rows:
            yield table(["Field", "Meaning", "Other headers"], rows)
        if again:
            yield f"As above: {again}."


def views():
    with tempfile.TemporaryDirectory() as folder:
        schema = voicerank.open(folder).schema().table
    yield "# Views"
    yield "The views that [SQL](sql.md) reads. Each also has the columns that your imports brought."
    seen = set()
    for view in schema.partition_by("view"):
        rows = [(f"`{column}`", *rest) for column, *rest in view["column", "type", "about"].rows()]
        yield f"## {view['view'][0]}"
        yield view["about_view"][0].replace("<", "&lt;")
        if new := [row for row in rows if row not in seen]:
            yield table(["Column", "Type", "Meaning"], new)
        if again := [row[0] for row in rows if row in seen]:
            yield f"As above: {', '.join(again)}."
        seen.update(rows)


def pages():
    return {f"{page.__name__}.md": "\n\n".join([NOTICE, *page()]) + "\n" for page in (cli, python, fields, views)}


if __name__ == "__main__":
    for name, text in pages().items():
        (Path(__file__).parent / name).write_text(text, encoding="utf-8")
