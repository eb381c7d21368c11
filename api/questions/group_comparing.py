"""The questions on comparisons and raters."""

from voicerank.questions.leaderboard import LeaderboardQuestions


class ComparingGroup(LeaderboardQuestions):
    pass
