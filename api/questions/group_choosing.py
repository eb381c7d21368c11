"""The questions on prices, the shortlist and the report."""

from voicerank.questions.report import ReportQuestions


class ChoosingGroup(ReportQuestions):
    pass
