"""From bytes to text. chardet scores the encodings; where it is unsure, the user chooses."""

import io
import re
from collections.abc import Sequence
from itertools import islice

import chardet

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
SPREADSHEET_ENCODINGS = (*_UNICODE, "cp1251", "gb18030", "cp1252")
# The other encodings that people save tables in. A file is refused if one of them gives other
# letters, and scores this many times as high as the chosen encoding.
_RIVALS: dict[str, float] = {
    **dict.fromkeys(["mac-cyrillic", "mac-roman", "cp1253", "cp1254", "koi8-r", "koi8-u"], 1),
    **dict.fromkeys(["cp1250", "cp1257", "cp932", "big5hkscs"], 1.4),
    **dict.fromkeys(["cp850", "cp866", "cp874", "cp1255", "cp1256"], 3),
    "cp949": 2.2,
    "cp1252": 1 / 20,  # a few accents among English letters never score high
}
# Words in capitals score high in these, whatever their real encoding is.
_RIVALS_FOR_CAPITALS = _RIVALS | dict.fromkeys(["koi8-r", "koi8-u", "cp874", "cp1256"], 12)
_LOW_SCORE = 0.03  # chardet gives this to a word or two, which may be Russian or Chinese
_ADVICE = 'pass the right encoding=, such as "cp1251" or "gbk", or save it as CSV UTF-8 or xlsx'


def decode(
    data: bytes, encoding: str | None = None, candidates: Sequence[str] = SPREADSHEET_ENCODINGS
) -> str:
    """The text, in the given encoding or in the candidate that is clearly the most likely."""
    encoding = encoding or _likely_encoding(_sample(data), candidates)
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise ValueError(f"encoding: there is no text encoding {encoding!r}") from None
    except UnicodeError:
        raise ValueError(f"it is not {encoding} text; {_ADVICE}") from None
    if "\0" in text:
        raise ValueError(f"it holds zero bytes, which {encoding} text does not; {_ADVICE}")
    return text


def _likely_encoding(sample: bytes, candidates: Sequence[str]) -> str:
    known = {*SPREADSHEET_ENCODINGS, *_RIVALS}
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, compat_names=False, include_encodings=known
    )
    scores = {guess["encoding"]: guess["confidence"] for guess in guesses if guess["encoding"]}
    if not scores:
        raise ValueError(f"it is neither text nor an xlsx workbook; {_ADVICE}")
    best = next((encoding for encoding in scores if encoding in candidates), "utf-8")
    reading = sample.decode(best, "replace")
    capitals = any(map(str.isupper, reading.split())) and not re.search("[а-я][А-Я]", reading)
    rivals = _RIVALS_FOR_CAPITALS if capitals else _RIVALS
    if best != "cp1252" and scores.get(best, 0) < _LOW_SCORE:
        rivals = rivals | dict.fromkeys(candidates, 1 / 20)
    for other, score in scores.items():
        other_reading = sample.decode(other, "replace")
        if other_reading != reading and score >= rivals.get(other, 1) * scores.get(best, 0):
            raise ValueError(
                f'its encoding is not certain. With encoding="{best}" it holds {reading[:40]!r}. '
                f'With encoding="{other}" it holds {other_reading[:40]!r}. Pass the right one, '
                "or save the file as CSV UTF-8 or xlsx"
            )
    return best


def _sample(data: bytes) -> bytes:
    """The cells that are not ASCII, once each: among numbers and English, chardet misses them."""
    if b"\0" in data[:4096]:  # such bytes cannot be cut into cells
        return data[:4096]
    lines = [] if data.isascii() else (line for line in io.BytesIO(data) if not line.isascii())
    cells = dict.fromkeys(re.split(rb"[,;\t\r\n]", b"".join(islice(lines, 2000))))
    # The last space matters: chardet forgives half a two-byte character at the very end.
    return b"".join(cell + b" " for cell in cells if not cell.isascii())
