"""The questions on listening tests."""

from voicerank.questions.leaderboard import LeaderboardQuestions


class ListeningGroup(LeaderboardQuestions):
    pass
