"""From bytes to text. chardet scores the encodings; where it is unsure, the user chooses."""

import io
import re
from collections.abc import Sequence
from itertools import islice
from os.path import commonprefix

import chardet

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
SPREADSHEET_ENCODINGS = (*_UNICODE, "cp1251", "gb18030", "cp1252")
# These are scored too, so that a file in one of them is refused.
_OTHERS = (
    *("koi8-r", "koi8-u", "cp866", "mac-cyrillic", "mac-roman", "cp437", "cp850", "cp852"),
    *("cp1250", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("cp932", "euc_jis_2004", "cp949", "big5hkscs"),
)
_SURE = 10  # on a few words, a wrong candidate leads the right one by less than this factor
_CLOSE = 1.25  # the lead that is needed over the other encodings, which are rarer
# A few Chinese words often score higher as Korean. Mac Cyrillic has nearly the same small letters.
_OWN_LEADS = {"cp949": 0.5, "mac-cyrillic": 1}
_BETWEEN_CELLS = re.compile(rb"[,;\t\r\n]|(?<=\d) | (?=[-\d])")
# Windows-1251 and Windows-1252 have their letters in the same places. The last capital is left
# as it is, because its small letter is the byte 0xFF, which would rule out GBK.
_WORD_IN_CAPITALS = re.compile(rb"(?<![^ ])[A-Z\xc0-\xdf]{3,} ")
_TO_SMALL = bytes.maketrans(bytes(range(0xC0, 0xDF)), bytes(range(0xE0, 0xFF)))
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
    scores = _scores(sample, {*candidates, *others})
    if not scores:
        raise ValueError(f"it is neither text nor an xlsx workbook; {_ADVICE}")
    possible = [encoding for encoding in scores if encoding in candidates] or ["utf-8"]
    best = possible[0]
    readings = {encoding: sample.decode(encoding, "replace") for encoding in [*possible, *scores]}
    has_word = re.search(rb"\S\S", sample)  # one character is no evidence, whatever it scores
    for other, score in scores.items():
        lead = _SURE if other in candidates else _OWN_LEADS.get(other, _CLOSE)
        is_beaten = has_word and scores.get(best, 0) > lead * score
        if readings[other] != readings[best] and not is_beaten:
            raise ValueError(_doubt({name: readings[name] for name in [best, other, *possible]}))
    return best


def _scores(sample: bytes, encodings: set[str]) -> dict[str, float]:
    """The best comes first. chardet knows few words in capitals, so it gets them small too."""
    small = b"".join(_WORD_IN_CAPITALS.findall(sample)).translate(_TO_SMALL).lower()
    guesses = chardet.detect_all(
        sample + small, ignore_threshold=True, compat_names=False, include_encodings=encodings
    )
    return {guess["encoding"]: guess["confidence"] for guess in guesses if guess["encoding"]}


def _doubt(readings: dict[str, str]) -> str:
    """A message that shows each reading from just before the place where the first two differ."""
    start = max(len(commonprefix(list(readings.values())[:2])) - 20, 0)
    shown = (
        f'With encoding="{encoding}" it holds {text[start : start + 40].strip()!r}.'
        for encoding, text in readings.items()
    )
    return (
        f"its encoding is not certain. {' '.join(shown)} "
        "Pass the right one, or save the file as CSV UTF-8 or xlsx"
    )


def _sample(data: bytes) -> bytes:
    """The cells that are not ASCII, once each: among numbers and English, chardet misses them."""
    if b"\0" in data[:4096]:  # such bytes cannot be cut into cells
        return data[:4096]
    lines = [] if data.isascii() else (line for line in io.BytesIO(data) if not line.isascii())
    cells = dict.fromkeys(_BETWEEN_CELLS.split(b"".join(islice(lines, 2000))))
    # The last space matters: chardet forgives half a two-byte character at the very end.
    return b"".join(cell + b" " for cell in cells if not cell.isascii())
