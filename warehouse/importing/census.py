"""What a table turned out to hold, and whether that is too odd to be a right reading of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from voicerank.analytics.votes import OUTCOMES, SCORE_OF_A
from voicerank.warehouse.importing.distinct import plain
from voicerank.warehouse.importing.layout import Layout, source_reason
from voicerank.warehouse.importing.shapes import folders, signs
from voicerank.warehouse.importing.shapes.machine_scores import OF_A_PROGRAM
from voicerank.warehouse.kinds.scales import MUSHRA_SCALE, holds_axes
from voicerank.warehouse.labels import snake_case
from voicerank.warehouse.refusals import Refusal, Remedy

CONFIRMED = "that is right"
_MOST_LISTED = 12
_FEWEST_CLIPS = 8
_HIGHEST_POINT = 10
_NO_SYSTEM = re.compile(r"(?i)[sup]?\d+|train|test|dev|val|valid|validation|eval|(fe)?male|seen|unseen")
"""What else people sort their clips into folders by."""


class OddSystems(Refusal):
    """What was taken for the systems is probably something else."""

    layout: Layout


@dataclass(eq=False)
class Census:
    layout: Layout
    rows: int = 0
    counting: int = 0
    """The rows that hold an answer which their source does not reject."""
    totals: dict[str, tuple[float, float]] = field(default_factory=dict)
    """For each system, its answers and the sum of their scores, in which a win is 1 and a tie a half."""
    scores: tuple[float, float] | None = None
    """The lowest and highest."""
    has_several_clips: bool = False
    """Whether some system was heard in more than one."""

    def add(self, rows: pl.DataFrame) -> None:
        systems = [name for name, held in self.layout.fields.items() if held.type == "system" and name in rows.columns]
        weight = pl.col("count").fill_null(0) if self.layout.is_tally else pl.repeat(1, pl.len())
        self.rows += int(rows.select(weight.sum()).item())
        counts = source_reason(rows.columns, self.layout).fill_null("") == ""
        if (answer := self.layout.form.answer) in rows.columns:
            counts &= pl.col(str(answer)).is_not_null()
        weight *= counts
        self.counting += int(rows.select(weight.sum()).item())
        score: pl.Expr = pl.col("score") if "score" in rows.columns else pl.lit(None, pl.Float64)
        if "outcome" in rows.columns:
            score = pl.lit(pl.Series(SCORE_OF_A)).gather(pl.col("outcome").cast(pl.Enum(OUTCOMES)).to_physical())
        scored = rows.select(*systems, weight=weight * score.is_not_null(), score=weight * score)
        sums = plain(scored.group_by(systems, maintain_order=True).sum())
        for place, side in enumerate(systems):
            for name, answers, total in sums[side, "weight", "score"].group_by(side, maintain_order=True).sum().rows():
                before = self.totals.get(name, (0, 0))
                self.totals[name] = (before[0] + answers, before[1] + (answers - total if place else total))
        if "score" in rows.columns and rows["score"].count():
            ends = [*rows.select(low=pl.min("score"), high=pl.max("score")).row(0), *(self.scores or ())]
            self.scores = (min(ends), max(ends))
        if not self.has_several_clips and systems and (heard := self._heard) in rows.columns:
            self.has_several_clips = rows.select(systems[0], heard).n_unique() > rows[systems[0]].n_unique()

    @property
    def _heard(self) -> str | None:
        return next((name for name in ("sentence", "clip", "text", "audio_a") if name in self.layout.columns), None)

    def check_scale(self) -> None:
        layout = self.layout
        is_implied = "scale" not in layout.stated and MUSHRA_SCALE in (layout.constants.get("scale"), self._own_scale)
        if is_implied and self.scores and self.scores[1] <= (7 if self._own_scale else _HIGHEST_POINT):
            low, high = self.scores
            column = {"map": {"scale": ""}} if self._own_scale else {}
            likely = scale_for(0 if layout.draft.has_other_rows and "trial_index" in layout.columns else low, high)
            raise Refusal(
                f"{layout.table.name} would be read on a scale of {MUSHRA_SCALE}, but its scores run only from "
                f"{low:g} to {high:g}.",
                Remedy(f"its scale is {likely}", column | {"scale": likely}),
                Remedy("every score is really that low", column | {"scale": MUSHRA_SCALE}),
            )

    @property
    def _own_scale(self) -> str | None:
        column = self.layout.columns.get("scale")
        written = set(signs.stated(self.layout.draft.sample[column]).str.to_lowercase()) if column else set()
        return MUSHRA_SCALE if written and written <= {MUSHRA_SCALE, "mushra", "0 to 100", "0–100"} else None

    def why_no_systems(self, names: Sequence[str]) -> str | None:
        """`names` are the systems of all the tables that are imported together."""
        layout, side = self.layout, self.layout.system_field
        if side is None or side in layout.stated or not names:
            return None
        if layout.kind.name not in ("votes", "ratings"):
            is_a_predictor = len(names) == 1 and OF_A_PROGRAM.fullmatch(snake_case(names[0]))
            return "only one" if is_a_predictor and layout.kind.name == "measures" else None
        origin, is_plain = layout.origin(side) or "", layout.columns[side] in layout.table.columns
        is_called_so = is_plain and layout.columns[side] == side
        levels = zip(*(name.split("/") for name in names), strict=False) if origin.startswith(folders.ORIGIN) else ()
        if len(names) == 1 and side == "system" and not is_called_so:
            return "only one"
        if any(all(map(_NO_SYSTEM.fullmatch, level)) for level in levels) or (
            not is_plain and signs.are_numbered(names)
        ):
            return "named like sentences, speakers or parts of a corpus"
        if not is_called_so and holds_axes(pl.Series(names)) and all(len(name.split("_")) < 3 for name in names):
            return "named like axes"
        is_each_alone = len(names) >= _FEWEST_CLIPS and (self._heard or self.rows == len(names))
        is_each_alone = is_each_alone and not (is_called_so or layout.draft.kind)
        if side == "system" and not self.has_several_clips and (is_each_alone or signs.are_crossed(names)):
            return "one for each clip"
        return None


def check(censuses: Sequence[Census]) -> None:
    """Stop and ask where a guess has led to something that no listening test looks like."""
    for census in censuses:
        layout = census.layout
        totals = _totals([each for each in censuses if each.layout.kind is layout.kind])
        names = [name for name, (answers, _) in totals.items() if answers] or list(totals)
        if why := census.why_no_systems(names):
            sides = [name for name in ("system", "system_a", "system_b") if name in layout.columns]
            error = OddSystems(
                f"In {layout.table.name}, the systems would come from {layout.origin(sides[0])}, but they are {why}: "
                f"{_listing(names)}.",
                Remedy(CONFIRMED, {"map": {side: layout.columns[side] for side in sides}}),
            )
            error.layout = layout
            raise error
        census.check_scale()


def scale_for(low: float, high: float) -> str:
    """The usual scale that holds these scores most tightly."""
    usual = ((1, 5), (0, 4), (0, 5), (1, 7), (0, 6), (-3, 3), (1, 10), (0, 10), (0, 100))
    ends = next((ends for ends in usual if ends[0] <= low and high <= ends[1]), (low // 1, -(-high // 1)))
    return f"{ends[0]:g}-{ends[1]:g}"


def description(censuses: Sequence[Census]) -> list[str]:
    """The systems, the best first, and where each field came from: enough to see a misreading at once."""
    lines = []
    for kind in dict.fromkeys(census.layout.kind for census in censuses):
        own = [census for census in censuses if census.layout.kind is kind]
        totals, rows = _totals(own), sum(census.counting for census in own)
        means = {name: total / answers for name, (answers, total) in totals.items() if answers}
        shown = {
            n: f"{n} ({mean:.0%} won)" if kind.name == "votes" else f"{n} ({mean:.2f})" for n, mean in means.items()
        }
        names = [shown.get(name, name) for name in sorted(totals, key=lambda name: -means.get(name, -1e300))]
        amounts = [] if kind.describes == "system" else [f"{rows:,} {kind.noun}{'s' * (rows != 1)}"]
        amounts += [f"{len(names):,} system{'s' * (len(names) != 1)}: {_listing(names)}"] if names else []
        lines.append((" on " if kind.name == "votes" else " of ").join(amounts) + ".")
        lines += list(dict.fromkeys(filter(None, (_origins(census.layout) for census in own))))[:3]
    return lines


def _origins(layout: Layout) -> str:
    said = {
        "System": [name for name, held in layout.fields.items() if held.type == "system" and name in layout.columns]
    }
    if "rater" in layout.kind.by_name and not layout.kind.describes:
        heard = next((name for name in ("sentence", "text", "clip") if name in layout.columns), "sentence")
        answers = (
            [layout.form.answer] if layout.form.answer else [n for n in layout.form.needs if n not in said["System"]]
        )
        said |= {"rater": ["rater"], "sentence": [heard], "answer": answers or said["System"][:1]}
    said |= {name: [name] for name in ("axis", "scale", "price") if name in (*layout.columns, *layout.constants)}
    origins = {
        title: " and ".join(dict.fromkeys(layout.origin(n) or layout.constants.get(n) or "none" for n in names))
        for title, names in said.items()
        if names
    }
    return "; ".join(f"{title}: {origin}" for title, origin in origins.items()) + "." * bool(origins)


def _totals(censuses: Sequence[Census]) -> dict[str, tuple[float, float]]:
    """Names that differ only in case are one system."""
    spelled: dict[str, str] = {}
    totals: dict[str, tuple[float, float]] = {}
    for census in censuses:
        for name, (answers, total) in census.totals.items():
            before = totals.get(name := spelled.setdefault(name.casefold(), name), (0, 0))
            totals[name] = (before[0] + answers, before[1] + total)
    return totals


def _listing(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_LISTED
    return ", ".join(name[:60] for name in names[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")
