"""Telling when two labels are the same word."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache


def whole_letters(name: str) -> str:
    """One form of each letter: é is not e and an accent, nor the Ã© that Excel makes of it."""
    if name.isascii():
        return name
    # In capitals, RENÉ’S could pass for such a slip.
    if "Ã" in name or not name.isupper():
        with suppress(UnicodeError):
            name = name.encode("windows-1252").decode("utf-8-sig")
    return unicodedata.normalize("NFC", name).replace("\xa0", " ")


@lru_cache(4096)
def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation: `Home Team` and `home_team` are alike."""
    return re.sub(r"[^\w<>%]|_", "", unicodedata.normalize("NFKC", whole_letters(name)).casefold())
