"""Reading a file with the options that a refusal would suggest, so that only those that work are suggested."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing import census, plausibility
from voicerank.warehouse.importing.advice.bad_rows import refusal_of
from voicerank.warehouse.importing.census import Census
from voicerank.warehouse.importing.inputs import Inputs
from voicerank.warehouse.importing.interpret import Interpreter
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.plausibility import OddSystems
from voicerank.warehouse.importing.recognising import AS_A_FORM, NotRecognised
from voicerank.warehouse.importing.shapes import questions
from voicerank.warehouse.importing.table import BATCH_ROWS
from voicerank.warehouse.refusals import Blank, Refusal, Remedy

_MOST_SHOWN, _MOST_TRIALS, _MOST_FILES, _DEEPEST = 4, 24, 20, 4


@contextmanager
def advising(inputs: Inputs, options: Options) -> Iterator[None]:
    """A refusal leaves the block with whole sets of options as its remedies, each with what it gave."""
    try:
        yield
    except Refusal as refusal:
        raise advised(refusal, inputs, options) from None


def advised(refusal: Refusal, inputs: Inputs, options: Options) -> Refusal:
    shown: dict[str, Remedy] = {}
    for remedy in _Trials(inputs).remedies(refusal, options, _DEEPEST):
        # Two ways to one board need not both be shown.
        board = remedy.gives.partition(" System: ")[0] if " System: " in remedy.gives else remedy.when
        shown.setdefault(f"{board} {[remedy.options.get(name) for name in ('scale', 'date_order')]}", remedy)
        if len(shown) == _MOST_SHOWN:
            break
    return Refusal(refusal.cause, *shown.values(), files=inputs.names)


@dataclass
class _Trials:
    inputs: Inputs
    left: int = _MOST_TRIALS

    def remedies(self, refusal: Refusal, options: Options, depth: int) -> Iterator[Remedy]:
        """One remedy may lead to another refusal, as naming the score leads to its scale. Both are then answered."""
        unfinished, has_worked = [], False
        for remedy in self._candidates(refusal, options):
            changed = options.updated(remedy.options)
            if remedy.gives or remedy.has_blanks:
                has_worked |= bool(remedy.gives)
                yield replace(remedy, options=changed.keywords())
            elif self.left and depth and changed.keywords() != options.keywords():
                self.left -= 1
                try:
                    tried = [Remedy(remedy.when, changed.keywords(), self._gives(changed))]
                except Refusal as further:
                    # A reading that needs rows skipped, or its odd systems confirmed, is no reading to suggest.
                    after = (r for r in self.remedies(further, changed, depth - 1) if not _overrules(r, changed))
                    tried = [replace(r, when=f"{remedy.when}, and {r.when}") for r in islice(after, _branches(further))]
                except VoicerankError:
                    continue
                unfinished += [each for each in tried if each.has_blanks]
                has_worked |= any(each.gives for each in tried)
                yield from (each for each in tried if each.gives)
        yield from unfinished[:1]
        if isinstance(refusal, NotRecognised) and depth == _DEEPEST:
            yield from (
                replace(r, options=options.updated(r.options).keywords())
                for r in _by_hand(refusal, has_worked or bool(unfinished))
            )

    def _candidates(self, refusal: Refusal, options: Options) -> Iterator[Remedy]:
        from voicerank.warehouse.importing.advice.proposals import proposals

        if isinstance(refusal, NotRecognised):
            yield from islice(proposals(refusal.draft, refusal.found, self._tables(options)), 6)
        elif isinstance(refusal, OddSystems):
            layout = refusal.layout
            found = {n: c for n, c in layout.columns.items() if layout.fields[n].type not in ("system", "kept")}
            is_derived = (layout.origin("sentence") or "").startswith("the name in")
            found = {name: column for name, column in found.items() if name != "sentence" or not is_derived}
            others = proposals(layout.draft, found, self._tables(options))
            doubted = layout.columns.get("system", "")
            yield from islice((each for each in others if each.options.get("map", {}).get("system") != doubted), 4)
        yield from refusal.remedies

    def _tables(self, options: Options) -> int:
        return sum(map(len, self.inputs.tables(options)))

    def _gives(self, options: Options) -> str:
        censuses, is_whole = [], len(self.inputs.tables(options)) <= _MOST_FILES
        for layout in self.inputs.layouts(options, _MOST_FILES)[0]:
            batches = layout.table.batches(BATCH_ROWS)
            batch = Interpreter(layout, options).interpret(next(batches)[0])
            if batch.problems.height and not options.skip_invalid:
                raise refusal_of(layout, batch)
            censuses.append(Census(layout))
            censuses[-1].add(batch.rows)
            is_whole &= not any(rest.height for rest, _ in islice(batches, 1))
        if not any(each.rows for each in censuses):
            raise VoicerankError("No row can be read.")
        plausibility.check(censuses)
        return ("" if is_whole else "from its first rows ") + " ".join(census.description(censuses))


def _overrules(remedy: Remedy, before: Options) -> bool:
    return (
        remedy.when.endswith(plausibility.CONFIRMED) or bool(remedy.options.get("skip_invalid")) > before.skip_invalid
    )


def _branches(refusal: Refusal) -> int:
    """Where a choice of direction is left, both ways are shown."""
    is_open = isinstance(refusal, NotRecognised | OddSystems) or any(
        {"value", "positive", "date_order"} & r.options.keys() for r in refusal.remedies
    )
    return 2 if is_open else 1


def _by_hand(refusal: NotRecognised, has_worked: bool) -> Iterator[Remedy]:
    """What is left to the user where the cells suggest nothing."""
    is_a_form = len(questions.answer_columns(refusal.draft, refusal.found)) > 2 and "system" not in refusal.found
    if is_a_form:
        yield AS_A_FORM
    if not has_worked:
        yield Remedy("it has these columns", {"map": dict.fromkeys(refusal.closest.missing, Blank("COLUMN"))})
        yield Remedy("it has another shape, in which it is the table `file`", {"query": Blank("SQL")})
