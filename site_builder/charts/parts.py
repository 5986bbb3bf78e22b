"""What the charts have in common: size, colours, axes, lines and points."""

from datetime import date
from functools import cache
from typing import Any, NamedTuple, cast

import altair as alt

from site_builder.charts import COLOURS, Rows

WIDTH, HEIGHT = 600, 310
ACCENT, SECOND, INK, MUTED, RULE = COLOURS.values()
DASHED = [5, 4]
TIME_SCALES = (("year", 365, "%Y"), ("month", 31, "%b %Y"), ("week", 7, "%-d %b"), ("day", 1, "%-d %b"))
AXIS = {
    "aria": False,
    "domain": False,
    "ticks": False,
    "tickCount": 5,
    "gridColor": RULE,
    "labelColor": MUTED,
    "labelFlush": False,
    "labelLimit": 0,
    "labelOverlap": False,
    "labelPadding": 9,
    "titleColor": MUTED,
    "titleFontWeight": "normal",
}
# Channels are made by their classes, since Altair searches its whole schema for each one given as text.
NOTE, LABEL = alt.Description("note:N"), alt.Text("label:N")
Chart = alt.Chart | alt.LayerChart
# The name of a set of points in a `Drawing`, or points that never change.
Points = str | Rows
design = cache


class Drawing:
    """A design, and the sets of points that it names."""

    def __init__(self, design: alt.LayerChart, /, **points: Rows) -> None:
        self.design, self.points = design, points

    def chart(self) -> alt.LayerChart:
        """Whole, and the caller's own to change."""
        chart: alt.LayerChart = self.design.copy().properties(datasets=self.points)
        return chart


def base(points: Points) -> alt.Chart:
    """From a plain dictionary: Altair would otherwise look for DataFrame libraries to import."""
    return alt.Chart({"name" if isinstance(points, str) else "values": points})


def finish(*layers: Chart, height: int = HEIGHT, left: int = 52, bottom: int = 60) -> alt.LayerChart:
    # Fixed sizes, so that no machine's fonts change the layout. The margins allow for a phone's larger type.
    return alt.LayerChart(
        layer=list(layers),
        width=WIDTH - left - 24,
        height=height - 36 - bottom,
        autosize="none",
        padding={"left": left, "right": 24, "top": 36, "bottom": bottom},
        config={
            "aria": True,
            "background": "transparent",
            "view": {"stroke": None},
            # Points come finite and in order, so the renderer need not filter or sort them.
            "mark": {"invalid": None, "order": False},
            "axis": AXIS,
            "axisX": {"grid": False, "domain": True, "domainColor": MUTED, "titleY": 42, "labelPadding": 11},
            "axisY": {"titleAngle": 0, "titleAlign": "left", "titleX": -left, "titleY": -18},
        },
    )


def with_numbers(rows: Rows, column: str) -> Rows:
    return [row for row in rows if isinstance(row[column], float)]


def y_axis(title: str, **axis: Any) -> alt.Y:
    return alt.Y("y:Q", scale={"zero": False}, axis={"title": title, **axis})


def dots(points: Points, x: alt.X, y: alt.Y, colour: str, size: int, **style: Any) -> alt.Chart:
    """Each shows its `note` on hover."""
    marks = base(points).mark_point(filled=True, opacity=1, color=colour, size=size, **style)
    return cast(alt.Chart, marks.encode(x=x, y=y, description=NOTE))


def line(points: Points, x: alt.X, y: alt.Y, colour: str, width: float, **style: Any) -> alt.Chart:
    marks = base(points).mark_line(color=colour, strokeWidth=width, aria=False, **style)
    return cast(alt.Chart, marks.encode(x=x, y=y))


def band(points: Points, x: alt.X) -> alt.Chart:
    marks = base(points).mark_area(color=ACCENT, opacity=0.16, aria=False)
    return cast(alt.Chart, marks.encode(x=x, y=alt.Y("low:Q"), y2=alt.Y2("high:Q")))


class TimeTicks(NamedTuple):
    unit: str
    step: int
    format: str
    # Within one day there is no tick, so the axis is named for it.
    title: str | None = None


def time_ticks(times: list[str]) -> TimeTicks:
    """About four, on whole years, months or days."""
    first = date.fromisoformat(min(times)[:10])
    days = (date.fromisoformat(max(times)[:10]) - first).days
    unit, length, style = next(scale for scale in TIME_SCALES if days >= 3 * scale[1] or scale[0] == "day")
    step = days // (4 * length) + 1
    if unit == "month":
        step = next(even for even in (1, 2, 3, 4, 6, 12) if even >= step)
    return TimeTicks(unit, step, style, None if days else f"{first.day} {first:%b %Y}")


def time_axis(ticks: TimeTicks) -> alt.X:
    axis = {
        "title": ticks.title,
        "titleY": 23,
        "format": ticks.format,
        "tickCount": {"interval": ticks.unit, "step": ticks.step},
    }
    return alt.X("x:T", scale={"type": "utc"}, axis=axis)
