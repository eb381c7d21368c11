"""Which qualities go with being preferred?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

import polars as pl

from voicerank import charts
from voicerank.analytics.drivers.patterns import collapse, usable
from voicerank.errors import NoData, VoicerankError
from voicerank.questions.answer import Answer, Part, stacked
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.parts import name_of
from voicerank.questions.preference import driver_wording
from voicerank.questions.preference.axes import judged_axes
from voicerank.questions.preference.driver_model import FEWEST_VOTES, Model
from voicerank.warehouse.queries import judgements
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.slices import Where
from voicerank.wording import listed


@dataclass(frozen=True, eq=False, kw_only=True)
class Explained(Part):
    model: Model


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Drivers(Answer):
    parts: tuple[Explained, ...]

    @property
    def accuracy(self) -> pl.DataFrame:
        """Held-out accuracy: the table that `accuracy=True` gives."""
        return _accuracy_table([part.model for part in self.parts])

    def chart(self) -> charts.Chart:
        """Bars of the mean absolute SHAP value; for several slices, a grid."""
        if len(self.parts) == 1:
            return self._labelled(charts.drivers.importance(self.parts[0].table))
        return self._labelled(charts.drivers.grid(stacked(({"slice": part.name}, part.table) for part in self.parts)))

    def effect_chart(self) -> charts.Chart:
        """The change in the chance of being liked when a clip turns from bad to good on each axis."""
        return self._panels(lambda part: charts.drivers.effects(part.model.importance))


class Accuracy(Drivers):
    def chart(self) -> charts.Chart:
        """The held-out accuracy of each model."""
        return self._panels(lambda part: charts.drivers.accuracy(part.table))


class Gains(Drivers):
    def chart(self) -> charts.Chart:
        """What the system gains or loses on each axis, with its interval."""
        return self._panels(lambda part: charts.drivers.gains(part.table))


def drivers(
    context: Context,
    *,
    by: By = None,
    holdout: Where | None = None,
    accuracy: bool = False,
    system: str | None = None,
    **filters: Unpack[Filters],
) -> Drivers:
    """Which axes go with being preferred, from XGBoost and SHAP. These are associations, not causes.

    `mean_abs_shap` is in log-odds, and `effect` is the change in the chance of being liked when an axis turns
    from no to yes. `accuracy=True` gives the accuracy on each language left out of training; `holdout`, such as
    `{"language": ["Tamil", "Urdu"]}`, leaves out just those. `system` gives the axes on which it gains and loses.
    """
    if accuracy and system is not None:
        raise VoicerankError("`accuracy` is of the model of all systems, so it does not go with `system`.")
    rows, named = context.rows("votes", **filters), None if system is None else context.system(system)
    models, skipped = _preference_models(context, rows, by, holdout)
    after = [f"Too few votes to fit a model: {listed(skipped)}."] if skipped else []
    if named is not None:
        found = ((model, model.gains(named)) for model in models)
        parts = [_part(m, table, driver_wording.gains(named, table)) for m, table in found if table is not None]
        if not parts:
            raise NoData(f"{named} has too few votes with axes in this slice. Widen the filters.")
        return Gains.of(context, parts, rows, before=[driver_wording.GAINS, driver_wording.ASSOCIATION], after=after)
    if accuracy:
        parts = [_part(model, model.accuracy, driver_wording.accuracy(model)) for model in models]
        return Accuracy.of(
            context, parts, rows, before=[driver_wording.ACCURACY], after=after, table=_accuracy_table(models)
        )
    parts, before = [_part(m, m.importance) for m in models], [driver_wording.IMPORTANCE, driver_wording.ASSOCIATION]
    return Drivers.of(context, parts, rows, headline=driver_wording.headline(models), before=before, after=after)


def _preference_models(
    context: Context, rows: Rows, by: By, holdout: Where | None
) -> tuple[tuple[Model, ...], list[str]]:
    axes, held = judged_axes(context), context.rows("votes", where=holdout).slice.where
    if len(held) > 1:
        raise VoicerankError("`holdout` takes values of one field, such as language=Tamil and language=Urdu.")
    field, values = held[0] if held else ("language", ())
    models, skipped = [], []
    for labels, part in context.split(rows, by):
        votes, verdicts = judgements.verdicts(part, axes)
        used = usable(votes, verdicts)
        if used.sum() < FEWEST_VOTES:
            skipped.append(name_of(labels))
            continue
        patterns = collapse(votes.take(used), {axis: verdict[used] for axis, verdict in verdicts.items()})
        models.append(Model(labels, part, patterns, used, field, values))
        if not models[-1].can_be_tested:
            raise VoicerankError(
                f"Holding out {listed(values)} leaves nothing to test on, or too little to train on"
                f"{f', in {name_of(labels)}' if labels else ''}. Hold out some of the slice's values, not all."
            )
    if not models:
        raise NoData(
            f"Drivers need at least {FEWEST_VOTES} votes with an answer overall and on an axis; a plain tie is "
            "no answer. Widen the filters, or import more votes with axes."
        )
    return tuple(models), skipped


def _accuracy_table(models: Sequence[Model]) -> pl.DataFrame:
    return stacked(
        ({field: value for field, value in model.labels.items() if field != model.field}, model.accuracy)
        for model in models
    )


def _part(model: Model, table: pl.DataFrame, headline: str = "") -> Explained:
    return Explained(model.labels, table, headline, driver_wording.notes(model), model=model)
