"""Whole columns of dates and times, to UTC."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from site_builder.ingest.formats.sheet import Sheet, as_mask
from site_builder.ingest.values.days import UNIX_TIME, parse_days
from site_builder.ingest.values.numbers import EMPTY_WORDS, NOT_PLAYED_WORDS
from site_builder.schema.fields import NO_TIME, Times
from site_builder.stats import Bools, Floats, Ints

SECONDS = r"(?::(?P<second>\d\d(?:[.,]\d+)?))?"
HALF = r" ?(?P<half>[ap])(?:\.?m)?\b\.?"
CLOCK = rf"(?P<hour>\d\d?)[:h.](?P<minute>\d\d){SECONDS}(?:{HALF})?"
STAMP = rf"^(?P<day>.+?)(?:(?:t|,? +|,? at ){CLOCK} ?(?P<zone>(?:[a-z]{{1,4}})?(?:[+-]\d\d?(?::?\d\d)?)?))?$"
PLAIN = r"^\d+[-/]\d+[-/]\d+(?:[t ]\d+:[\d:.]+z?)?$"
# Other ways to write a time, each with the usual way.
REWRITES = (
    (r"[\s\pZ]+", " "),
    (r"^((?:19|20)\d{6})[t_ ]?([012]\d)([0-5]\d)([0-5]\d)", r"\1 \2:\3:\4"),
    (r"^((?:19|20)\d\d[01]\d[0-3]\d)[t_ ]?([012]\d)([0-5]\d)(z?)$", r"\1 \2:\3\4"),
    (r"(\d)[t_ ](\d\d)-(\d\d)-(\d\d)(z?)$", r"\1 \2:\3:\4\5"),
    (r"( \d\d?)( ?[ap]\.?m\b)", r"\1:00\2"),
    # The date commands of Unix and JavaScript, and a "Z" added to an offset.
    (r"^(.+) (\d\d:\d\d:\d\d(?: [a-z]+)?) (\d{4})$", r"\1 \3 \2"),
    (r"([+-]\d\d:?\d\d)(?:z| \([a-z ]+\))$", r"\1"),
)
ZONES = {
    "et": "America/New_York",
    "ct": "America/Chicago",
    "mt": "America/Denver",
    "pt": "America/Los_Angeles",
}
OFFSET_HOURS = {"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "est": -5, "edt": -4, "cdt": -5}
OFFSET_HOURS |= {"mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "brt": -3, "eet": 2, "eest": 3, "msk": 3, "": 0}
OFFSET_HOURS |= {
    "awst": 8,
    "sgt": 8,
    "hkt": 8,
    "jst": 9,
    "kst": 9,
    "aest": 10,
    "aedt": 11,
    "nzst": 12,
    "nzdt": 13,
}
EARLIEST, LATEST = np.datetime64("1800-01-01", "us"), np.datetime64("2200-01-01", "us")
NOT_A_TIME = "is not a date or time. Write it like 2026-06-15 or 2026-06-15T19:30Z."
CLEARLY_SHORTER, ENOUGH_DAYS = np.timedelta64(300, "D"), 5


def holds_clock_times(sheet: Sheet, column: int) -> bool:
    """Whether the column gives only the time of day."""
    sample = _filled(sheet.text(column).drop_null()[:500])
    return bool(pc.any(pc.match_substring_regex(sample, r"^\d{1,2}([:h]\d\d| ?[ap]\.?m)")).as_py())


def read_times(
    sheet: Sheet, column: int, clock: int | None, zone: str, order: str | None
) -> tuple[Times, Bools]:
    """The times, and which were bare dates. `clock` is a column with the time of day."""
    text = sheet.text(column) if clock is None else _with_clock(sheet.text(column), sheet.text(clock))
    try:
        # The fast way, for ISO times that all have an offset.
        times = np.asarray(text.cast(pa.timestamp("us", "UTC")).cast(pa.timestamp("us")))
        is_date = np.zeros(len(times), bool)
    except pa.ArrowInvalid:
        distinct = text.combine_chunks().dictionary_encode(null_encoding="encode")
        rows = distinct.indices.to_numpy()
        stamps = _filled(distinct.dictionary)
        parts = _parts(stamps)
        days = parse_days(pc.struct_field(parts, "day"))
        if order == "year_first" and np.isnat(days[order]).all():
            order = None  # The setting is about another file's dates.
        times, is_date = _combine(days[order or _find_order(days, rows, sheet, column)], parts, zone)
        times, is_date = times[rows], is_date[rows]
        problem = NOT_A_TIME if clock is None else f"with its time of day {NOT_A_TIME}"
        sheet.mark_unreadable(np.isnat(times) & as_mask(stamps.is_valid())[rows], column, problem)
    is_absurd = (times < EARLIEST) | (times > LATEST)
    sheet.mark_unreadable(is_absurd, column, NOT_A_TIME)
    return np.where(is_absurd, NO_TIME, times), is_date


def _parts(stamps: pa.Array) -> pa.StructArray:
    """The day, clock and zone of each. Most columns are in one plain form, and need no rewriting."""
    if not pc.all(pc.match_substring_regex(stamps, PLAIN), min_count=0).as_py():
        for other, usual in REWRITES:
            stamps = pc.replace_substring_regex(stamps, other, usual)
    return pc.extract_regex(stamps, STAMP)


def _filled(text: pa.Array) -> pa.Array:
    lower = pc.utf8_lower(text)
    return pc.if_else(pc.is_in(lower, pa.array(EMPTY_WORDS + NOT_PLAYED_WORDS, text.type)), None, lower)


def _with_clock(days: pa.ChunkedArray, clocks: pa.ChunkedArray) -> pa.ChunkedArray:
    """A spreadsheet gives a bare date a midnight, which the clock replaces. A real time stands."""
    day = pc.replace_substring_regex(_filled(days), r"[t ]00?:00(:00(\.0+)?)?(z|\+00:?00)?$", "")
    joined = pc.binary_join_element_wise(day, _filled(clocks), pa.scalar(" ", day.type))
    return pc.coalesce(pc.if_else(pc.match_substring_regex(day, r"\d:\d\d"), days, joined), day)


def _find_order(days: dict[str, Times], rows: Ints, sheet: Sheet, column: int) -> str:
    """The order under which most of the column reads. `rows` gives each row's place in `days`."""
    unread = {order: int(np.isnat(days[order])[rows].sum()) for order in days}
    best, *rivals = [order for order in days if unread[order] == min(unread.values())]
    differs = {order: ((days[order] != days[best]) & ~np.isnat(days[best]))[rows] for order in rivals}
    rivals = [order for order in rivals if differs[order].any()]
    if "year_first" in rivals:
        # Read from the wrong end, the days of a month become thirty years.
        theirs, ours = (np.unique(days[order][~np.isnat(days[order])]) for order in ("year_first", best))
        shorter = (ours[-1] - ours[0]) - (theirs[-1] - theirs[0])
        if shorter > CLEARLY_SHORTER and len(theirs) >= ENOUGH_DAYS:
            return "year_first"
        # The year is seldom first where slashes or dots divide a date.
        has_dashes = pc.any(pc.match_substring_regex(sheet.text(column), r"^\d\d-")).as_py()
        if shorter < -CLEARLY_SHORTER or not (has_dashes or shorter > CLEARLY_SHORTER):
            rivals.remove("year_first")
    if rivals:
        orders = [best, *rivals]
        problem = (
            f"could be {' or '.join(orders).replace('_', ' ')}, and no date in the column settles it. "
            f"Add {' or '.join(f'--date-order {order}' for order in orders)}, or set date_order in site.yaml."
        )
        unclear = differs[rivals[0]]
        sheet.reject(unclear & (np.cumsum(unclear) == 1), column, problem)
    return best


