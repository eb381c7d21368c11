"""The questions on scores and pronunciation."""

from voicerank.questions.leaderboard import LeaderboardQuestions


class ScoringGroup(LeaderboardQuestions):
    pass
