"""A label without the differences in case, spaces and type that typing can cause."""

from collections.abc import Hashable
from unicodedata import normalize


def plain_spelling(label: Hashable) -> str:
    plain = "".join(filter(str.isprintable, normalize("NFKC", str(label))))
    return plain.replace(" ", "").casefold()
