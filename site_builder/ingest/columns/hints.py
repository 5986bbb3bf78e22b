"""What an unrecognised column probably is, from the words of its name and the look of its values.

A hint is only ever shown to the user. Nothing is read on the strength of one.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.values.numbers import SCORE, parse_numbers, tidy
from site_builder.stats import Floats

SAMPLE_ROWS = 2_000
MAX_COLUMNS = 200
NEARLY_ALL = 0.9

# Each is matched at the start of a word of the column's name.
FORECAST = r"pred|proj|forecast|fcst|model|my\b|mine|our\b|exp|est|fair|sim|guess|call|tip|mu\b"
RESULT = r"actual|act\b|res\b|result|final|real|outcome|won|winner|observed|true|happened|ft\b"
POINTS = rf"score|pts|point|goal|run|g\b|{RESULT}"
CHANCE = r"p\b|prob|chance|conf|likel|win"
HOME = r"home|host|local|h\b|1\b"
AWAY = r"away|road|vis|guest|opp|a\b|v\b|2\b"
NOT_OURS = r"vegas|market|book|clos|open|implied|odds|edge|profit|stake|half|ht\b|cover|err|resid"


@dataclass(frozen=True)
class Hint:
    field: str
    look: str
    words: tuple[str, ...]
    unless: str = NOT_OURS


# The first that fits a column wins.
HINTS = (
    Hint("margin_sigma", "positive", (r"sig|sd|st ?d|dev|uncert|σ|±|rmse|error",), "total"),
    Hint("p_draw", "chance", (r"draw|tie|x\b",)),
    Hint("p_away", "chance", (AWAY, f"{CHANCE}|{FORECAST}")),
    Hint("p_home", "chance", (HOME, f"{CHANCE}|{FORECAST}")),
    Hint("p_pick", "chance", (f"{CHANCE}|{FORECAST}",)),
    Hint("p_home", "chance", (f"{CHANCE}|{FORECAST}",)),
    Hint("pred_total", "positive", (FORECAST, "total")),
    Hint("pred_home_score", "positive", (FORECAST, HOME)),
    Hint("pred_away_score", "positive", (FORECAST, AWAY)),
    Hint("pred_margin", "signed", (FORECAST,)),
    Hint("pick_margin", "positive", (FORECAST, r"margin|by\b")),
    Hint("home_score", "count", (HOME, POINTS)),
    Hint("away_score", "count", (AWAY, POINTS)),
    Hint("score", "score", (POINTS,), f"{NOT_OURS}|{FORECAST}"),
    Hint("actual_margin", "signed whole", (RESULT,)),
    Hint("pred_margin", "signed", (r"margin|mov\b",), f"{NOT_OURS}|{RESULT}"),
    Hint("outcome", "outcome", (RESULT,), f"{NOT_OURS}|{FORECAST}"),
    Hint("kickoff", "date", ("date|day|when|play|start|kick",), f"{FORECAST}|month|week"),
    Hint("home", "text", (HOME,), "qb|coach|pitch|conf|city"),
    Hint("away", "text", (AWAY,), "qb|coach|pitch|conf|city"),
)
# These go mostly by the values, so they fill in a `--map` line but never stop a build.
LONG_SHOTS = (
    Hint("actual_margin", "signed whole", (), f"{NOT_OURS}|spread|line"),
    Hint("pred_margin", "signed", (), f"{NOT_OURS}|{RESULT}|spread|line"),
    Hint("p_away", "chance", (AWAY,)),
    Hint("p_home", "chance", ()),
    Hint("score", "score", (), f"{NOT_OURS}|{FORECAST}"),
    Hint("kickoff", "date", ()),
)
OUTCOME_WORDS = {"h", "d", "a", "x", "2", "home", "draw", "away", "tie"}
YES_OR_NO = {"1", "0", "1.0", "0.0", "w", "l", "win", "loss", "yes", "no", "true", "false"}
TEXT_LOOKS = {
    "score": SCORE,
    "date": r"^\d{1,4}[-/.]\d\d?[-/.]\d|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*\d{4}",
    "text": r"^\pL",
}


def likely_columns(layout: Layout, sure: bool = False) -> dict[str, str]:
    """A column's name for each field that the file lacks. With `sure`, only where the name says so too."""
    sheet = layout.sheet.head(SAMPLE_ROWS)
    teams = [_sample(sheet, layout.columns[side]) for side in ("home", "away") if layout.has(side)]
    # Beside a pick, a yes or no is about the pick.
    outcomes = OUTCOME_WORDS.union(*teams, () if layout.has("pick") else YES_OR_NO)
    looks = {column: _looks(sheet, column, outcomes) for column in layout.ignored()[:MAX_COLUMNS]}
    likely: dict[str, str] = {}
    for hint in HINTS if sure else (*HINTS, *LONG_SHOTS):
        lacks_pick = "pick" in hint.field and not layout.has("pick")
        if lacks_pick or layout.has(hint.field) or layout.is_switched_off(hint.field):
            continue
        for column, look in looks.items():
            label = sheet.header[column].strip()
            if hint.look in look and label not in likely.values() and _says(label, hint):
                likely.setdefault(hint.field, label)
    return likely


def _says(label: str, hint: Hint) -> bool:
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[%σ±]", label)).lower()
    *wanted, unwanted = (re.search(f"(^| )({pattern})", words) for pattern in (*hint.words, hint.unless))
    return all(wanted) and not unwanted


def _sample(sheet: Sheet, column: int) -> list[str]:
    return list(tidy(sheet.text(column)).drop_null().to_pylist())


def _looks(sheet: Sheet, column: int, outcomes: Collection[str]) -> set[str]:
    """The kinds of value that nearly all of the column's cells could be."""
    if not sheet.is_flat(column) or not (cells := _sample(sheet, column)):
        return set()
    shares = {look: np.mean(pc.match_substring_regex(cells, regex)) for look, regex in TEXT_LOOKS.items()}
    shares["outcome"] = np.mean([cell in outcomes for cell in cells])
    shares["text"] -= np.mean([cell in YES_OR_NO for cell in cells])
    looks = {look for look, share in shares.items() if share >= NEARLY_ALL}
    values = parse_numbers(sheet, column)[0]
    values = values[~np.isnan(values)]
    is_numeric = len(values) >= NEARLY_ALL * len(cells)
    return looks | _number_looks(values, sheet.header[column]) if is_numeric else looks


def _number_looks(values: Floats, label: str) -> set[str]:
    low, high, is_whole = values.min(), values.max(), (values % 1 == 0).all()
    is_percent = 10 < high <= 100 and re.search("%|pct|percent|prob|chance|conf", label.lower())
    # A few margins may all happen to be positive.
    is_signed = low < 0 or (len(values) < 10 and high > 1)
    fits = {
        "positive": low > 0,
        "chance": low >= 0 and ((high <= 1 and not is_whole) or is_percent),
        "count": low >= 0 and is_whole,
        "signed": is_signed,
        "signed whole": is_signed and is_whole and max(high, -low) < 200,
    }
    return {look for look, is_so in fits.items() if is_so}
