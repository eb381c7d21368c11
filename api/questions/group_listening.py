"""The questions on listening tests."""

from voicerank.questions.listening import ListeningQuestions


class ListeningGroup(ListeningQuestions):
    pass
