"""`Study`: the one way in for pages, commands and notebooks."""

from voicerank.questions.agreement import AgreementQuestions
from voicerank.questions.audio import AudioQuestions
from voicerank.questions.axes import AxisQuestions
from voicerank.questions.compare import CompareQuestions
from voicerank.questions.compare_parts import ComparePartsQuestions
from voicerank.questions.console import ConsoleQuestions
from voicerank.questions.drivers import DriverQuestions
from voicerank.questions.exclusion import ExclusionQuestions
from voicerank.questions.first_played import FirstPlayedQuestions
from voicerank.questions.head_to_head import HeadToHeadQuestions
from voicerank.questions.imports import ImportQuestions
from voicerank.questions.leaderboard import LeaderboardQuestions
from voicerank.questions.listening import ListeningQuestions
from voicerank.questions.long_recordings import LongRecordingQuestions
from voicerank.questions.measure_clips import MeasureClipQuestions
from voicerank.questions.measure_trust import MeasureTrustQuestions
from voicerank.questions.measures import MeasureQuestions
from voicerank.questions.mos import MosQuestions
from voicerank.questions.mos_checks import MosCheckQuestions
from voicerank.questions.overview import OverviewQuestions
from voicerank.questions.plan import PlanQuestions
from voicerank.questions.prices import PriceQuestions
from voicerank.questions.pronunciation import PronunciationQuestions
from voicerank.questions.raters import RaterQuestions
from voicerank.questions.reliability import ReliabilityQuestions
from voicerank.questions.report import ReportQuestions
from voicerank.questions.sensitivity import SensitivityQuestions
from voicerank.questions.shortlist import ShortlistQuestions
from voicerank.questions.speed import SpeedQuestions
from voicerank.questions.timeline import TimelineQuestions
from voicerank.questions.weak_spots import WeakSpotQuestions


# A group of questions comes before those that it builds on.
class Study(
    ImportQuestions,
    OverviewQuestions,
    ConsoleQuestions,
    ComparePartsQuestions,
    CompareQuestions,
    HeadToHeadQuestions,
    TimelineQuestions,
    DriverQuestions,
    AxisQuestions,
    WeakSpotQuestions,
    ReliabilityQuestions,
    PlanQuestions,
    SensitivityQuestions,
    AgreementQuestions,
    RaterQuestions,
    FirstPlayedQuestions,
    ExclusionQuestions,
    MosCheckQuestions,
    MosQuestions,
    LongRecordingQuestions,
    PronunciationQuestions,
    ReportQuestions,
    ShortlistQuestions,
    PriceQuestions,
    SpeedQuestions,
    MeasureClipQuestions,
    MeasureQuestions,
    MeasureTrustQuestions,
    ListeningQuestions,
    AudioQuestions,
    LeaderboardQuestions,
):
    """A workspace, with one method for each question. Open one with `voicerank.open`.

    Questions take `where`, `since` and `until` to select rows, and return an `Answer`.
    """
