"""A report, and its rendering as one HTML file."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from importlib.resources import files
from pathlib import Path

from voicerank.errors import VoicerankError
from voicerank.questions.answer import SIMULATED
from voicerank.questions.choosing.shortlist import Shortlist
from voicerank.questions.choosing.wording import Limits
from voicerank.questions.preference.leaderboard import Leaderboard
from voicerank.report.sections import Section
from voicerank.warehouse.queries.slices import Slice
from voicerank.warehouse.storage.disk import replacing

_WIDTHS = (700, 350)
"""For a page and for a phone, in pixels."""


@dataclass(frozen=True, eq=False)
class Report:
    """The answers are fixed when the report is made. Its charts are drawn when `html` is first read."""

    title: str
    sections: tuple[Section, ...]
    filters: Slice
    limits: Limits
    made_on: date
    simulated: bool

    @property
    def headline(self) -> str:
        """The recommendation if there are limits, else who leads."""
        leading = Shortlist if self.limits.phrases else Leaderboard
        answers = [section.answer for section in self.sections if not section.grid]
        return " ".join(answer.headline for answer in [a for a in answers if isinstance(a, leading)] or answers[:1])

    @cached_property
    def html(self) -> str:
        import jinja2

        from voicerank.report.svg import as_svgs

        drawn = [figure.draw() for section in self.sections for figure in section.figures]
        environment = jinja2.Environment(
            autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        template = environment.from_string(files("voicerank.report").joinpath("report.html").read_text("utf-8"))
        return template.render(
            report=self,
            made_on=f"{self.made_on.day} {self.made_on:%B %Y}",
            simulated=SIMULATED if self.simulated else "",
            has_votes=any(isinstance(section.answer, Leaderboard) for section in self.sections),
            notes=self._notes(),
            drawn=iter(as_svgs(drawn, _WIDTHS)),
        )

    def save(self, out: str | Path) -> Path:
        path = Path(out)
        # The suffix also keeps a slip of the hand from replacing a file of votes.
        if path.suffix.lower() not in (".html", ".htm"):
            raise VoicerankError(f"A report is an HTML file, so its name ends in .html; {path} does not.")
        html = self.html
        with replacing(path) as draft:
            draft.write_text(html, "utf-8", errors="replace")
        return path

    def __repr__(self) -> str:
        return f"{self.title}: {self.headline}\nSections: {', '.join(section.title for section in self.sections)}"

    def _notes(self) -> list[list[str]]:
        """Each section's notes, without those that the section before it gave."""
        notes = [section.answer.notes for section in self.sections]
        return [[note for note in own if note not in before] for own, before in zip(notes, [(), *notes], strict=False)]
