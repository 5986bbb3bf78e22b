"""The charts that set a figure beside what luck allows. They are made as those of `kinds.py` are."""

import altair as alt

from site_builder.charts import Rows
from site_builder.charts.parts import (
    ACCENT,
    INK,
    LABEL,
    SECOND,
    Chart,
    Drawing,
    band,
    base,
    design,
    dots,
    finish,
    line,
    with_numbers,
    y_axis,
)
from site_builder.errors import printable

LEAD_TITLES = {"market": "Lead over the market", "base_rate": "Lead over a simple guess"}
GROUP_TITLES = {
    "bias": "Bias of the margin",
    "chance_bias": "Bias, in percentage points",
    "total_bias": "Bias of the total",
    "rmse": "RMSE less the market's",
    "log_loss": "Log-loss less the market's",
}
MAX_GROUPS, MAX_LABEL = 20, 26
# Of a label's letter, in a phone's larger type.
LETTER_WIDTH = 11


def running_lead(rows: Rows) -> Drawing:
    points = [
        _step(row["n"], row["lead"], 0, row["luck"], f"After {row['n']:,} games: {row['lead']:+,.1f}")
        for row in rows
    ]
    return _running(points, "Games so far", LEAD_TITLES[rows[0]["against"]])


def running_profit(rows: Rows) -> Drawing:
    points = [
        _step(
            row["n"],
            row["profit"],
            row["expected"],
            row["luck"],
            f"After {row['n']:,} bets: {row['profit']:+,.1f}",
        )
        for row in rows
    ]
    return _running(points, "Bets so far", "Profit, in units")


def _step(n: int, total: float, expected: float, luck: float, note: str) -> dict[str, object]:
    return {"x": n, "y": total, "low": expected - luck, "high": expected + luck, "note": note}


def _running(points: Rows, x_title: str, y_title: str) -> Drawing:
    return Drawing(_running_total(x_title, y_title), path=[_step(0, 0, 0, 0, ""), *points], end=points[-1:])


@design
def _running_total(x_title: str, y_title: str) -> alt.LayerChart:
    x = alt.X("x:Q", scale={"nice": False}, axis={"title": x_title, "tickCount": 4, "format": ",d"})
    y = y_axis(y_title, tickCount=4, format=",~r")
    return finish(
        band("path", x),
        base([{"y": 0}]).mark_rule(color=INK, aria=False).encode(y=y),
        line("path", x, y, ACCENT, 3, strokeJoin="round"),
        dots("end", x, y, ACCENT, 70),
        height=240,
        left=72,
    )


def breakdowns(rows: Rows) -> Drawing:
    """The tested groups of one grouping. Of too many, those that stand out most."""
    rows = [row for row in rows if row["drawn"]]
    column = rows[0]["drawn"]
    metric = rows[0]["metric" if column == "bias" else "market_metric"]
    scale = 100 if metric == "chance_bias" else 1
    tested = with_numbers(rows, f"{column}_z")
    shown = sorted(sorted(enumerate(tested), key=lambda at: -at[1][f"{column}_z"])[:MAX_GROUPS])
    points: dict[str, Rows] = {"usual": [], "weak": []}
    labels: Rows = []
    for place, (_, row) in enumerate(shown):
        name, value = printable(row["group"]), scale * row[column]
        labels.append({"y": place, "label": name if len(name) <= MAX_LABEL else name[: MAX_LABEL - 1] + "…"})
        # A group may be a weak spot in the column that is not drawn.
        is_weak = row["evidence"] != "none" and (row["verdict"] == "worse") == (column == "market_gap")
        points["weak" if is_weak else "usual"].append(
            {"x": value, "y": place, "note": f"{name}: {value:+.3g}"}
            | {end: scale * row[f"{column}_{end}"] for end in ("low", "high")}
        )
    letters = max(len(label["label"]) for label in labels)
    return Drawing(_intervals(GROUP_TITLES[metric], len(shown), letters), labels=labels, **points)


@design
def _intervals(title: str, rows: int, letters: int) -> alt.LayerChart:
    x = alt.X("x:Q", axis={"title": title, "tickCount": 3, "format": "~r", "grid": True})
    y = alt.Y("y:Q", scale={"domain": [rows - 0.5, -0.5], "nice": False}, axis=None)
    layers: list[Chart] = [
        base([{"x": 0}]).mark_rule(color=INK, aria=False).encode(x=x),
        base("labels").mark_text(color=INK, align="right", x=-12, aria=False).encode(y=y, text=LABEL),
    ]
    for points, colour, shape in (("usual", ACCENT, "circle"), ("weak", SECOND, "triangle-up")):
        bars = base(points).mark_rule(color=colour, strokeWidth=2, opacity=0.6, aria=False)
        layers += [
            bars.encode(x=alt.X("low:Q"), x2=alt.X2("high:Q"), y=y),
            dots(points, x, y, colour, 140, shape=shape),
        ]
    return finish(*layers, height=96 + 28 * rows, left=24 + LETTER_WIDTH * letters)
