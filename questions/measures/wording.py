"""Machine scores in words."""

import polars as pl

from voicerank.analytics.measures.definitions import describe, in_order
from voicerank.analytics.measures.summary import with_faults
from voicerank.wording import counted, listed

MACHINE = "These are machine scores: programs gave them, not listeners, and they enter no leaderboard."


def named(measure: str) -> str:
    """As it reads within a sentence."""
    title = describe(measure).title
    return title if title[1:2].isupper() else title[:1].lower() + title[1:]


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def fault_notes(scores: pl.DataFrame) -> list[str]:
    """From whole clips' `system sentence measure value`."""
    faulty = with_faults(scores).filter("faulty").sort("system", "sentence")
    clips = {
        name: [f"{system}/{sentence}" for system, sentence in faulty.filter(measure=name)["system", "sentence"].rows()]
        for name in in_order(set(faulty["measure"]))
    }
    return [
        f"{counted(len(found), 'clip')} with {describe(name).fault}: {listed(found)}." for name, found in clips.items()
    ]


def problem(measure: str, mean: float, typical: float | None, faulty: float | None, clips: int) -> str:
    """How a measure collapses."""
    meaning = describe(measure)
    if faulty is not None:
        return f"{meaning.fault} in {round(faulty * clips):,} of {counted(clips, 'clip')} checked"
    return f"{named(measure)} of {mean:{meaning.format}} where the others have {typical:{meaning.format}}"
