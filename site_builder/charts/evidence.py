"""The charts that set a figure beside what luck allows. They are made as those of `kinds.py` are."""

import altair as alt

from site_builder.charts import Rows
from site_builder.charts.parts import ACCENT, INK, Drawing, base, design, dots, finish, line, y_axis

LEAD_TITLES = {"market": "Lead over the market", "base_rate": "Lead over the base rate"}


def running_lead(rows: Rows) -> Drawing:
    points = [
        _step(row["n"], row["lead"], 0, row["luck"], f"After {row['n']:,} games: {row['lead']:+,.1f}")
        for row in rows
    ]
    return _running(points, "Games so far", LEAD_TITLES[rows[0]["against"]])


def _step(n: int, total: float, expected: float, luck: float, note: str) -> dict[str, object]:
    return {"x": n, "y": total, "low": expected - luck, "high": expected + luck, "note": note}


def _running(points: Rows, x_title: str, y_title: str) -> Drawing:
    return Drawing(_running_total(x_title, y_title), path=[_step(0, 0, 0, 0, ""), *points], end=points[-1:])


@design
def _running_total(x_title: str, y_title: str) -> alt.LayerChart:
    x = alt.X("x:Q", scale={"nice": False}, axis={"title": x_title, "tickCount": 4, "format": ",d"})
    y = y_axis(y_title, tickCount=4, format=",~r")
    band = base("path").mark_area(color=ACCENT, opacity=0.16, aria=False)
    return finish(
        band.encode(x=x, y="low:Q", y2="high:Q"),
        base([{"y": 0}]).mark_rule(color=INK, aria=False).encode(y=y),
        line("path", x, y, ACCENT, 3, strokeJoin="round"),
        dots("end", x, y, ACCENT, 70),
        height=240,
        left=72,
    )
