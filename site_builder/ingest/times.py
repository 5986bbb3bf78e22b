"""Whole columns of dates and times, to UTC."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.fields import NO_TIME, Times
from site_builder.ingest.numbers import EMPTY_WORDS
from site_builder.ingest.sheet import Sheet, as_mask
from site_builder.stats import Bools

CLOCK = r"(?P<hour>\d{1,2})(?:[:h.](?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))? ?(?P<half>[ap])?\.?m?| ?(?P<hour_half>[ap])\.?m)\.?"
STAMP = rf"^(?P<day>.+?)(?:(?:t|,? +|,? at ){CLOCK} ?(?P<zone>(?:[a-z]{{1,4}})?(?:[+-]\d\d?(?::?\d\d)?)?))?$"
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
ZONES = {
    "et": "America/New_York",
    "ct": "America/Chicago",
    "mt": "America/Denver",
    "pt": "America/Los_Angeles",
}
OFFSET_HOURS = {"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "est": -5, "edt": -4, "cdt": -5}
OFFSET_HOURS |= {"mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "": 0}
EARLIEST, LATEST = np.datetime64("1800-01-01", "us"), np.datetime64("2200-01-01", "us")
EXCEL_EPOCH = np.datetime64("1899-12-30", "us")
NOT_A_TIME = "is not a date or time. Write it like 2026-06-15 or 2026-06-15T19:30Z."


def holds_clock_times(sheet: Sheet, column: int) -> bool:
    """Whether the column gives only the time of day."""
    sample = pc.utf8_lower(sheet.text(column).drop_null()[:50])
    return bool(pc.any(pc.match_substring_regex(sample, r"^\d{1,2}(:\d\d| ?[ap]\.?m)")).as_py())


def read_times(
    sheet: Sheet, column: int, clock: int | None, zone: str, order: str | None
) -> tuple[Times, Bools]:
    """The times, and which were bare dates. `clock` is a column with the time of day."""
    text = sheet.text(column)
    if clock is not None:
        day = pc.replace_substring_regex(_filled(text), r"[T ]\d\d?:\d\d.*$", "")
        joined = pc.binary_join_element_wise(day, _filled(sheet.text(clock)), pa.scalar(" ", day.type))
        text = pc.coalesce(joined, text)
    try:
        times = np.asarray(text.cast(pa.timestamp("us", "UTC")).cast(pa.timestamp("us")))
        is_date = np.zeros(len(times), bool)
    except pa.ArrowInvalid:
        distinct = text.combine_chunks().dictionary_encode(null_encoding="encode")
        rows = distinct.indices.to_numpy()
        stamps = pc.replace_substring_regex(_filled(distinct.dictionary), r"[\s\pZ]+", " ")
        parts = pc.extract_regex(stamps, STAMP)
        days = pc.struct_field(parts, "day").dictionary_encode(null_encoding="encode")
        day_first, month_first = (_days(days, flag) for flag in (True, False))
        if order is None:
            order = "day_first" if np.isnat(day_first).sum() <= np.isnat(month_first).sum() else "month_first"
            if (np.isnat(day_first) == np.isnat(month_first)).all():
                unclear = ((day_first != month_first) & ~np.isnat(day_first))[rows]
                sheet.reject(
                    unclear & (np.cumsum(unclear) == 1),
                    column,
                    "could be day first or month first, and no date in the column settles it. Add "
                    "--date-order day_first or --date-order month_first, or set date_order in site.yaml.",
                )
        times, is_date = _combine(day_first if order == "day_first" else month_first, parts, zone)
        times, is_date = times[rows], is_date[rows]
        unreadable = np.isnat(times) & as_mask(stamps.is_valid())[rows]
        sheet.reject(
            unreadable, column, NOT_A_TIME if clock is None else f"with its time of day {NOT_A_TIME}"
        )
    sheet.reject((times < EARLIEST) | (times > LATEST), column, NOT_A_TIME)
    return times, is_date


def _filled(text: pa.Array) -> pa.Array:
    lower = pc.utf8_lower(text)
    return pc.if_else(pc.is_in(lower, pa.array(EMPTY_WORDS, text.type)), None, lower)


def _days(days: pa.DictionaryArray, day_first: bool) -> Times:
    distinct = [_day(text, day_first) if text else NO_TIME for text in days.dictionary.to_pylist()]
    return np.array(distinct, dtype="datetime64[us]")[days.indices.to_numpy()]


def _day(text: str, day_first: bool) -> np.datetime64:
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return EXCEL_EPOCH + np.timedelta64(round(float(text.replace(",", ".")) * 86400), "s")
    if re.fullmatch(r"(\d{9,10}|\d{12,13})(\.\d+)?|1(\.\d+)?e\+?(0?9|12)", text):
        return np.datetime64(round(float(text) * (1e3 if float(text) > 1e11 else 1e6)), "us")
    compact = re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text)
    numbers = list(compact.groups()) if compact else re.findall(r"\d+", text)
    months = [str(index + 1) for index, name in enumerate(MONTHS) if name in text]
    if months and len(numbers) == 2:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        month = months[0]
    elif len(numbers) != 3:
        return NO_TIME
    elif len(numbers[0]) == 4:
        year, month, day = numbers
    else:
        day, month, year = numbers if day_first else (numbers[1], numbers[0], numbers[2])
    try:
        century = 0 if len(year) > 2 else 2000 if int(year) < 60 else 1900
        return np.datetime64(date(century + int(year), int(month), int(day)), "us")
    except (ValueError, OverflowError):
        return NO_TIME


def _combine(days: Times, parts: pa.StructArray, default_zone: str) -> tuple[Times, Bools]:
    def part(name: str) -> pa.Array:
        return pc.struct_field(parts, name).fill_null("")

    def number(name: str) -> np.ndarray:
        digits = pc.replace_substring(part(name), ",", ".")
        return np.asarray(pc.if_else(pc.equal(digits, ""), "0", digits).cast(pa.float64()))

    hour, minute, second = number("hour"), number("minute"), number("second")
    am, pm = (
        as_mask(pc.equal(part("half"), half)) | as_mask(pc.equal(part("hour_half"), half)) for half in "ap"
    )
    seconds = np.where(am | pm, hour % 12 + 12 * pm, hour) * 3600 + minute * 60 + second
    local = days + np.round(seconds * 1e6).astype("timedelta64[us]")
    local[(hour > 24) | (minute > 59) | (second >= 61)] = NO_TIME
    has_zone = as_mask(pc.not_equal(part("zone"), ""))
    is_epoch = as_mask(pc.match_substring_regex(part("day"), r"^\d{9}|^[\d.]+e"))
    is_midnight = (local == local.astype("datetime64[D]")) & ~has_zone
    # Scripts and spreadsheets write a column of bare dates as midnights.
    all_midnight = (is_midnight | np.isnat(local)).all()
    is_date = is_midnight & (all_midnight | (as_mask(pc.equal(part("hour"), "")) & ~is_epoch))
    zones = part("zone").dictionary_encode()
    for code, zone in enumerate(zones.dictionary.to_pylist()):
        rows = (zones.indices.to_numpy() == code) & ~is_date & ~is_epoch
        local[rows] = _to_utc(local[rows], zone, default_zone)
    return local, is_date


def _to_utc(local: Times, zone: str, default_zone: str) -> Times:
    if not zone or zone in ZONES:
        # The hour that repeats in autumn is taken as its second pass.
        placed = pd.DatetimeIndex(local).tz_localize(
            ZONES.get(zone, default_zone), ambiguous=np.zeros(len(local), bool), nonexistent="shift_forward"
        )
        return np.asarray(placed.tz_convert(None))
    name, sign, hours, minutes = re.findall(r"^([a-z]*)([+-]?)(\d{0,2}?):?(\d\d)??$", zone)[0]
    if not hours:
        hours, minutes = minutes, ""
    if name not in OFFSET_HOURS:
        return np.full(len(local), NO_TIME)
    offset = (int(hours or 0) * 60 + int(minutes or 0)) * (-1 if sign == "-" else 1) + OFFSET_HOURS[name] * 60
    return local - np.timedelta64(offset, "m")
