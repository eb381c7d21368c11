"""The questions on machine measures."""

from voicerank.questions.leaderboard import LeaderboardQuestions


class MeasuringGroup(LeaderboardQuestions):
    pass
