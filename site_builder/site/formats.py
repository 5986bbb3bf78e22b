"""Figures as text. Each function is also a Jinja filter."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from jinja2 import pass_context
from jinja2.runtime import Context

from site_builder.errors import quoted, suggest

Figure = float | str | None

NOTHING = "–"
MOST_DIGITS = 7
SCORE_DIGITS = {"rmse": 3, "crps": 3, "mae": 3, "total_mae": 3, "total_rmse": 3}
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def num(value: Figure, digits: int = 2, sign: bool = False) -> str:
    """`report.json` writes infinity as text, and what is undefined as null."""
    if value is None:
        return NOTHING
    text = value.replace("inf", "∞") if isinstance(value, str) else f"{value:{'+' * sign}z,.{digits}f}"
    return text.lstrip("+") if value != "inf" and not text.strip("+0.") else text.replace("-", "−")


def signed(value: Figure, digits: int = 2) -> str:
    return num(value, digits, sign=True)


def count(value: Figure, noun: str = "", plural: str = "") -> str:
    return f"{num(value, 0)} {noun if value == 1 else plural or noun + 's'}" if noun else num(value, 0)


def pct(value: float | None, digits: int = 1) -> str:
    """Never 0% or 100% for what is not quite so."""
    if value is None:
        return NOTHING
    step = 10.0**-digits
    if 0 < value < 1 and not 0 < round(100 * value, digits) < 100:
        return f"<{num(step, digits)}%" if value < 0.5 else f">{num(100 - step, digits)}%"
    return f"{num(100 * value, digits)}%"


def points(share: float) -> str:
    """A threshold in percentage points, with no more digits than it was given."""
    return f"{100 * share:g}"


def span(row: Mapping[str, Any], name: str, digits: int = 2, target: float = 0, percent: bool = False) -> str:
    """For pages, where to ask for an interval that the row cannot have is a mistake."""
    if f"{name}_low" not in row:
        known = [key.removesuffix("_low") for key in row if key.endswith("_low")]
        hint = suggest(name, known) if known else "It has none; try a row of `tables.cumulative`."
        raise ValueError(f"this row has no interval for {quoted(name)}. {hint}")
    return interval(row, name, digits, target, percent)


def interval(
    row: Mapping[str, Any], name: str, digits: int = 2, target: float = 0, percent: bool = False
) -> str:
    """With more digits where rounding would hide which side of `target` it lies on."""
    low, high = row.get(f"{name}_low"), row.get(f"{name}_high")
    if not (isinstance(low, float) and isinstance(high, float)):
        return NOTHING
    scale, unit = (100, "%") if percent else (1, "")
    bounds = (low * scale, high * scale)
    while (
        digits < MOST_DIGITS
        and not low <= target <= high
        and target * scale in (round(bound, digits) for bound in bounds)
    ):
        digits += 1
    return " to ".join(num(bound, digits) + unit for bound in bounds)


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"= {value:.3f}"


def when(time: str | None, clock: bool = True, zone: str | None = None) -> str:
    """An ISO date or time, the same in every locale. It is in UTC, or else in `zone`, which is then named."""
    if not time:
        return NOTHING
    moment, has_clock = datetime.fromisoformat(time), "T" in time
    if zone and has_clock:
        moment = moment.astimezone(ZoneInfo(zone))
    day = f"{moment.day} {MONTHS[moment.month - 1]} {moment.year}"
    if not (clock and has_clock):
        return day
    # Many zones have only an offset for a name.
    name = re.sub("^(?=[+-])", "UTC", f"{moment:%Z}").replace("-", "−")
    return f"{day}, {moment:%H:%M}" + (f" {name}" if zone else "")


@pass_context
def local(page: Context, time: str | None, clock: bool = True) -> str:
    """In the site's `timezone`."""
    return when(time, clock, page["view"].timezone)


def match_name(row: Mapping[str, Any]) -> str:
    if row.get("home") and row.get("away"):
        return f"{row['home']} v {row['away']}"
    return re.sub(r"^[\d-]{10} (?=game )", "", row.get("match_id") or NOTHING)


FILTERS = {
    function.__name__: function
    for function in (num, signed, count, pct, points, span, p_value, when, local, match_name)
}
