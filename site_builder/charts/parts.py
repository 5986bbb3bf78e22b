"""What the charts have in common: size, colours, axes, lines and points."""

from datetime import date
from typing import Any, cast

import altair as alt

from site_builder.charts import Rows

WIDTH, HEIGHT = 600, 310
# On a page each becomes the CSS variable of its name, so that charts follow the light or dark theme.
COLOURS = {"accent": "#17607d", "second": "#b4500f", "ink": "#1f2328", "muted": "#5d646c", "rule": "#e0ddd5"}
ACCENT, SECOND, INK, MUTED, RULE = COLOURS.values()
TIME_SCALES = (("year", 365, "%Y"), ("month", 31, "%b %Y"), ("week", 7, "%-d %b"), ("day", 1, "%-d %b"))
Chart = alt.Chart | alt.LayerChart


def base(rows: Rows) -> alt.Chart:
    """Inline values, as a plain dictionary: Altair would otherwise look for DataFrame libraries to import."""
    return alt.Chart({"values": rows})


def finish(*layers: Chart, height: int = HEIGHT, left: int = 52, bottom: int = 60) -> alt.LayerChart:
    # Fixed sizes, so that no machine's fonts change the layout. The margins allow for a phone's larger type.
    chart: alt.LayerChart = alt.LayerChart(layer=list(layers)).properties(
        width=WIDTH - left - 24,
        height=height - 36 - bottom,
        autosize="none",
        padding={"left": left, "right": 24, "top": 36, "bottom": bottom},
        config={
            "aria": True,
            "background": "transparent",
            "view": {"stroke": None},
            "axis": {
                **{
                    "aria": False,
                    "domain": False,
                    "ticks": False,
                    "labelOverlap": False,
                    "labelFlush": False,
                },
                **{"gridColor": RULE, "labelColor": MUTED, "titleColor": MUTED, "titleFontWeight": "normal"},
                **{"labelPadding": 9, "tickCount": 5, "labelLimit": 0},
            },
            "axisX": {"grid": False, "domain": True, "domainColor": MUTED, "titleY": 42, "labelPadding": 11},
            "axisY": {"titleAngle": 0, "titleAlign": "left", "titleX": -left, "titleY": -18},
        },
    )
    return chart


def with_numbers(rows: Rows, column: str) -> Rows:
    return [row for row in rows if isinstance(row[column], float)]


def y_axis(title: str, **axis: Any) -> alt.Y:
    return alt.Y("y:Q", scale={"zero": False}, axis={"title": title, **axis})


def dots(rows: Rows, x: alt.X, y: alt.Y, colour: str, size: int, **style: Any) -> alt.Chart:
    """Points that show their `note` on hover."""
    marks = base(rows).mark_point(filled=True, opacity=1, color=colour, size=size, **style)
    return cast(alt.Chart, marks.encode(x=x, y=y, description="note:N"))


def line(rows: Rows, x: alt.X, y: alt.Y, colour: str, width: float, **style: Any) -> alt.Chart:
    points = [{"x": row["x"], "y": row["y"]} for row in rows]
    marks = base(points).mark_line(color=colour, strokeWidth=width, aria=False, **style)
    return cast(alt.Chart, marks.encode(x=x, y=y))


def time_axis(times: list[str]) -> alt.X:
    """About four ticks, on whole years, months or days."""
    days = (date.fromisoformat(max(times)[:10]) - date.fromisoformat(min(times)[:10])).days
    unit, length, style = next(scale for scale in TIME_SCALES if days >= 3 * scale[1] or scale[0] == "day")
    step = days // (4 * length) + 1
    ticks = {
        "interval": unit,
        "step": next(even for even in (1, 2, 3, 4, 6, 12) if even >= step) if unit == "month" else step,
    }
    return alt.X("x:T", scale={"type": "utc"}, axis={"title": None, "format": style, "tickCount": ticks})
