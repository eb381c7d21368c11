"""The questions on comparisons and raters."""

from voicerank.questions.agreement import AgreementQuestions
from voicerank.questions.compare_parts import ComparePartsQuestions
from voicerank.questions.exclusion import ExclusionQuestions
from voicerank.questions.head_to_head import HeadToHeadQuestions
from voicerank.questions.raters import RaterQuestions
from voicerank.questions.sensitivity import SensitivityQuestions
from voicerank.questions.timeline import TimelineQuestions


class ComparingGroup(
    ComparePartsQuestions,
    HeadToHeadQuestions,
    TimelineQuestions,
    RaterQuestions,
    ExclusionQuestions,
    SensitivityQuestions,
    AgreementQuestions,
):
    pass
