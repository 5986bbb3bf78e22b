"""Calendar days, as people and spreadsheets write them."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import numpy as np
import pyarrow as pa

from site_builder.schema.fields import NO_TIME, Times

ORDERS = ("day_first", "month_first", "year_first")
# As English, Spanish, Portuguese, French, German, Italian and Dutch begin them.
MONTHS = (
    *("jan|ene|gen", "feb|f[eé]v", "m[aä]r|mrz|maa|mrt", "a[pbv]r", "ma[yig]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ago|ao[uû]", "sep|set", "o[cukt]t", "nov", "d[eié]c|dez"),
)
EXCEL_EPOCH = np.datetime64("1899-12-30", "us")
EXCEL_SERIAL = r"\d{5}([.,]\d+)?"
# Seconds or milliseconds since 1970.
UNIX_TIME = r"(\d{9,10}|\d{12,13})(\.\d+)?|1(\.\d+)?e\+?(0?9|12)"
MONTH = rf"(?<![a-z])(?:{'|'.join(MONTHS)})[a-z]*"
DATE_SHAPES = (
    rf"\d{{4}}[-_. ](?:\d\d?|{MONTH})[-_. ]\d\d?",
    r"\d\d?[-_.]\d\d?[-_.]\d{4}",
    rf"\d\d?[-_. ]?{MONTH}[-_. ]?\d{{4}}",
    rf"{MONTH}[-_. ]?\d\d?[-_., ]+\d{{4}}",
    r"(?:19|20)\d{6}",
)
# A compact date may run on into a time of day.
DATE_IN_NAME = rf"(?<!\d)({'|'.join(DATE_SHAPES)})(?:\d{{4}}|\d{{6}})?(?!\d)"


def days_in_names(paths: Sequence[Path], order: str | None) -> Times:
    """The one date in each file's name, or in its folder's where the files share a name. NaT if unclear."""
    by_folder = len({path.name for path in paths}) < len({path.parent for path in paths})
    found = [re.findall(DATE_IN_NAME, (path.parent if by_folder else path).name.lower()) for path in paths]
    days = parse_days(pa.array([dates[0] if len(dates) == 1 else "" for dates in found], pa.string()))
    if order in ("day_first", "month_first"):
        return days[order]
    day_first, month_first = days["day_first"], days["month_first"]
    if np.isnat(day_first).sum() == np.isnat(month_first).sum():
        return np.where(day_first == month_first, day_first, NO_TIME)
    return min(day_first, month_first, key=lambda one: np.isnat(one).sum())


def parse_days(text: pa.Array) -> dict[str, Times]:
    """The days under each `date_order`, NaT where unreadable. Each distinct one is parsed once."""
    days = text.dictionary_encode(null_encoding="encode")
    distinct, rows = days.dictionary.to_pylist(), days.indices.to_numpy()
    return {
        order: np.array([_day(day or "", order) for day in distinct], dtype="datetime64[us]")[rows]
        for order in ORDERS
    }


def _day(text: str, order: str) -> np.datetime64:
    if re.fullmatch(EXCEL_SERIAL, text):
        return EXCEL_EPOCH + np.timedelta64(round(float(text.replace(",", ".")) * 86400), "s")
    if re.fullmatch(UNIX_TIME, text):
        return np.datetime64(round(float(text) * (1e3 if float(text) > 1e11 else 1e6)), "us")
    try:
        year, month, day = _year_month_day(text, order)
        century = 0 if len(year) > 2 else 2000 if int(year) < 60 else 1900
        return np.datetime64(date(century + int(year), int(month), int(day)), "us")
    except (ValueError, OverflowError):
        return NO_TIME


def _year_month_day(text: str, order: str) -> tuple[str, str, str]:
    """Raises ValueError where the text has too many numbers or too few."""
    compact = re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:\.0+)?", text)
    numbers = list(compact.groups()) if compact else re.findall(r"\d+", text)
    months = [str(number) for number, name in enumerate(MONTHS, 1) if re.search(name, text)]
    if len(months) == 1 and len(numbers) == 2:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        return year, months[0], day
    first, second, third = numbers
    if len(first) == 4 or (order == "year_first" and len(first) == 2 and len(third) <= 2):
        return first, second, third
    if order == "year_first":
        raise ValueError(text)
    return (third, second, first) if order == "day_first" else (third, first, second)
