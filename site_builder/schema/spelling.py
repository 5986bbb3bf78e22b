"""Telling when two labels are the same word."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(4096)
def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation: `Home Team` and `home_team` are alike."""
    return re.sub(r"[^\w<>%]|_", "", unicodedata.normalize("NFKC", name).casefold())
