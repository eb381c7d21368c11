"""The questions on why a system wins."""

from voicerank.questions.leaderboard import LeaderboardQuestions


class ExplainingGroup(LeaderboardQuestions):
    pass
