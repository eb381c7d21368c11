"""How far can a machine measure be trusted, and where does it see what listeners did not?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics.measure_agreement import FEWEST_RANKED, FEWEST_VOTES, Agreement, rank_correlation, same_choice
from voicerank.analytics.measure_summary import COLLAPSE_IN_SPREADS, FAULTY_SHARE, collapses, summarise
from voicerank.analytics.measures import DESCRIPTIVE, describe, in_order
from voicerank.answer import Answer, stacked
from voicerank.errors import NoData
from voicerank.questions.base import By, Filters, StudyBase, nothing_in
from voicerank.questions.measure_wording import MACHINE, problem
from voicerank.questions.measures import clip_scores
from voicerank.wording import counted, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart
    from voicerank.questions.measure_panels import Panel
    from voicerank.warehouse.rows import Rows

_AGREEMENT = {
    **dict.fromkeys(("measure", "against", "level", "statistic"), pl.String),
    **dict.fromkeys(("agreement", "low", "high"), pl.Float64),
    "n": pl.Int64,
}
_HOW_AGREEMENT_READS = (
    "Spearman's rank correlation is 1 for the listeners' own order and 0 for no relation. Same choice is the share "
    "of decisive votes in which the measure favours the clip that won; chance is 50%.",
    "A measure in which lower is better, such as a distortion, is turned round, so higher always means agreement.",
)
_HOW_RISK_READS = (
    "Liked: rated at or above the average system, or a MOS in the top quarter of its scale. A measure collapses when "
    f"{FAULTY_SHARE:.0%} of a system's clips have its fault, or when the system clearly trails the others by "
    f"{COLLAPSE_IN_SPREADS} standard deviations of a system's clips."
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class MeasureAgreement(Answer):
    parts: tuple[str, ...]
    """The columns that `by` added."""

    def chart(self, against: str | None = None, level: str | None = None) -> Chart:
        """Each measure's agreement with its interval: every comparison, or one `against` at one `level`."""
        from voicerank.charts.measures import agreement_plots

        return agreement_plots(self, against, level)


class MeasureTrustQuestions(StudyBase):
    def measure_agreement(self, *, by: By = None, **filters: Unpack[Filters]) -> MeasureAgreement:
        """How well each machine measure agrees with the listeners' MOS and votes, by clip and by system."""
        rows, parts, notes = self._beside_listeners(by, filters)
        table = stacked((labels, _agreements(scores, panels)) for labels, scores, panels in parts)
        if table.is_empty():
            raise NoData(
                f"Too little was both measured and heard. Agreement needs {FEWEST_RANKED} such systems or rated clips, "
                f"or {FEWEST_VOTES} votes between measured clips, under the same names of systems and sentences."
            )
        if "clip" not in table["level"]:
            notes.append("Too few measured clips were heard to compare by clip: are the sentence ids the same?")
        return MeasureAgreement(
            table=table,
            headline=_closest(table) if len(parts) == 1 else "",
            notes=(*notes, *_HOW_AGREEMENT_READS, MACHINE),
            rows=rows,
            parts=tuple(table.columns[: len(parts[0][0])]),
        )

    def at_risk(self, *, by: By = None, **filters: Unpack[Filters]) -> Answer:
        """The systems that listeners like while a machine measure collapses: a row for each such measure."""
        # A system is judged against the others also when the filters leave them out.
        rows = self._rows("measures", **filters)
        _, parts, notes = self._beside_listeners(by, {"where": rows.slice.without("system")})
        measured = set(rows.query("select distinct system from rows", ["system"])["system"])
        table = stacked((labels, _risks(scores, panels)) for labels, scores, panels in parts)
        table = table.filter(pl.col("system").is_in(list(measured)))
        heard = {system for _, _, panels in parts for panel in panels for system in panel.systems["system"]}
        if not measured:
            raise nothing_in(rows)
        if measured.isdisjoint(heard):
            raise NoData("No system was both measured and heard. If the names differ, join them with: voicerank alias")
        if unheard := sorted(measured - heard):
            notes.append(f"Not judged, since no listener has heard them: {listed(unheard)}.")
        return Answer(table=table, headline=_who_is_at_risk(table), notes=(*notes, _HOW_RISK_READS, MACHINE), rows=rows)

    def _beside_listeners(
        self, by: By, filters: Filters
    ) -> tuple[Rows, list[tuple[dict[str, str], pl.DataFrame, list[Panel]]], list[str]]:
        from voicerank.questions.measure_panels import panels_for

        self._require_owner()
        rows = self._rows("measures", **filters)
        found = [(labels, part, *panels_for(part)) for labels, part in self._parts(rows, by)]
        if not any(panels for _, _, panels, _ in found):
            raise NoData(
                "No listeners' votes or ratings stand beside these machine scores. Add some with: voicerank import FILE"
            )
        notes = list(dict.fromkeys(note for *_, notes in found for note in notes))
        return rows, [(labels, clip_scores(part), panels) for labels, part, panels, _ in found], notes


