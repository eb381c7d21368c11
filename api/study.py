"""`Study`: the one way in for pages, commands and notebooks."""

from voicerank.questions.console import ConsoleQuestions
from voicerank.questions.group_choosing import ChoosingGroup
from voicerank.questions.group_comparing import ComparingGroup
from voicerank.questions.group_explaining import ExplainingGroup
from voicerank.questions.group_listening import ListeningGroup
from voicerank.questions.group_measuring import MeasuringGroup
from voicerank.questions.group_scoring import ScoringGroup
from voicerank.questions.imports import ImportQuestions
from voicerank.questions.leaderboard import LeaderboardQuestions
from voicerank.questions.overview import OverviewQuestions


class Study(
    ExplainingGroup,
    ComparingGroup,
    ScoringGroup,
    ChoosingGroup,
    ListeningGroup,
    MeasuringGroup,
    ConsoleQuestions,
    ImportQuestions,
    LeaderboardQuestions,
    OverviewQuestions,
):
    """A workspace, with one method for each question. Open one with `voicerank.open`.

    Questions take `where`, `since` and `until` to select rows, and return an `Answer`.
    """
