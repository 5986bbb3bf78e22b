"""Telling when two labels are the same word."""

import re
import unicodedata
from functools import lru_cache

# Few names have such a pair of characters, and the others are spared the time that ftfy takes to load.
MAY_BE_MOJIBAKE = re.compile(r"[Â-ô][^\0-\x7fÀ-ÿ]")


def whole_letters(name: str) -> str:
    """One form of each letter: é is not e and an accent, nor the Ã© that Excel makes of it."""
    if name.isascii():
        return name
    if MAY_BE_MOJIBAKE.search(name):
        from ftfy import fix_encoding

        name = fix_encoding(name)
    return unicodedata.normalize("NFC", name).replace("\xa0", " ").removeprefix("\ufeff")


@lru_cache(4096)
def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation: `Home Team` and `home_team` are alike."""
    return re.sub(r"[^\w<>%]|_", "", unicodedata.normalize("NFKC", whole_letters(name)).casefold())
