"""One clip with some words marked, and a verdict on how they are spoken."""

import re
from collections.abc import Iterable
from dataclasses import replace

from voicerank.arena.clips import SENTENCES_FILE
from voicerank.arena.steps import Choice
from voicerank.arena.tasks.task import Given, Task
from voicerank.errors import VoicerankError
from voicerank.warehouse.listening.trials import Item


class SpanVerdict(Task):
    kind = "pronunciation"
    needs = f'Mark the words in a column "span" of {SENTENCES_FILE}, with | between several.'

    @property
    def usual_question(self) -> str:
        return "Are the marked words spoken correctly?"

    @property
    def choices(self) -> tuple[Choice, ...]:
        return tuple(Choice(verdict, verdict.title(), verdict[0].upper()) for verdict in ("yes", "no", "unclear"))

    def items_of(self, item: Item) -> Iterable[Item]:
        spans, categories = (re.split(r"\s*\|\s*", item.attributes.get(name, "")) for name in ("span", "category"))
        if len(categories) not in (1, len(spans)):
            raise VoicerankError(f'The sentence "{item.sentence}" needs one category, or one for each of its spans.')
        for span, category in dict(zip(spans, categories * len(spans), strict=False)).items():
            if span:
                yield replace(item, span=span, attributes={**item.attributes, "category": category})

    def passes_check(self, item: Item, answer: str) -> bool:
        return answer != "yes"

    def cells(self, given: Given) -> dict[str, object]:
        item = given.item
        category = item.attributes.get("category")
        return {"system": item.sides[0].system, "verdict": given.answer, "span": item.span, "category": category}
