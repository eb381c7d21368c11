"""Listening tasks, one to a module, under the names that a test's file gives them."""

from voicerank.arena.tasks.mos import OpinionScore
from voicerank.arena.tasks.preference import Preference
from voicerank.arena.tasks.pronunciation import SpanVerdict
from voicerank.arena.tasks.task import Task

TASKS: dict[str, type[Task]] = {"preference": Preference, "mos": OpinionScore, "pronunciation": SpanVerdict}
