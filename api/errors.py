"""The one exception that means "the user can fix this". Every layer may import it."""

import errno
import os
from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 12


class VoicerankError(ValueError):
    """A mistake in a file, a filter or an option. The message gives the cause and the next step.

    It names an option by its keyword, as in `min_votes` or `interval="vote"`. See `wording.with_options`.
    """


class NoData(VoicerankError):
    """The question is sound, but the study or the slice holds nothing that answers it."""


class Damaged(VoicerankError):
    """A file of the workspace is missing or corrupt."""

    def __init__(self, damage: str) -> None:
        super().__init__(
            f"The workspace is damaged: {damage}. Restore a backup, or return to its newest good state with: "
            "voicerank repair"
        )
        self.damage = damage


class CannotWrite(VoicerankError):
    """The disk is full, or the folder is read-only."""

    def __init__(self, what: object, cause: BaseException) -> None:
        said, full = str(getattr(cause, "strerror", None) or cause).rstrip("."), os.strerror(errno.ENOSPC)
        super().__init__(
            f"Cannot write {what}: {full if full in said else said}. Nothing was changed. "
            "Check its permissions and the free space on its disk."
        )


def explained(error: OSError) -> str:
    """What the system refused, for a failure that no step has put in its own words."""
    cause = f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}"
    return f"{cause}. Free some space on that disk, and try again." if error.errno == errno.ENOSPC else cause


def unknown(what: str, value: object, known: Iterable[str]) -> VoicerankError:
    """The error for a name that is not among `known`, with the near ones listed."""
    choices = sorted(known)
    by_folded = {choice.casefold(): choice for choice in choices}
    near = [by_folded[match] for match in get_close_matches(str(value).casefold(), by_folded)]
    message = f'Unknown {what} "{value}".'
    if near:
        message += f" Did you mean {' or '.join(near)}?"
    if choices:
        rest = len(choices) - _MOST_LISTED
        message += f" Known: {', '.join(choices[:_MOST_LISTED])}{f' and {rest:,} more' if rest > 0 else ''}."
    return VoicerankError(message)


def require_choice(what: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise unknown(what, value, choices)
