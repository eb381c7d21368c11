"""The questions on why a system wins."""

from voicerank.questions.audio import AudioQuestions
from voicerank.questions.axes import AxisQuestions
from voicerank.questions.leaderboard import LeaderboardQuestions


class ExplainingGroup(AxisQuestions, AudioQuestions, LeaderboardQuestions):
    pass
