"""The refusal of rows that cannot be read, with the options that their values suggest."""

from collections.abc import Iterator

import polars as pl

from voicerank.warehouse.importing import outcomes
from voicerank.warehouse.importing.interpret import Interpreted
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.importing.shapes import signs
from voicerank.warehouse.kinds import scales
from voicerank.warehouse.kinds.fields import LINE
from voicerank.warehouse.refusals import Blank, Refusal, Remedy

MOST_LABELS = 30
_CODES = (
    {"0": "a", "1": "b", "0.5": "tie"},
    {"1": "a", "2": "b", "0": "tie"},
    {"1": "a", "2": "b", "3": "tie"},
    {"0": "a", "1": "b", "2": "tie"},
    {"1": "a", "2": "tie", "3": "b"},
    {"-1": "a", "1": "b", "0": "tie"},
    {"true": "a", "false": "b"},
    {"yes": "a", "no": "b"},
)
"""The codes that tools give to sides. Each may also run the other way."""
_OTHER_SIDE = {"a": "b", "b": "a"}


def refusal_of(layout: Layout, batch: Interpreted) -> Refusal:
    first, others = batch.bad_lines.row(0, named=True), batch.bad_lines.height - 1
    place = layout.table.place(first[LINE], first["column_name"], first["value"])
    more = f" At least {others:,} more {'row has' if others == 1 else 'rows have'} a problem." if others else ""
    alike = batch.problems.filter(field=first["field"])
    remedies = list(_remedies(layout, batch, first["field"], first["problem"], alike["value"]))
    skip = Remedy("those rows are slips, which are then kept for review", {"skip_invalid": True})
    share = batch.bad_lines.height / batch.text[LINE].n_unique()
    # Skipping many rows would hide a misreading, and bend the board.
    remedies = [skip, *remedies] if share <= 0.02 else [*remedies, skip] if share <= 0.25 or not remedies else remedies
    return Refusal(f"{place}: {first['problem']}.{more}", *remedies)


def _remedies(layout: Layout, batch: Interpreted, name: str, problem: str, values: pl.Series) -> Iterator[Remedy]:
    if name not in layout.fields:
        return
    labels = values.filter(values != "").unique(maintain_order=True)
    if problem == scales.OUTSIDE:
        scores = pl.concat([signs.numbers_in(values), batch.rows["score"].drop_nulls()]).to_list()
        yield Remedy(f"its scale is {(scale := scales.scale_for(min(scores), max(scores)))}", {"scale": scale})
    elif problem.startswith(outcomes.CONTESTED):
        yield Remedy("the answers are systems' names", {"value": dict.fromkeys(labels, outcomes.BY_NAME)})
        yield Remedy("they are sides", {"value": dict(zip(labels, outcomes.word_meanings(labels), strict=True))})
    elif name == "currency":
        yield Remedy("you know the rate", {"currency_rate": dict.fromkeys(labels, Blank("DOLLARS"))})
    elif name == "price_unit" and name not in layout.columns:
        yield Remedy("all prices have one unit", {"set": {"price_unit": Blank("UNIT")}})
    elif name == "listener":
        yield Remedy("people gave these scores", {"kind": "ratings"})
        yield Remedy("that column names no listener", {"map": {"listener": ""}})
    elif layout.fields[name].type == "outcome" and (coded := list(_coded_sides(layout, name, labels))):
        yield from coded
    elif (name == layout.form.answer or layout.fields[name].type == "outcome") and 0 < len(labels) <= MOST_LABELS:
        meanings = "yes, no, unclear" if name == "verdict" else "a, b, tie, both_good, both_bad"
        meanings = f"a {name}" if layout.fields[name].type == "number" else meanings
        yield Remedy(f"each means {meanings} or blank", {"value": dict.fromkeys(labels, Blank("MEANING"))})
    elif name in layout.columns and name not in (*layout.form.needs, *layout.stated, "count"):
        yield Remedy(f'"{layout.origin(name)}" is not the {name.replace("_", " ")}', {"map": {name: ""}})


def _coded_sides(layout: Layout, name: str, labels: pl.Series) -> Iterator[Remedy]:
    """Both directions, since only the user knows which is right. What each gives tells them apart."""
    keys, column = outcomes.label_keys(labels).to_list(), layout.columns.get(name, "")
    for codes in [codes for codes in _CODES if set(keys) <= codes.keys()][: 2 if len(keys) > 2 else 1]:
        readings = [codes, {code: _OTHER_SIDE.get(side, side) for code, side in codes.items()}]
        # Under a header such as is_a_selected, 1 says yes to A.
        is_about_a = "0" in codes and "2" not in codes and {"a", "left", "first"}.intersection(column.split("_"))
        for reading in readings[::-1] if is_about_a else readings:
            meant = {label: reading[key] for label, key in sorted(zip(labels, keys, strict=True))}
            said = [f"{label} means {'a tie' if side == 'tie' else side.upper()}" for label, side in meant.items()]
            yield Remedy(", ".join(said), {"value": meant})
    if name == "outcome":
        yield from graded(column, labels)


def graded(column: str, cells: pl.Series) -> Iterator[Remedy]:
    """For numbers with more steps than two sides and a tie."""
    steps = signs.numbers_in(cells).unique().sort().to_list()
    if len(steps) < 3 or (len(steps) == 3 and max(map(abs, steps)) <= 3 and -2 not in steps and -3 not in steps):
        return
    grades: dict[str, object] = {"map": {"grade": column}}
    if steps[0] >= 1 and steps[-1] <= 7 and all(step % 1 == 0 for step in steps):
        middle = 3 if steps[-1] <= 5 else 4
        grades["value"] = {f"{step:g}": f"{step - middle:g}" for step in steps}
    elif not -3 <= steps[0] < 0 < 4 - steps[-1]:
        return
    for side in "ba":
        yield Remedy(f"the answers are grades, and the higher ones favour {side.upper()}", grades | {"positive": side})
