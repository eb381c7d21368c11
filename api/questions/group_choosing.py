"""The questions on prices, the shortlist and the report."""

from voicerank.questions.leaderboard import LeaderboardQuestions


class ChoosingGroup(LeaderboardQuestions):
    pass
