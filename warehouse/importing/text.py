"""Opening a text file in the encoding that the user named."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing.options import Options


@contextmanager
def open_text(path: Path, options: Options) -> Iterator[TextIO]:
    name = options.encoding or "UTF-8"
    try:
        text = path.open(encoding="utf-8-sig" if codecs.lookup(name).name == "utf-8" else name)
    except LookupError:
        raise VoicerankError(f'Unknown --encoding "{name}". Usual ones are cp1252 and utf-16.') from None
    try:
        with text:
            yield text
    except UnicodeError:
        raise VoicerankError(
            f"{path.name} is not {name} text. Name its encoding with --encoding: cp1252 for Excel's CSV on "
            'Western Windows, utf-16 for its "Unicode text".'
        ) from None
