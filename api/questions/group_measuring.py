"""The questions on machine measures."""

from voicerank.questions.measure_clips import MeasureClips
from voicerank.questions.measure_trust import MeasureTrust
from voicerank.questions.measures import MeasureQuestions


class MeasuringGroup(MeasureClips, MeasureQuestions, MeasureTrust):
    pass
