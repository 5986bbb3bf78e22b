"""Whole columns of names, and of words from a fixed set."""

import re
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.formats.sheet import Sheet, as_mask
from site_builder.ingest.values.numbers import EMPTY_WORDS, NOT_PLAYED_WORDS
from site_builder.project.text import NAME_THE_CODE_PAGE
from site_builder.schema.csv_form import FORMULA_START
from site_builder.schema.fields import WORDS
from site_builder.schema.spelling import whole_letters
from site_builder.stats import Bools, Floats

SPELLINGS = {
    "neutral": {
        "false": "0|f|n|no|home|h|away|a",
        "true": "1|t|y|yes|x|neutral",
    },
    "overtime": {
        "false": "0|f|n|no|reg|regulation|ft",
        "true": "1|2|3|4|5|6|t|y|yes|x|ot|2ot|3ot|4ot|5ot|6ot|so|aet|et|overtime|shootout",
    },
    "outcome": {
        "home": "h|1|home win|homewin|home team|local|casa|heim|true|yes|y|w|win|won|主胜|胜|홈승",
        "draw": "d|x|empate|tie|tied|t|0.5|0,5|平|平局|무승부",
        "away": "a|v|2|0|away win|awaywin|away team|visitante|fora|road|visitor|"
        "false|no|n|l|loss|lose|lost|客胜|负|원정승",
    },
    "phase": {"open": "opening|opener", "close": "closing|closed|final"},
    "market": {
        "moneyline": "ml|money line|h2h|1x2|match odds|match winner|match result|winner",
        "spread": "spreads|point spread|handicap|asian handicap|ah|ats|run line|puck line",
        "total": "totals|over/under|over under|o/u|ou",
        "btts": "both teams to score|both teams score",
    },
    "called_off": {},
    "left_out": {},
}
# Home, draw and away, in signs that mean something else when they stand alone.
OUTCOME_CODES = ("1n2", "310", "lev", "ved", "vnd")
SPREADSHEET_ERROR = r"^#(DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!)$"
# A terminal's colours, padding and marks that have no width.
CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\0\u200b\ufeff]")
# No name is spelt like Çåíèò, Beþiktaþ or Wis³a.
GARBLED = "[¡-ÿ]{4}|[a-z]þ([^ó]|$)|[A-Za-z]³[a-z]"
SIDE_SPELLINGS = {"h": "home", "1": "home", "d": "draw", "x": "draw", "tie": "draw", "a": "away", "2": "away"}
SIDE_SPELLINGS |= {"road": "away", "visitor": "away", "o": "over", "u": "under"}


def read_text(sheet: Sheet, column: int, renamed: Mapping[str, str]) -> pd.api.extensions.ExtensionArray:
    text = sheet.text(column)
    if pc.any(pc.starts_with(text, "#")).as_py():
        is_error = as_mask(pc.match_substring_regex(text, SPREADSHEET_ERROR))
        sheet.mark_unreadable(is_error, column, "is a spreadsheet's error. Mend the formula behind it.")
        text = pc.if_else(is_error | as_mask(pc.equal(text, "#N/A")), None, text)
    if pc.any(pc.starts_with(text, "'")).as_py():
        text = pc.replace_substring_regex(text, f"^'({FORMULA_START})", r"\1")
    if not pc.all(pc.ascii_is_printable(text), min_count=0).as_py():
        text = _respell(text, lambda name: " ".join(CONTROLS.sub("", whole_letters(name)).split()) or None)
        is_garbled = as_mask(pc.match_substring_regex(text, GARBLED))
        sheet.reject(is_garbled, column, f"is garbled. Save the file as UTF-8, or {NAME_THE_CODE_PAGE}")
    if renamed:
        text = _respell(text, lambda name: renamed.get(name, name))
    return pd.array(text, dtype="str")


def read_ids(sheet: Sheet, column: int) -> pd.api.extensions.ExtensionArray:
    """A script writes 401 as 401.0 once its column has a gap. 007 is still not 7."""
    ids = pa.array(read_text(sheet, column, {}))
    if pc.any(pc.match_substring(ids, ".0")).as_py():
        ids = pc.replace_substring_regex(ids, r"^(0|[1-9]\d*)\.0+$", r"\1")
    return pd.array(ids, dtype="str")


def read_seasons(sheet: Sheet, column: int) -> pd.api.extensions.ExtensionArray:
    def spell(name: str) -> str | None:
        # A spreadsheet takes a year for a number, and may write it as 2,026 or 2026.0.
        year = re.fullmatch(r"([12])[,.\s]?(\d{3})([.,]0+)?", name)
        return year[1] + year[2] if year else None if name.lower() in EMPTY_WORDS else name

    return pd.array(_respell(sheet.text(column), spell), dtype="str")


def _respell(text: pa.ChunkedArray, spell: Callable[[str], str | None]) -> pa.Array:
    distinct = text.combine_chunks().dictionary_encode()
    return pa.array(map(spell, distinct.dictionary.to_pylist()), pa.large_string()).take(distinct.indices)


def parse_words(sheet: Sheet, column: int, field: str) -> tuple[Floats, Bools]:
    """Each word's position in `WORDS[field]`, and which words are unknown."""
    meanings: dict[str | None, float] = dict.fromkeys((None, *EMPTY_WORDS, *NOT_PLAYED_WORDS), np.nan)
    for position, word in enumerate(WORDS[field]):
        meanings |= dict.fromkeys(
            [word.replace("_", " "), *filter(None, SPELLINGS[field].get(word, "").split("|"))], position
        )
    distinct = sheet.text(column).combine_chunks().dictionary_encode(null_encoding="encode")
    words = [word and _bare(word) for word in distinct.dictionary.to_pylist()]
    if field == "neutral" and "n" in words and {"h", "a"} & set(words):
        meanings["n"] = 1  # beside H and A, N is neutral and not "no"
    if field == "outcome" and {"0", "2"} <= set(words):
        del meanings["0"]  # either a draw or a home loss
    said = {word for word in words if not np.isnan(meanings.get(word, 0))}
    for code in OUTCOME_CODES if field == "outcome" else ():
        if said == set(code) or (code == "1n2" and {"n"} < said < set(code)):
            meanings |= {word: position for position, word in enumerate(code)}
    values = np.array([meanings.get(word, -1) for word in words], dtype=float)[distinct.indices.to_numpy()]
    return np.where(values < 0, np.nan, values), values < 0


def _bare(word: str) -> str:
    """`Home_Win`, `home-win` and `HOME WIN (1)` are one word, and so are `1` and `1.0`."""
    word = re.sub(r"(?<=[a-z]) ?\(\w\)$|\.0$", "", word.casefold())
    return re.sub(r"_|(?<=[a-z])-(?=[a-z])", " ", word)


def read_words(sheet: Sheet, column: int, field: str) -> Floats:
    values, unknown = parse_words(sheet, column, field)
    sheet.mark_unreadable(
        unknown, column, f"is not understood as {field}. Use {' or '.join(WORDS[field])}, or leave it empty."
    )
    return values
