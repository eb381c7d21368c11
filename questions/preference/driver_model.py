"""The preference model of one part of the votes, and its tables."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Bools, Ints
from voicerank.analytics.drivers.explanation import Explanation
from voicerank.analytics.drivers.held_out import MOST_FOLDS, NEVER, SENTENCE_FOLDS, held_out, sentence_folds
from voicerank.analytics.drivers.patterns import Patterns
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.votes import coded
from voicerank.wording import spoken

FEWEST_VOTES = 10
ALL = "(all)"


@dataclass(frozen=True, eq=False)
class Model:
    labels: dict[str, str]
    rows: Rows
    patterns: Patterns
    used: Bools
    """Which of the part's votes are in `patterns`."""
    field: str
    """The field whose values are held out."""
    holdout: tuple[str, ...]

    @cached_property
    def explanation(self) -> Explanation:
        if not self.holdout:
            return Explanation(self.patterns)
        values, value_of_vote = self._values
        return Explanation(self.patterns.take(~np.isin(values, self.holdout)[value_of_vote]))

    @cached_property
    def importance(self) -> pl.DataFrame:
        size, effect = self.explanation.importance, self.explanation.effect
        columns = {
            "axis": self.patterns.axes,
            "mean_abs_shap": size.value,
            "low": np.maximum(size.value - size.margin, 0),
            "high": size.value + size.margin,
            "effect": effect.value,
            "effect_low": np.maximum(effect.value - effect.margin, -1),
            "effect_high": np.minimum(effect.value + effect.margin, 1),
        }
        return pl.DataFrame(columns).fill_nan(None).sort("mean_abs_shap", descending=True, maintain_order=True)

    @cached_property
    def accuracy(self) -> pl.DataFrame:
        values, group = self._values
        if self.holdout:
            fold = np.where(np.isin(values, self.holdout), 0, NEVER)
        elif len(values) > 1:
            fold = np.arange(len(values)) % MOST_FOLDS
        else:
            values, group, fold = values * SENTENCE_FOLDS, sentence_folds(self.patterns)[0], np.arange(SENTENCE_FOLDS)
        hits = pl.DataFrame({"value": values, **vars(held_out(self.patterns, group, fold))}).filter(fold != NEVER)
        table = hits.group_by("value", maintain_order=True).sum()
        scores = table.select(
            accuracy=pl.col("trees") / pl.col("sides"),
            baseline=pl.col("majority") / pl.col("sides"),
            votes=(pl.col("sides") / 2).cast(pl.Int64),
            logistic=pl.col("logistic") / pl.col("sides"),
            decisive_accuracy=(pl.col("decisive_trees") / pl.col("decisive_sides")).fill_nan(None),
            decisive_votes=(pl.col("decisive_sides") / 2).cast(pl.Int64),
        )
        name = f"held_out_{self.field}" if self.field in scores.columns else self.field
        return scores.insert_column(0, table["value"].alias(name))

    @property
    def tested_on(self) -> str:
        """What is left out of training to measure accuracy, in the plural."""
        several = self.holdout or len(self._values[0]) > 1
        return f"{spoken(self.field) if several else sentence_folds(self.patterns)[1]}s"

    @property
    def can_be_tested(self) -> bool:
        """A holdout must leave votes on both sides of the split."""
        if not self.holdout:
            return True
        values, value_of_vote = self._values
        trained = int((~np.isin(values, self.holdout))[value_of_vote].sum())
        return FEWEST_VOTES <= trained < len(value_of_vote)

    def gains(self, system: str) -> pl.DataFrame | None:
        votes = self.explanation.patterns.votes
        index = votes.systems.index(system)
        if ((votes.a == index) | (votes.b == index)).sum() < FEWEST_VOTES:
            return None
        found = self.explanation.gains(index)
        ends = {"low": found.value - found.margin, "high": found.value + found.margin, "clear": found.is_clear}
        return pl.DataFrame({"axis": self.patterns.axes, "gain": found.value, **ends}).sort("gain", descending=True)

    @cached_property
    def _values(self) -> tuple[list[str], Ints]:
        if self.field not in self.rows.fields:
            return [ALL], np.zeros(len(self.patterns.votes), dtype=np.intp)
        return coded(self.rows.select(self.field).to_series().filter(self.used))