def _agreements(scores: pl.DataFrame, panels: list[Panel]) -> pl.DataFrame:
    heard = [panel.clips().filter(pl.col("sentence").is_in(scores["sentence"].unique().implode())) for panel in panels]
    rows = [
        {"measure": name, "against": panel.name, "level": level, **asdict(agreement)}
        for name in in_order(set(scores["measure"]) - set(DESCRIPTIVE))
        for panel, clips in zip(panels, heard, strict=True)
        for level, agreement in _of_measure(scores.filter(measure=name), describe(name).better or 1, panel, clips)
        if agreement
    ]
    return pl.DataFrame(rows, schema=_AGREEMENT)


def _of_measure(
    scores: pl.DataFrame, better: int, panel: Panel, heard: pl.DataFrame
) -> Iterator[tuple[str, Agreement | None]]:
    scores = scores.with_columns(pl.col("value") * better)
    # Scores that name no test hold in every test, as a sentence's attributes do.
    in_same_test = pl.col("test_right").is_null() | pl.col("test").is_null() | (pl.col("test") == pl.col("test_right"))

    def scored(frame: pl.DataFrame, side: str) -> pl.DataFrame:
        own = scores.select(pl.col("system").alias(side), "sentence", "test", pl.col("value").alias(f"of_{side}"))
        return frame.join(own, [side, "sentence"]).filter(in_same_test).drop("test_right")

    clips = scored(heard, "system")
    if panel.is_votes:
        votes = scored(clips, "loser")
        lead = (votes["of_system"] - votes["of_loser"]).to_numpy()
        yield "clip", same_choice(lead, votes["rater"].to_numpy(), votes["heard"].to_numpy())
    else:
        sentence = clips["sentence"].rank("dense").to_numpy()
        yield "clip", rank_correlation(clips["of_system"].to_numpy(), clips["human"].to_numpy(), sentence)
    means = panel.systems.join(scores.group_by("system").agg(pl.col("value").mean()), "system")
    yield "system", rank_correlation(means["value"].round(9).to_numpy(), means["human"].round(9).to_numpy())


def _closest(table: pl.DataFrame) -> str:
    """By clip where possible, since a handful of systems proves little; and by the interval's low end."""
    rows = table.sort(pl.col("level") != "clip", pl.col("statistic") != "same choice", maintain_order=True)
    _, against, level, statistic, *_ = rows.select(*_AGREEMENT).row(0)
    best = (
        rows.filter(against=against, level=level).sort("low", descending=True, maintain_order=True).row(0, named=True)
    )
    is_choice = statistic == "same choice"
    if best["low"] <= (0.5 if is_choice else 0):
        return f"No machine measure is shown to agree with the listeners' {against} better than chance, by {level}."
    title, format = describe(best["measure"]).title, ".0%" if is_choice else ".2f"
    figure = f"{best['agreement']:{format}} ({best['low']:{format}} to {best['high']:{format}})"
    if is_choice:
        return f"{title} has the best evidence: it favours the listeners' choice in {figure} of decisive {against}."
    return f"{title} has the best evidence: its rank correlation with the {against} is {figure}, by {level}."


def _risks(scores: pl.DataFrame, panels: list[Panel]) -> pl.DataFrame:
    liked: dict[str, list[str]] = {}
    for panel in panels:
        for system, human, _ in panel.systems.filter("liked").iter_rows():
            said = f"rated {human:.0f} by the {panel.name}" if panel.is_votes else f"{panel.name} {human:.2f}"
            liked.setdefault(system, []).append(said)
    found = collapses(summarise(scores)).filter(
        pl.col("system").is_in(pl.Series(list(liked), dtype=pl.String).implode())
    )
    problems = [problem(*row) for row in found.select("measure", "mean", "typical", "faulty", "clips").iter_rows()]
    return found.select(
        "system",
        "measure",
        "mean",
        "typical",
        "faulty",
        "clips",
        problem=pl.Series(problems, dtype=pl.String),
        liked_by=pl.Series(["; ".join(liked[system]) for system in found["system"]], dtype=pl.String),
    ).sort("system", maintain_order=True)


def _who_is_at_risk(table: pl.DataFrame) -> str:
    systems = table["system"].unique(maintain_order=True).to_list()
    if not systems:
        return "No system is at risk: no machine measure collapses for a system that listeners like."
    if len(systems) > 1:
        return (
            f"{counted(len(systems), 'system')} are at risk, liked by listeners while a machine measure collapses: "
            f"{listed(systems)}."
        )
    problems = listed(table.unique("measure", maintain_order=True)["problem"], 3)
    return f"{systems[0]} is at risk: listeners like it, but machine measures find {problems}."
