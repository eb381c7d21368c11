"""How far can a machine measure be trusted, and where does it see what listeners did not?"""

from dataclasses import asdict, fields
from typing import Unpack

import polars as pl

from voicerank import charts
from voicerank.analytics.inference.strata import ALWAYS
from voicerank.analytics.measures.agreement import (
    FEWEST_RANKED,
    FEWEST_VOTES,
    ListenerAgreement,
    rank_correlation,
    same_choice,
)
from voicerank.analytics.measures.definitions import DESCRIPTIVE, describe, in_order
from voicerank.analytics.measures.summary import (
    COLLAPSE_IN_SPREADS,
    FAULTY_SHARE,
    checkable,
    collapses,
    summarise,
    without_references,
)
from voicerank.errors import NoData
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.measures.panels import Panel, panels_for
from voicerank.questions.measures.wording import MACHINE, named, problem
from voicerank.warehouse.queries.measures import clip_scores
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.selecting import nothing_in
from voicerank.wording import counted, listed

_AGREEMENT = {
    **dict.fromkeys(("measure", "against", "level", "statistic"), pl.String),
    **dict.fromkeys(("agreement", "low", "high"), pl.Float64),
    **dict.fromkeys(("n", "equal_scores"), pl.Int64),
}
_HOW_AGREEMENT_READS = (
    "Spearman's rank correlation is 1 for the listeners' own order and 0 for no relation. Same choice is the share "
    "of decisive votes in which the measure favours the clip that won, with equal scores as half; chance is 50%.",
    "A measure in which lower is better, such as a distortion, is turned round, so higher always means agreement.",
)
_HOW_RISK_READS = (
    "Liked: rated at or above the average system, or a MOS in the top quarter of its scale. A measure collapses when "
    f"{FAULTY_SHARE:.0%} of a system's clips have its fault, or when the system clearly trails the others by "
    f"{COLLAPSE_IN_SPREADS} standard deviations of a system's clips."
)


class MeasureAgreement(Answer):
    def chart(self, against: str | None = None, level: str | None = None) -> charts.Chart:
        """Each measure's agreement with its interval: every comparison, or one `against` at one `level`."""
        named = [(part.name, part.table) for part in self.parts]
        return self._labelled(charts.measures.agreement_plots(named, against, level))


def measure_agreement(context: Context, *, by: By = None, **filters: Unpack[Filters]) -> MeasureAgreement:
    """How well each machine measure agrees with the listeners' MOS and votes, by clip and by system."""
    rows, parts, notes = _beside_listeners(context, by, filters)
    tables = [(labels, _agreements(scores, panels)) for labels, scores, panels in parts]
    if not (found := [Part(labels, table, _closest(table)) for labels, table in tables if table.height]):
        raise NoData(
            f"Too little was both measured and heard. Agreement needs {FEWEST_RANKED} such systems or rated clips, "
            f"or {FEWEST_VOTES} votes between measured clips, under the same names of systems and sentences."
        )
    if not any("clip" in part.table["level"] for part in found):
        notes.append("Too few measured clips were heard to compare by clip: are the sentence ids the same?")
    return MeasureAgreement.of(context, found, rows, after=[*notes, *_HOW_AGREEMENT_READS, MACHINE])


def at_risk(context: Context, *, by: By = None, **filters: Unpack[Filters]) -> Answer:
    """The systems that listeners like while a machine measure collapses: a row for each such measure."""
    # A system is judged against the others also when the filters leave them out.
    rows = context.rows("measures", **filters)
    _, parts, notes = _beside_listeners(context, by, {"where": rows.slice.without("system")})
    measured = rows.distinct("system")
    summaries = [(labels, summarise(scores), panels) for labels, scores, panels in parts]
    is_asked = pl.col("system").is_in(list(measured))
    risks = [Part(labels, _risks(summary, _liked(panels)).filter(is_asked)) for labels, summary, panels in summaries]
    checked = {name for _, summary, panels in summaries for name in checkable(summary) & set(_liked(panels))}
    heard = {system for _, _, panels in parts for panel in panels for system in panel.systems["system"]}
    if not measured:
        raise nothing_in(rows)
    if measured.isdisjoint(heard):
        raise NoData("No system was both measured and heard. If the names differ, join them with: voicerank alias")
    if unheard := sorted(measured - heard):
        notes.append(f"Not judged, since no listener has heard them: {listed(unheard)}.")
    headline = _who_is_at_risk(pl.concat(part.table for part in risks), len(checked & measured))
    return Answer.of(context, risks, rows, headline=headline, after=[*notes, _HOW_RISK_READS, MACHINE])


def _beside_listeners(
    context: Context, by: By, filters: Filters
) -> tuple[Rows, list[tuple[dict[str, str], pl.DataFrame, list[Panel]]], list[str]]:

    context.require_owner()
    rows = context.rows("measures", **filters)
    found = [(labels, part, *panels_for(part)) for labels, part in context.split(rows, by)]
    if not any(panels for _, _, panels, _ in found):
        raise NoData(
            "No listeners' votes or ratings stand beside these machine scores. Add some with: voicerank import FILE"
        )
    notes = list(dict.fromkeys(note for *_, notes in found for note in notes))
    return rows, [(labels, clip_scores(part), panels) for labels, part, panels, _ in found], notes


