"""One file that tells the whole decision to someone who will install nothing."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Unpack

from voicerank.errors import VoicerankError, unknown
from voicerank.questions.choosing.shortlist import limits_of
from voicerank.questions.context import PUBLIC_FIELDS, Context, Filters, as_list
from voicerank.report.contents import sections_of
from voicerank.report.document import Report
from voicerank.warehouse import labels
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.queries.slices import Slice
from voicerank.wording import listed, spoken

TITLE = "Text-to-speech evaluation"


def report(
    context: Context,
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

    chosen = Slice.of(**filters)
    grid = labels.snake_case(grid) if grid else None
    allowed = as_list(public_fields)
    if provider and not context.is_public:
        allowed.append("provider")
    limits = limits_of(context, max_price, min_speed, open_weights, provider)
    viewer = _as_published(context, allowed, [*dict(chosen.where), *filter(None, [grid])])
    chosen = _as_stored(viewer, chosen)
    sections = sections_of(viewer, chosen, limits, grid)
    report = Report(title or TITLE, sections, chosen, limits, date.today(), context.simulated)
    if out is not None:
        report.save(out)
    return report


def _as_stored(context: Context, chosen: Slice) -> Slice:
    """The filters in the data's own spelling, such as Tamil for ta, by the first kind that they apply to."""
    for kind in KINDS:
        with suppress(VoicerankError):
            return context.rows(kind, where=chosen).slice
    return chosen


def _as_published(context: Context, fields: Iterable[str], named: Sequence[str]) -> Context:
    """The study as the report's readers may see it. They see the filters too, so those must be public."""
    fields, named = list(map(labels.snake_case, fields)), list(map(labels.snake_case, named))
    if "rater" in (*fields, *named):
        raise VoicerankError("A report never holds rater ids, so it cannot be filtered or split by rater.")
    if fields:
        context.require_owner()
    known = {field for kind in KINDS for field in context.fields(kind)}
    for field in fields:
        if field not in known and field not in PUBLIC_FIELDS:
            raise unknown("field", field, known)
    viewer = context if context.is_public else context.public(fields)
    shown = {field for kind in KINDS for field in viewer.fields(kind)}
    if private := [field for field in named if field in known - shown]:
        raise VoicerankError(
            f"A report prints its filters, and names no field beyond {listed(map(spoken, PUBLIC_FIELDS))} unless "
            f"you allow it. If its readers may see {spoken(private[0])}, add `public_fields={private[0]}`."
        )
    return viewer
