"""Stopping to ask where a guess has led to something that no listening test looks like."""

import re
from collections.abc import Sequence

import polars as pl

from voicerank.warehouse.importing.census import Census, totals_of
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.importing.shapes import folders, signs
from voicerank.warehouse.importing.shapes.machine_scores import OF_A_PROGRAM
from voicerank.warehouse.importing.table import BATCH_ROWS
from voicerank.warehouse.kinds.scales import MUSHRA_SCALE, holds_axes, scale_for, standard_scale
from voicerank.warehouse.labels import first_few, snake_case
from voicerank.warehouse.refusals import Refusal, Remedy

CONFIRMED = "that is right"
_FEWEST_CLIPS = 8
_MOST_QUESTIONS = 12
_ROWS_TO_SHOW_A_RANGE = 200
_OF_A_QUESTION = re.compile("question|criteri|task|method|measure|attribute|aspect|dimension|scale|type|categor")
_NO_SYSTEM = re.compile(r"(?i)[sup]?\d+|train|test|dev|val|valid|validation|eval|(fe)?male|seen|unseen")
"""What else people sort their clips into folders by."""
_NO_SENTENCE = (
    r"(?i)(?:^|[_ -])(ref(?:erence)?|anchor\d*|gt|ground.?truth|orig(?:inal)?|baseline|ours|proposed)(?:$|[_ -])"
)


class OddSystems(Refusal):
    """What was taken for the systems is probably something else."""

    layout: Layout


def check(censuses: Sequence[Census]) -> None:
    """The tables of one import are judged together, since each may hold one system or one listener."""
    for kind in dict.fromkeys(census.layout.kind for census in censuses):
        own = [census for census in censuses if census.layout.kind is kind]
        totals = totals_of(own)
        names = [name for name, (answers, _) in totals.items() if answers] or list(totals)
        scores = [score for census in own for score in census.scores or ()]
        for census in own:
            _check_systems(census, names)
            if kind.name == "ratings" and scores:
                _check_one_question(census.layout)
                _check_scale(census.layout, min(scores), max(scores))


def _check_systems(census: Census, names: Sequence[str]) -> None:
    layout, side = census.layout, census.layout.system_field
    if side and side not in layout.stated and names and (why := _why_no_systems(census, side, names)):
        sides: list[str] = [name for name in ("system", "system_a", "system_b") if name in layout.columns] or [side]
        error = OddSystems(
            f"In {layout.table.name}, the systems would come from {layout.origin(side)}, but they are {why}: "
            f"{first_few(names)}.",
            Remedy(CONFIRMED, {"map": {name: layout.columns[name] for name in sides}}),
        )
        error.layout = layout
        raise error


def _why_no_systems(census: Census, side: str, names: Sequence[str]) -> str | None:
    layout = census.layout
    is_a_column = layout.columns[side] in layout.table.columns
    is_called_so = is_a_column and layout.columns[side] == side
    if layout.kind.name == "measures" and len(names) == 1 and OF_A_PROGRAM.fullmatch(snake_case(names[0])):
        return "only one"
    if layout.kind.name not in ("votes", "ratings"):
        return None
    if len(names) == 1 and side == "system" and not is_called_so:
        return "only one"
    if not is_a_column and (signs.are_numbered(names) or _are_other_folders(layout, side, names)):
        return "named like sentences, speakers or parts of a corpus"
    if not is_called_so and holds_axes(pl.Series(names)) and all(name.count("_") < 2 for name in names):
        return "named like axes"
    is_each_alone = len(names) >= _FEWEST_CLIPS and (layout.heard or census.rows == len(names))
    is_each_alone = is_each_alone and not (is_called_so or layout.draft.kind)
    if side == "system" and not census.has_several_clips and (is_each_alone or signs.are_crossed(names)):
        return "one for each clip"
    return None


def _are_other_folders(layout: Layout, side: str, names: Sequence[str]) -> bool:
    """Some tests have a folder for each sentence, with a file for each system."""
    if not (layout.origin(side) or "").startswith(folders.ORIGIN):
        return False
    if any(all(map(_NO_SYSTEM.fullmatch, level)) for level in zip(*(n.split("/") for n in names), strict=False)):
        return True
    clips = pl.col(layout.columns.get("clip") or layout.columns["audio_a"])
    folder, stem = folders.parts_of(clips)
    files = layout.draft.sample.select(folder=folder, stem=stem, mark=stem.str.extract(_NO_SENTENCE)).unique()
    has_numbered_folders = all(re.search(r"\d", name) for name in names) and not files["stem"].str.contains(r"\d").any()
    has_marked_files = files.drop_nulls("mark")["folder"].n_unique() > 1 and files["mark"].has_nulls()
    return files["stem"].n_unique() > 1 and (has_numbered_folders or has_marked_files)


def _check_one_question(layout: Layout) -> None:
    """The answers to two questions must not be averaged."""
    kept = [column for name, column in layout.columns.items() if layout.fields[name].type == "kept"]
    columns = [column for column in kept if _OF_A_QUESTION.search(column)]
    if not columns or "axis" in (*layout.columns, *layout.stated) or "system" not in layout.columns:
        return
    rows = layout.draft.rewrite(next(layout.table.batches(BATCH_ROWS))[0])
    rows = rows.with_columns(signs.as_numbers(rows[layout.columns["score"]]).alias("#score"))
    system, trial = layout.columns["system"], {layout.columns.get(name or "") for name in ("rater", layout.heard)}
    for column in columns:
        parts = rows.group_by(column).agg(pl.max("#score"), pl.len(), pl.n_unique(system).alias("#systems"))
        is_asked_of_all = 1 < parts.height <= _MOST_QUESTIONS and 2 * min(parts["#systems"]) > rows[system].n_unique()
        has_two_scales = min(parts["len"]) >= _ROWS_TO_SHOW_A_RANGE and parts["#score"].n_unique() > 1
        has_two_scales &= parts["#score"].fill_null(0).le(10).any()
        known = [system, *filter(None, trial)]
        is_repeated = (
            None not in trial
            and 2 * rows.select(*{*known, column}).n_unique() > 3 * rows.select(*set(known)).n_unique()
        )
        if is_asked_of_all and (is_repeated or has_two_scales):
            header = layout.draft.header(column)
            raise Refusal(
                f'In {layout.table.name}, the column "{header}" seems to tell {parts.height} questions apart.',
                Remedy(f'each "{header}" is another question', {"map": {"axis": column}}),
                Remedy("they all ask the same", {"map": {"axis": ""}}),
            )


def _check_scale(layout: Layout, low: float, high: float) -> None:
    """A tool's 0 to 100 is only its default, and is doubted up to 10. A file's own is doubted up to 7."""
    column = layout.columns.get("scale")
    written = layout.draft.sample.select(standard_scale(pl.col(column))).to_series() if column else None
    is_wide = layout.constants.get("scale") == MUSHRA_SCALE if written is None else (written == MUSHRA_SCALE).all()
    if is_wide and "scale" not in layout.stated and high <= (7 if column else 10):
        without_column = {"map": {"scale": ""}} if column else {}
        likely = scale_for(0 if layout.draft.counts_from_zero else low, high)
        raise Refusal(
            f"{layout.table.name} would be read on a scale of {MUSHRA_SCALE}, but its scores run only from "
            f"{low:g} to {high:g}.",
            Remedy(f"its scale is {likely}", without_column | {"scale": likely}),
            Remedy("every score is really that low", without_column | {"scale": MUSHRA_SCALE}),
        )