def _agreements(scores: pl.DataFrame, panels: list[Panel]) -> pl.DataFrame:
    scores = without_references(scores).remove(pl.col("measure").is_in(DESCRIPTIVE))
    heard = [panel.clips().filter(pl.col("sentence").is_in(scores["sentence"].unique().implode())) for panel in panels]
    rows = []
    for name in in_order(set(scores["measure"])):
        own, better = scores.filter(measure=name), describe(name).better or 1
        means = summarise(own).filter(group=1).select("system", value=pl.col("mean") * better)
        own = own.with_columns(pl.col("value") * better)
        for panel, clips in zip(panels, heard, strict=True):
            both = panel.systems.join(means, "system").select(pl.col("value", "human").round(9))
            found = {"clip": _by_clip(own, panel, clips), "system": rank_correlation(*both.to_numpy().T)}
            rows += [
                {"measure": name, "against": panel.name, "level": level, **asdict(agreement)}
                for level, agreement in found.items()
                if agreement
            ]
    return pl.DataFrame(rows, schema=_AGREEMENT)


def _by_clip(scores: pl.DataFrame, panel: Panel, heard: pl.DataFrame) -> ListenerAgreement | None:
    def scored(frame: pl.DataFrame, side: str) -> pl.DataFrame:
        own = scores.select(pl.col("system").alias(side), "sentence", *ALWAYS, pl.col("value").alias(f"of_{side}"))
        # Scores that name no test or language hold in all, as a sentence's attributes do.
        alike = ((pl.col(field) == pl.col(f"{field}_right")).fill_null(True) for field in ALWAYS)
        return frame.join(own, [side, "sentence"]).filter(*alike).drop(f"{field}_right" for field in ALWAYS)

    clips = scored(heard, "system")
    if panel.is_votes:
        votes = scored(clips, "loser")
        lead = (votes["of_system"] - votes["of_loser"]).to_numpy()
        return same_choice(lead, votes["rater"].to_numpy(), votes["heard"].to_numpy())
    # A language that both listeners and the measure find hard is no agreement on clips.
    values = pl.col("of_system", "human")
    centred = clips.select((values - values.mean().over(ALWAYS)).round(9), pl.col("sentence").rank("dense"))
    return rank_correlation(*(column.to_numpy() for column in centred))


def _closest(table: pl.DataFrame) -> str:
    """By clip where possible, since a handful of systems proves little; and by the interval's low end."""
    rows = table.sort(pl.col("level") != "clip", pl.col("statistic") != "same choice", maintain_order=True)
    _, against, level, statistic, *_ = rows.select(*_AGREEMENT).row(0)
    tried = rows.filter(against=against, level=level)
    best = tried.sort("low", descending=True, maintain_order=True).row(0, named=True)
    if not ListenerAgreement(*(best[field.name] for field in fields(ListenerAgreement))).beats_chance(tried.height):
        return f"no machine measure is shown to agree with the listeners' {against} better than chance, by {level}."
    format = ".0%" if statistic == "same choice" else ".2f"
    figure = f"{best['agreement']:{format}} ({best['low']:{format}} to {best['high']:{format}})"
    subject = named(best["measure"]) + (" has the best evidence: it" if tried.height > 1 else "")
    if statistic != "same choice":
        return f"{subject} has a rank correlation of {figure} with the {against}, by {level}."
    votes, equal = f"{best['n']:,} decisive {against}", best["equal_scores"]
    if not equal:
        return f"{subject} favours the listeners' choice in {figure} of {votes}."
    won = round(best["agreement"] * best["n"] - equal / 2)
    return (
        f"{subject} favours the listeners' choice in {won:,} of {votes}, the other clip in "
        f"{best['n'] - won - equal:,} and neither in {equal:,}. With those as half, that is {figure}."
    )


def _liked(panels: list[Panel]) -> dict[str, list[str]]:
    liked: dict[str, list[str]] = {}
    for panel in panels:
        for system, human, _ in panel.systems.filter("liked").iter_rows():
            said = f"rated {human:.0f} by the {panel.name}" if panel.is_votes else f"{panel.name} {human:.2f}"
            liked.setdefault(system, []).append(said)
    return liked


def _risks(summary: pl.DataFrame, liked: dict[str, list[str]]) -> pl.DataFrame:
    found = collapses(summary).filter(pl.col("system").is_in(pl.Series(list(liked), dtype=pl.String).implode()))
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


def _who_is_at_risk(table: pl.DataFrame, checked: int) -> str:
    systems = table["system"].unique(maintain_order=True).to_list()
    if not (systems or checked):
        return "No system that listeners like has been measured enough to say whether it is at risk."
    if not systems:
        return f"No risk was found in the {counted(checked, 'liked system')} that the machine measures could check."
    if len(systems) > 1:
        return (
            f"{counted(len(systems), 'system')} are at risk, liked by listeners while a machine measure collapses: "
            f"{listed(systems)}."
        )
    problems = listed(table.unique("measure", maintain_order=True)["problem"], 3)
    return f"{systems[0]} is at risk: listeners like it, but machine measures find {problems}."