def _part(parts: pa.StructArray, name: str) -> pa.Array:
    return pc.struct_field(parts, name).fill_null("")


def _time_of_day(parts: pa.StructArray) -> NDArray[np.timedelta64]:
    """NaT where there is no such time."""

    def number(name: str) -> Floats:
        digits = pc.replace_substring(_part(parts, name), ",", ".")
        return np.asarray(pc.if_else(pc.equal(digits, ""), "0", digits).cast(pa.float64()))

    hour, minute, second = number("hour"), number("minute"), number("second")
    has_half, is_pm = (as_mask(pc.match_substring_regex(_part(parts, "half"), half)) for half in (".", "p"))
    seconds = np.where(has_half, hour % 12 + 12 * is_pm, hour) * 3600 + minute * 60 + second
    time = np.round(seconds * 1e6).astype("timedelta64[us]")
    time[(hour > 24) | (minute > 59) | (second >= 61)] = np.timedelta64("NaT", "us")
    return np.asarray(time)


def _combine(days: Times, parts: pa.StructArray, default_zone: str) -> tuple[Times, Bools]:
    times = days + _time_of_day(parts)
    has_zone, has_clock = (as_mask(pc.not_equal(_part(parts, name), "")) for name in ("zone", "hour"))
    is_unix = as_mask(pc.match_substring_regex(_part(parts, "day"), f"^({UNIX_TIME})$"))
    is_midnight = (times == times.astype("datetime64[D]")) & ~has_zone
    # Scripts and spreadsheets write a column of bare dates as midnights.
    all_midnight = (is_midnight | np.isnat(times)).all()
    is_date = is_midnight & (all_midnight | ~(has_clock | is_unix))
    zones = _part(parts, "zone").dictionary_encode()
    for code, zone in enumerate(zones.dictionary.to_pylist()):
        rows = (zones.indices.to_numpy() == code) & ~is_date & ~is_unix
        times[rows] = _to_utc(times[rows], zone, default_zone)
    return times, is_date


def _to_utc(local: Times, zone: str, default_zone: str) -> Times:
    if not zone or zone in ZONES:
        # The hour that repeats in autumn is taken as its second pass.
        placed = pd.DatetimeIndex(local).tz_localize(
            ZONES.get(zone, default_zone), ambiguous=np.zeros(len(local), bool), nonexistent="shift_forward"
        )
        return np.asarray(placed.tz_convert(None))
    offset = re.fullmatch(r"([a-z]*)(?:([+-])(\d\d??):?(\d\d)?)?", zone)
    if not offset or offset[1] not in OFFSET_HOURS:
        return np.full(len(local), NO_TIME)
    minutes = (int(offset[3] or 0) * 60 + int(offset[4] or 0)) * (-1 if offset[2] == "-" else 1)
    return local - np.timedelta64(minutes + OFFSET_HOURS[offset[1]] * 60, "m")
