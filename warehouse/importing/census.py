"""What a table turned out to hold, in words that show a misreading at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from voicerank.analytics.pairwise.votes import OUTCOMES, SCORE_OF_A
from voicerank.warehouse.importing.distinct import as_enum, distinct_of
from voicerank.warehouse.importing.layout import Layout, source_reason
from voicerank.warehouse.labels import first_few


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
    """Whether the systems are mostly heard in more than one."""

    def add(self, rows: pl.DataFrame) -> None:
        layout = self.layout
        systems = [name for name, held in layout.fields.items() if held.type == "system" and name in rows.columns]
        self.rows += int(rows["count"].sum()) if layout.is_tally else rows.height
        counts = source_reason(rows.columns, layout).fill_null("") == ""
        if (answer := layout.form.answer) in rows.columns:
            counts &= pl.col(str(answer)).is_not_null()
        weights = rows.with_columns(weight=counts * (pl.col("count") if layout.is_tally else 1))["weight"].to_numpy()
        self.counting += int(weights.sum())
        if "outcome" in rows.columns:
            scores = SCORE_OF_A[rows["outcome"].cast(pl.Enum(OUTCOMES)).to_physical().fill_null(0).to_numpy()]
        else:
            scores = rows.get_column("score", default=pl.zeros(rows.height, eager=True)).fill_null(0).to_numpy()
        for place, side in enumerate(systems):
            names = rows[side] if isinstance(rows[side].dtype, pl.Enum) else as_enum(rows[side])
            codes = names.to_physical().to_numpy()
            sums = (np.bincount(codes, values) for values in (None, weights, weights * scores))
            for name, held, answers, total in zip(distinct_of(names), *sums, strict=False):
                if held:
                    before = self.totals.get(name, (0, 0))
                    self.totals[name] = (before[0] + answers, before[1] + (answers - total if place else total))
        if "score" in rows.columns and rows["score"].count():
            ends = [*rows.select(low=pl.min("score"), high=pl.max("score")).row(0), *(self.scores or ())]
            self.scores = (min(ends), max(ends))
        if not self.has_several_clips and "system" in systems and (heard := self.layout.heard) in rows.columns:
            self.has_several_clips = 2 * rows.select(systems[0], heard).n_unique() > 3 * rows[systems[0]].n_unique()


def description(censuses: Sequence[Census]) -> list[str]:
    """The systems, the best first, and where each field came from: enough to see a misreading at once."""
    lines = []
    for kind in dict.fromkeys(census.layout.kind for census in censuses):
        own = [census for census in censuses if census.layout.kind is kind]
        totals, rows = totals_of(own), sum(census.counting for census in own)
        means = {name: total / answers for name, (answers, total) in totals.items() if answers}
        if kind.name not in ("votes", "ratings") or any(
            {"axis", "scale"} & census.layout.columns.keys() for census in own
        ):
            means = {}
        shown = {
            n: f"{n} ({mean:.0%} won)" if kind.name == "votes" else f"{n} ({mean:.2f})" for n, mean in means.items()
        }
        names = [shown.get(name, name) for name in sorted(totals, key=lambda name: -means.get(name, -1e300))]
        amounts = [] if kind.describes == "system" else [f"{rows:,} {kind.noun}{'s' * (rows != 1)}"]
        amounts += [f"{len(names):,} system{'s' * (len(names) != 1)}: {first_few(names)}"] if names else []
        lines.append((" on " if kind.name == "votes" else " of ").join(amounts) + ".")
        lines += list(dict.fromkeys(filter(None, (_origins(census.layout) for census in own))))[:3]
    return lines


def _origins(layout: Layout) -> str:
    said = {
        "System": [name for name, held in layout.fields.items() if held.type == "system" and name in layout.columns]
    }
    if "rater" in layout.kind.by_name and not layout.kind.describes:
        answers = (
            [layout.form.answer] if layout.form.answer else [n for n in layout.form.needs if n not in said["System"]]
        )
        said |= {"rater": ["rater"], "sentence": [layout.heard or "sentence"], "answer": answers or said["System"][:1]}
    said |= {name: [name] for name in ("axis", "scale", "price") if name in (*layout.columns, *layout.constants)}
    origins = {
        title: " and ".join(dict.fromkeys(layout.origin(n) or layout.constants.get(n) or "none" for n in names))
        for title, names in said.items()
        if names
    }
    return "; ".join(f"{title}: {origin}" for title, origin in origins.items()) + "." * bool(origins)


def totals_of(censuses: Sequence[Census]) -> dict[str, tuple[float, float]]:
    """Names that differ only in case are one system."""
    spelled: dict[str, str] = {}
    totals: dict[str, tuple[float, float]] = {}
    for census in censuses:
        for name, (answers, total) in census.totals.items():
            before = totals.get(name := spelled.setdefault(name.casefold(), name), (0, 0))
            totals[name] = (before[0] + answers, before[1] + total)
    return totals
