"""What a column's values could be, judged on a sample from all through it."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.formats.sheet import Sheet, as_mask
from site_builder.ingest.values.numbers import EMPTY_WORDS, NOT_PLAYED_WORDS, parse_numbers
from site_builder.ingest.values.scores import parse_scores
from site_builder.stats import Bools, Floats

SAMPLE_ROWS = 400
MOST = 0.8
# How far the gap between two chances may move when each is rounded to a whole percent.
ROUNDED_CHANCES = 0.011
NO_RESULT_WORDS = (
    *(*EMPTY_WORDS, *NOT_PLAYED_WORDS, "push", "nc", "no contest", "unknown", "scheduled", "upcoming"),
    *("unplayed", "not played", "open", "pass", "no pick", "no bet", "skip", "no data", "no_data", "no_bet"),
)
YES = r"1(\.0)?|y|yes|true|w|win|won|correct|right|hit|✓|✔|✅"
NO = r"0(\.0)?|n|no|false|l|loss|lost|lose|incorrect|wrong|miss|✗|✘|❌"
# A word may come with a tick or a cross.
MARK = "[✓✔✅✗✘❌\ufe0f ]*"
# Any letter. The class of all of Unicode's takes milliseconds to compile.
LETTER = r"[A-Za-z\x{c0}-\x{1fff}\x{3040}-\x{d7ff}]"
MATCHUP = (
    rf"^(?P<first>.*?{LETTER}.*?)(?i:\s*@\s*|\s+(?:at|vs?\.?|versus|x|[-–—])\s+)(?P<second>.*{LETTER}.*)$"
)
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
TEXT_LOOKS = {
    "date": rf"^\d{{1,4}}[-/.]\d\d?[-/.]\d|^(19|20)\d\d[01]\d[0-3]\d$|{MONTH}.*\d{{4}}",
    "stamp": r"\d:\d\d:(0[1-9]|[1-5]\d|00\.\d*[1-9])",
    "clock": r"^\d\d?([:h]\d\d| ?[ap]\.?m)",
    "text": rf"^\d*\W*{LETTER}",
    "matchup": MATCHUP,
    "venue": r"^(h|a|n|home|away|road|neutral|@|at|vs?\.?)$",
}


def says_something(sheet: Sheet, column: int) -> Bools:
    cells = pc.utf8_lower(sheet.text(column))
    return as_mask(cells.is_valid()) & ~as_mask(pc.is_in(cells, pa.array(NO_RESULT_WORDS)))


def filled_rows(sheet: Sheet, column: int) -> Sheet:
    """A sample of the rows that say something in that column."""
    rows = np.flatnonzero(says_something(sheet, column))
    chosen = np.zeros(len(sheet), bool)
    chosen[rows[:: len(rows) // SAMPLE_ROWS + 1]] = True
    return sheet.keep(chosen)


def looks_of(sheet: Sheet, column: int) -> set[str]:
    """The kinds of value that most of the cells could be; "empty" where there are none."""
    if not sheet.is_flat(column):
        return set()
    cells = sheet.text(column).drop_null()
    rows = np.arange(0, len(cells), len(cells) // (5 * SAMPLE_ROWS) + 1)
    sample = filled_rows(Sheet(sheet.name, [""], [cells.take(rows)], rows), 0)
    if not len(sample):
        return {"empty"}
    cells = pc.utf8_lower(sample.text(0))
    numbers = parse_numbers(sample, 0)[0]
    shares = {look: np.mean(pc.match_substring_regex(cells, regex)) for look, regex in TEXT_LOOKS.items()}
    # "Gala 12: Ash vs Elm" is a night of fights.
    shares["matchup"] -= np.mean(pc.match_substring(cells, ": "))
    shares["score"] = np.isfinite(parse_scores(sample, 0)[0]).mean()
    is_flag = ~np.isnan(parse_flags(sample, 0))
    # A tie may be written as a half, or as T among the Ws and Ls.
    is_tie = as_mask(pc.is_in(cells, pa.array(["0.5", "t", "d", "tie", "draw"])))
    shares["flag"] = (
        is_flag.any() and (is_flag | is_tie | np.isnan(numbers)).all() and np.mean(is_flag | is_tie) >= 0.98
    )
    looks = {look for look, share in shares.items() if share >= MOST}
    if np.isfinite(numbers).mean() >= MOST:
        return looks | _number_looks(numbers[np.isfinite(numbers)], sheet.header[column])
    # New Orleans is NO, and a log's first day may name no other home side.
    is_a_team = sample.text(0).unique().to_pylist() == ["NO"]
    return looks - {"text"} if "flag" in looks and not is_a_team else looks


def parse_flags(sheet: Sheet, column: int) -> Floats:
    """1 for yes, won or correct, 0 for the opposite, and NaN for anything else."""
    cells = pc.utf8_lower(sheet.text(column))
    flags = [as_mask(pc.match_substring_regex(cells, f"^{MARK}({words}){MARK}$")) for words in (YES, NO)]
    return np.select(flags, [1, 0], np.nan)


def chances_in(sheet: Sheet, column: int) -> Floats:
    """Near enough to judge a column by. Reading it has to be stricter about the scale."""
    return _as_fractions(parse_numbers(sheet, column)[0])


def sums_to_one(sheet: Sheet, columns: list[int], or_less: bool = False) -> bool:
    """In most rows, as fractions or as percentages."""
    sums = np.sum([np.nan_to_num(parse_numbers(sheet, column)[0]) for column in columns], axis=0)
    excess = _as_fractions(sums[sums > 0], largest=2) - 1
    return bool(np.sum((excess if or_less else np.abs(excess)) > 0.025) <= 0.1 * len(excess))


def are_near_one(sheet: Sheet, columns: list[int]) -> bool:
    """Whether the middling row sums to 1 or to 100, though many may not."""
    sums = np.sum([parse_numbers(sheet, column)[0] for column in columns], axis=0)
    sums = _as_fractions(sums[sums > 0], largest=2)
    return bool(len(sums) and abs(np.median(sums) - 1) <= 0.025)


def _as_fractions(values: Floats, largest: float = 1) -> Floats:
    return np.where(values > largest, values / 100, values)


def _number_looks(values: Floats, label: str) -> set[str]:
    # One slip in a hundred does not change what a column is.
    slips, is_whole = len(values) // 100, (values % 1 == 0).all()
    low, high = np.sort(values)[[slips, -1 - slips]]
    is_fraction = low >= 0 and np.mean(values <= 1) >= 0.98 and not is_whole
    is_hundred = low >= 0 and 10 < high <= 100
    says_so = re.search("%|pct|perc|prob|chance|conf", label.lower())
    fits = {
        "number": True,
        "fraction": is_fraction,
        "hundred": is_hundred,
        "chance": is_fraction or (is_hundred and says_so),
        "positive": low >= 0 and high > 1,
        "count": low >= 0 and is_whole,
        "small": low >= 0 and high <= 3 and is_whole,
        "whole": is_whole and max(high, -low) < 1000,
        # A few margins may all happen to be positive.
        "signed": low < 0 or (len(values) < 10 and high > 1),
        # With more zeros than any sport has draws, −1 is a script's "not yet".
        "sign": is_whole and low == -1 and high == 1 and np.mean(values == 0) < 0.4,
        "price": np.mean(np.abs(values) > 1) >= MOST,
        # Half points are real in chess, but no game ends 101.3 to 98.7.
        "uneven": (values % 0.5 != 0).any(),
    }
    return {look for look, is_so in fits.items() if is_so}
