"""Opening a text file in the encoding that the user named."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.refusals import Refusal, Remedy


@contextmanager
def open_text(path: Path, options: Options) -> Iterator[TextIO]:
    name = options.encoding or "UTF-8"
    try:
        text = path.open(encoding="utf-8-sig" if codecs.lookup(name).name == "utf-8" else name)
    except LookupError:
        raise VoicerankError(f'Unknown encoding "{name}". Usual ones are cp1252 and utf-16.') from None
    try:
        with text:
            yield text
    except UnicodeError:
        raise Refusal(
            f"{path.name} is not {name} text. Name its encoding.",
            Remedy("it is Excel's CSV on Western Windows", {"encoding": "cp1252"}),
            Remedy("it is Excel's or Qualtrics' Unicode text", {"encoding": "utf-16"}),
        ) from None
