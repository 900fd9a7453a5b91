"""From bytes to text. chardet scores the encodings; where it is unsure, the user chooses."""

import io
import re
from collections.abc import Sequence
from itertools import islice

import chardet

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
SPREADSHEET_ENCODINGS = (*_UNICODE, "cp1251", "gb18030", "cp1252")
# These are scored too, so that a file in one of them is refused.
_OTHERS = (
    *("koi8-r", "koi8-u", "cp866", "mac-cyrillic", "mac-roman", "cp850", "cp1250", "cp1253"),
    *("cp1254", "cp1255", "cp1256", "cp1257", "cp874", "cp932", "cp949", "big5hkscs"),
)
_SURE = 10  # on a few words, a wrong candidate leads the right one by less than this factor
_HANDICAPS = {"cp949": 0.5}  # a few Chinese words often score a little higher as Korean
_BETWEEN_CELLS = re.compile(rb"[,;\t\r\n]|(?<=\d) | (?=[-\d])")
_ADVICE = 'pass the right encoding=, such as "cp1251" or "gbk", or save it as CSV UTF-8 or xlsx'


def decode(
    data: bytes,
    encoding: str | None = None,
    candidates: Sequence[str] = SPREADSHEET_ENCODINGS,
    others: Sequence[str] = _OTHERS,
) -> str:
    """The text, in the given encoding or in the candidate that is clearly the most likely."""
    encoding = encoding or _likely_encoding(_sample(data), candidates, others)
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise ValueError(f"encoding: there is no text encoding {encoding!r}") from None
    except UnicodeError:
        raise ValueError(f"it is not {encoding} text; {_ADVICE}") from None
    if "\0" in text:
        raise ValueError(f"it holds zero bytes, which {encoding} text does not; {_ADVICE}")
    return text


def _likely_encoding(sample: bytes, candidates: Sequence[str], others: Sequence[str]) -> str:
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, compat_names=False, include_encodings={*candidates, *others}
    )
    scores = {guess["encoding"]: guess["confidence"] for guess in guesses if guess["encoding"]}
    if not scores:
        raise ValueError(f"it is neither text nor an xlsx workbook; {_ADVICE}")
    best = next((encoding for encoding in scores if encoding in candidates), "utf-8")
    reading = sample.decode(best, "replace")
    for other, score in scores.items():
        other_reading = sample.decode(other, "replace")
        lead = _SURE if other in candidates else _HANDICAPS.get(other, 1)
        if other_reading != reading and scores.get(best, 0) <= lead * score:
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
    cells = dict.fromkeys(_BETWEEN_CELLS.split(b"".join(islice(lines, 2000))))
    # The last space matters: chardet forgives half a two-byte character at the very end.
    sample = b"".join(cell + b" " for cell in cells if not cell.isascii())
    # chardet has seen few Russian words in capitals, so it gets them in small letters too.
    capitals = b"".join(re.findall(rb"(?<![^ ])[\xc0-\xdf]{3,} ", sample))
    return sample + capitals.decode("cp1251").lower().encode("cp1251")
