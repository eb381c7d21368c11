"""One file that tells the whole decision to someone who will install nothing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack, cast

from voicerank.errors import VoicerankError, unknown
from voicerank.questions.base import PUBLIC_FIELDS, Filters
from voicerank.questions.shortlist import ShortlistQuestions
from voicerank.warehouse import labels
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.slices import Slice
from voicerank.wording import listed, spoken

if TYPE_CHECKING:
    from voicerank.report import Report
    from voicerank.study import Study

TITLE = "Text-to-speech evaluation"


class ReportQuestions(ShortlistQuestions):
    def report(
        self,
        out: str | Path | None = None,
        *,
        title: str | None = None,
        max_price: float | None = None,
        min_speed: float | None = None,
        open_weights: bool = False,
        provider: str | Sequence[str] | None = None,
        grid: str | None = None,
        public_fields: Iterable[str] = (),
        **filters: Unpack[Filters],
    ) -> Report:
        """One HTML file with no scripts and no network, written to `out` if given and held in `.html`.

        The limits are the shortlist's, and `grid` is the field whose values are the grid's rows, by default language.
        A report names no field beyond language, domain, accent, input type, arena and `public_fields`, and no rater.
        """
        from voicerank.report import Report
        from voicerank.report_contents import sections_of

        chosen = Slice.of(**filters)
        grid = labels.snake_case(grid) if grid else None
        allowed = [public_fields] if isinstance(public_fields, str) else list(public_fields)
        if provider and not self.is_public:
            allowed.append("provider")
        limits = self._limits(max_price, min_speed, open_weights, provider)
        viewer = self._as_published(allowed, [*dict(chosen.where), *filter(None, [grid])])
        chosen = viewer._as_stored(chosen)
        sections = sections_of(cast("Study", viewer), chosen, limits, grid)
        report = Report(title or TITLE, sections, chosen, limits, date.today(), self.simulated)
        if out is not None:
            report.save(out)
        return report

    def _as_stored(self, chosen: Slice) -> Slice:
        """The filters in the data's own spelling, such as Tamil for ta, by the first kind that they apply to."""
        for kind in KINDS:
            with suppress(VoicerankError):
                return self._rows(kind, where=chosen).slice
        return chosen

    def _as_published(self, fields: Iterable[str], named: Sequence[str]) -> Self:
        """The study as the report's readers may see it. They see the filters too, so those must be public."""
        fields, named = list(map(labels.snake_case, fields)), list(map(labels.snake_case, named))
        if "rater" in (*fields, *named):
            raise VoicerankError("A report never holds rater ids, so it cannot be filtered or split by rater.")
        if fields:
            self._require_owner()
        known = {field for kind in KINDS for field in self.fields(kind)}
        for field in fields:
            if field not in known and field not in PUBLIC_FIELDS:
                raise unknown("field", field, known)
        viewer = self if self.is_public else self.public(fields)
        shown = {field for kind in KINDS for field in viewer.fields(kind)}
        if private := [field for field in named if field in known - shown]:
            raise VoicerankError(
                f"A report prints its filters, and names no field beyond {listed(map(spoken, PUBLIC_FIELDS))} unless "
                f"you allow it. If its readers may see {spoken(private[0])}, add --public-field {private[0]}."
            )
        return viewer
