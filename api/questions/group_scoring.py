"""The questions on scores and pronunciation."""

from voicerank.questions.long_recordings import LongRecordingQuestions
from voicerank.questions.mos_checks import MosCheckQuestions
from voicerank.questions.pronunciation import PronunciationQuestions


class ScoringGroup(LongRecordingQuestions, PronunciationQuestions, MosCheckQuestions):
    pass
