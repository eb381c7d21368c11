"""The types of a command's study, filters and answer. Only the type checker imports them, so help stays quick."""

from typing import TYPE_CHECKING, Any

__all__ = ["Answer", "Filters", "Study"]

if TYPE_CHECKING:
    from voicerank.questions.answer import Answer
    from voicerank.questions.context import Filters
    from voicerank.study import Study
else:
    Answer = Filters = Study = Any
