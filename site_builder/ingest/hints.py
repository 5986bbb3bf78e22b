"""What an unrecognised column probably is, from the words of its name and the look of its values.

A hint is only ever shown to the user. Nothing is read on the strength of one.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.fields import RESULT_COLUMNS
from site_builder.ingest.layout import Layout
from site_builder.ingest.numbers import SCORE, parse_numbers, tidy
from site_builder.ingest.sheet import Sheet

SAMPLE_ROWS = 2_000
MAX_COLUMNS = 200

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


# The first that fits a column wins. Those with no words go by the values alone, and are never sure.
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
    Hint("home_score", "count", (HOME, POINTS)),
    Hint("away_score", "count", (AWAY, POINTS)),
    Hint("score", "score", (POINTS,), f"{NOT_OURS}|{FORECAST}"),
    Hint("actual_margin", "signed whole", (RESULT,)),
    Hint("pred_margin", "signed", (r"margin|mov\b",), f"{NOT_OURS}|{RESULT}"),
    Hint("outcome", "outcome", (RESULT,), f"{NOT_OURS}|{FORECAST}"),
    Hint("kickoff", "date", ("date|day|when|play|start|kick",), f"{FORECAST}|month|week"),
    Hint("home", "text", (HOME,), "qb|coach|pitch|conf|city"),
    Hint("away", "text", (AWAY,), "qb|coach|pitch|conf|city"),
    Hint("actual_margin", "signed whole", ()),
    Hint("pred_margin", "signed", (), f"{NOT_OURS}|{RESULT}|spread|line"),
    Hint("p_home", "chance", (), f"{NOT_OURS}|{AWAY}"),
    Hint("score", "score", (), f"{NOT_OURS}|{FORECAST}"),
    Hint("kickoff", "date", ()),
)
TEXT_LOOKS = {
    "score": SCORE,
    "date": r"^\d{1,4}[-/.]\d\d?[-/.]\d|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*\d{4}",
    "outcome": r"^(h|d|a|x|home|draw|away|tie|[012])$",
    "text": r"^\pL",
}


def likely_columns(layout: Layout, sure: bool = False) -> dict[str, str]:
    """A column's name for each field that the file lacks. With `sure`, only where the name says so too."""
    sheet = layout.sheet.head(SAMPLE_ROWS)
    teams = {
        name for side in ("home", "away") if layout.has(side) for name in _sample(sheet, layout.columns[side])
    }
    looks = {column: _looks(sheet, column, teams) for column in layout.ignored()[:MAX_COLUMNS]}
    likely: dict[str, str] = {}
    for hint in HINTS:
        if layout.has(hint.field) or layout.is_switched_off(hint.field) or (sure and not hint.words):
            continue
        if hint.field == "p_pick" and not layout.has("pick"):
            continue
        for column, look in looks.items():
            label = sheet.header[column].strip()
            is_free = label not in likely.values() and not (
                column in layout.doubted and hint.field in RESULT_COLUMNS
            )
            if is_free and hint.look in look and _says(label, hint):
                likely.setdefault(hint.field, label)
    return likely


def _says(label: str, hint: Hint) -> bool:
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[%σ±]", label)).lower()
    *wanted, unwanted = (re.search(f"(^| )({pattern})", words) for pattern in (*hint.words, hint.unless))
    return all(wanted) and not unwanted


def _sample(sheet: Sheet, column: int) -> list[str]:
    return list(tidy(sheet.text(column)).drop_null().to_pylist())


def _looks(sheet: Sheet, column: int, teams: Collection[str]) -> set[str]:
    """The kinds of value that nine in ten of the column's cells could be."""
    kind = sheet.columns[column].type
    if pa.types.is_nested(kind) or "binary" in str(kind) or not (cells := _sample(sheet, column)):
        return set()
    text = pa.array(cells)
    shares = {look: np.mean(pc.match_substring_regex(text, regex)) for look, regex in TEXT_LOOKS.items()}
    shares["outcome"] += np.mean([cell in teams for cell in cells])
    shares["text"] -= np.mean([cell in ("true", "false", "yes", "no") for cell in cells])
    looks = {look for look, share in shares.items() if share >= 0.9}
    values = parse_numbers(sheet, column)[0]
    values = values[~np.isnan(values)]
    if len(values) < 0.9 * len(cells):
        return looks
    low, high, is_whole = values.min(), values.max(), (values % 1 == 0).all()
    is_percent = 1 < high <= 100 and re.search("%|pct|percent|prob|chance|conf", sheet.header[column].lower())
    numeric = {
        "positive": low > 0,
        "chance": low >= 0 and ((high <= 1 and not is_whole) or (is_percent and high > 10)),
        "count": low >= 0 and is_whole,
        "signed": low < 0 or len(values) < 10,
        "signed whole": (low < 0 or len(values) < 10) and is_whole and np.abs(values).max() < 200,
    }
    return looks | {look for look, fits in numeric.items() if fits}
