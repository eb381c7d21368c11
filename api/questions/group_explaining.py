"""The questions on why a system wins."""

from voicerank.questions.audio import AudioQuestions
from voicerank.questions.drivers import DriverQuestions
from voicerank.questions.leaderboard import LeaderboardQuestions
from voicerank.questions.plan import PlanQuestions
from voicerank.questions.reliability import ReliabilityQuestions
from voicerank.questions.weak_spots import WeakSpotQuestions


class ExplainingGroup(
    DriverQuestions, ReliabilityQuestions, PlanQuestions, WeakSpotQuestions, AudioQuestions, LeaderboardQuestions
):
    pass
