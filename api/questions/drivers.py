"""Which qualities go with being preferred?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics.patterns import collapse, usable
from voicerank.answer import Answer, stacked
from voicerank.errors import NoData, VoicerankError
from voicerank.questions import driver_wording
from voicerank.questions.axes import AxisQuestions
from voicerank.questions.base import By, Filters
from voicerank.questions.driver_model import FEWEST_VOTES, Model
from voicerank.questions.parts import joint_headline, joint_notes, name_of
from voicerank.warehouse import judgements
from voicerank.warehouse.rows import Rows
from voicerank.warehouse.slices import Where
from voicerank.wording import listed

if TYPE_CHECKING:
    from voicerank.answer import Chart


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Drivers(Answer):
    models: tuple[Model, ...]

    @property
    def accuracy(self) -> pl.DataFrame:
        """Held-out accuracy: the table that `accuracy=True` gives."""
        return _accuracy_table(self.models)

    def chart(self) -> Chart:
        """Bars of the mean absolute SHAP value; for several slices, a grid."""
        from voicerank.charts.drivers import importance

        return importance(self)

    def effect_chart(self) -> Chart:
        """The change in the chance of being liked when a clip turns from bad to good on each axis."""
        from voicerank.charts.drivers import effects

        return effects(self)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Accuracy(Drivers):
    def chart(self) -> Chart:
        """The held-out accuracy of each model."""
        from voicerank.charts.drivers import accuracy

        return accuracy(self)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Gains(Drivers):
    parts: tuple[tuple[dict[str, str], pl.DataFrame], ...]

    def chart(self) -> Chart:
        """What the system gains or loses on each axis, with its interval."""
        from voicerank.charts.drivers import gains

        return gains(self)


class DriverQuestions(AxisQuestions):
    def drivers(
        self,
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
            raise VoicerankError("--accuracy is of the model of all systems, so it does not go with --system.")
        rows, named = self._rows("votes", **filters), None if system is None else self._system(system)
        models, skipped = self._preference_models(rows, by, holdout)
        notes = joint_notes([(model.labels, driver_wording.notes(model)) for model in models])
        if skipped:
            notes += (f"Too few votes to fit a model: {listed(skipped)}.",)
        if named is not None:
            return _gains(models, named, rows, notes)
        if accuracy:
            headline = joint_headline([driver_wording.accuracy(model) for model in models])
            notes = (driver_wording.ACCURACY, *notes)
            return Accuracy(table=_accuracy_table(models), headline=headline, notes=notes, rows=rows, models=models)
        return Drivers(
            table=stacked((model.labels, model.importance) for model in models),
            headline=driver_wording.headline(models),
            notes=(driver_wording.IMPORTANCE, driver_wording.ASSOCIATION, *notes),
            rows=rows,
            models=models,
        )

    def _preference_models(self, rows: Rows, by: By, holdout: Where | None) -> tuple[tuple[Model, ...], list[str]]:
        axes, held = self._judged_axes(), self._rows("votes", where=holdout).slice.where
        if len(held) > 1:
            raise VoicerankError("--holdout takes values of one field, such as language=Tamil and language=Urdu.")
        field, values = held[0] if held else ("language", ())
        models, skipped = [], []
        for labels, part in self._vote_parts(rows, by):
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


def _gains(models: tuple[Model, ...], system: str, rows: Rows, notes: tuple[str, ...]) -> Gains:
    found = [(model, table) for model in models if (table := model.gains(system)) is not None]
    if not found:
        raise NoData(f"{system} has too few votes with axes in this slice. Widen the filters.")
    parts = tuple((model.labels, table) for model, table in found)
    return Gains(
        table=stacked(parts),
        headline=joint_headline([driver_wording.gains(model, system, table) for model, table in found]),
        notes=(driver_wording.GAINS, driver_wording.ASSOCIATION, *notes),
        rows=rows,
        models=models,
        parts=parts,
    )
