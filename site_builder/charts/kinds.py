"""The charts. They draw tables, and compute no statistic.

Each has two halves. A `@design` says in Altair how named sets of points are drawn, and is made once however
many charts share it, so its arguments should take few values. The public function picks the points.
"""

from typing import Any

import altair as alt

from site_builder.charts import Rows
from site_builder.charts.evidence import breakdowns as breakdowns
from site_builder.charts.evidence import running_lead as running_lead
from site_builder.charts.evidence import running_profit as running_profit
from site_builder.charts.parts import (
    ACCENT,
    DASHED,
    INK,
    LABEL,
    MUTED,
    NOTE,
    SECOND,
    Chart,
    Drawing,
    TimeTicks,
    band,
    base,
    design,
    dots,
    finish,
    line,
    time_axis,
    time_ticks,
    with_numbers,
    y_axis,
)
from site_builder.errors import printable

METRIC_TITLES = {"rmse": "RMSE of the margin", "sd_z": "sd(z)", "log_loss": "Log-loss"}
OUTCOME_MARKS = {"home": (ACCENT, "circle"), "away": (SECOND, "triangle-up"), "draw": (INK, "square")}
OUTCOME_NAMES = {"home": "First side. ", "away": "Second side. ", "draw": "Draw. "}
MAX_TEAMS = 12
# A point of fewer games would stretch the axis and say nothing.
FEWEST_DRAWN = 5
MAX_MARKED_POINTS = 60
CUTOFF_TITLE = "Games played by the less experienced side"


def rmse(buckets: Rows, cumulative: Rows, gates: Rows) -> Drawing:
    return _through_season(buckets, cumulative, "rmse", gates[0]["mean_gate"], "mean gate")


def sd_z(buckets: Rows, cumulative: Rows, gates: Rows) -> Drawing:
    return _through_season(buckets, cumulative, "sd_z", gates[0]["sigma_gate"], "σ gate")


def _through_season(buckets: Rows, cumulative: Rows, column: str, gate: int | None, label: str) -> Drawing:
    def points(rows: Rows, key: str, says: str) -> Rows:
        rows = [row for row in with_numbers(rows, column) if row[key] is not None]
        return [
            {
                "x": row[key],
                "y": row[column],
                "note": f"{says.format(row[key])}{'+' * row.get('pooled', 0)}: "
                f"{row[column]:.3f} in {row['n']:,} games",
            }
            for row in [row for row in rows if row["n"] >= FEWEST_DRAWN] or rows
        ]

    thin, bold = points(buckets, "games_played", "gp {}"), points(cumulative, "cutoff", "gp ≥ {}")
    first, last = (end(point["x"] for point in thin + bold) for end in (min, max))
    spans = [
        {"x": row["cutoff"], "low": row["sd_z_low"], "high": row["sd_z_high"]}
        for row in with_numbers(cumulative, "sd_z_low")
        if column == "sd_z" and row["status"] != "too_few_games"
    ]
    is_late = gate is not None and gate > (first + last) / 2
    marked = (
        [] if gate is None else [{"x": gate, "y": _clear_of(thin + bold, gate), "label": f"{label} {gate}"}]
    )
    return Drawing(
        _season(column, min(6, last - first), is_late), thin=thin, bold=bold, band=spans, gate=marked
    )


def _clear_of(points: Rows, x: int) -> float:
    """The top or the bottom of the chart, whichever the points around `x` keep further from."""
    near = sorted(points, key=lambda point: abs(point["x"] - x))[: len(points) // 4 + 1]
    ends = (end(point["y"] for point in points) for end in (max, min))
    return float(max(ends, key=lambda y: min(abs(point["y"] - y) for point in near)))


@design
def _season(column: str, ticks: int, gate_is_late: bool) -> alt.LayerChart:
    x = alt.X(
        "x:Q",
        scale={"zero": False, "nice": False},
        axis={"title": CUTOFF_TITLE, "tickMinStep": 1, "format": "d", "tickCount": ticks},
    )
    y = y_axis(METRIC_TITLES[column])
    layers: list[Chart] = []
    if column == "sd_z":
        layers += [
            band("band", x),
            base([{"y": 1}]).mark_rule(color=INK, aria=False).encode(y=y),
        ]
    beside: dict[str, Any] = {"dx": -7, "align": "right"} if gate_is_late else {"dx": 7, "align": "left"}
    return finish(
        *layers,
        base("gate").mark_rule(color=SECOND, strokeDash=DASHED, strokeWidth=1.5, aria=False).encode(x=x),
        base("gate").mark_text(color=SECOND, dy=-8, aria=False, **beside).encode(x=x, y=y, text=LABEL),
        line("thin", x, y, MUTED, 1, opacity=0.7),
        dots("thin", x, y, MUTED, 14),
        line("bold", x, y, ACCENT, 3),
        dots("bold", x, y, ACCENT, 45),
    )


def pit(bins: Rows) -> Drawing:
    bars = [
        {
            "x": row["low"] + 0.004,
            "end": row["high"] - 0.004,
            "y": row["share"],
            "note": f"{row['low']:.0%} to {row['high']:.0%}: {row['share']:.1%} of games",
        }
        for row in bins
    ]
    return Drawing(_pit(), bars=bars, honest=[{"y": 1 / len(bins)}])


@design
def _pit() -> alt.LayerChart:
    x = alt.X(
        "x:Q",
        scale={"domain": [0, 1]},
        axis={"title": "Percentile of the forecast at which the result fell", "format": "%"},
    )
    y = alt.Y("y:Q", axis={"title": "Share of games", "format": ".0%", "tickCount": 4})
    return finish(
        base("bars")
        .mark_rect(color=ACCENT, opacity=0.75)
        .encode(x=x, x2=alt.X2("end:Q"), y=y, y2=alt.Y2Datum(0), description=NOTE),
        base("honest").mark_rule(color=SECOND, strokeDash=DASHED, strokeWidth=1.5, aria=False).encode(y=y),
        height=260,
    )


def reliability(bins: Rows) -> Drawing:
    is_two_way = all(row["outcome"] == "home" for row in bins)
    return _binned(
        [(row["outcome"], "" if is_two_way else OUTCOME_NAMES[row["outcome"]], row) for row in bins]
    )


def question_reliability(bins: Rows) -> Drawing:
    """The first three questions, each with the mark of an outcome."""
    marks = dict(zip(dict.fromkeys(row["question"] for row in bins), OUTCOME_MARKS, strict=False))
    return _binned([(marks[row["question"]], "", row) for row in bins if row["question"] in marks])


def _binned(bins: list[tuple[str, str, dict[str, Any]]]) -> Drawing:
    """Each bin comes after its mark, and the words that start its note."""
    points: dict[str, Rows] = {}
    for mark, name, row in bins:
        points.setdefault(mark, []).append(
            {
                "x": row["mean_forecast"],
                "y": row["observed"],
                "low": row["observed_low"],
                "high": row["observed_high"],
                "weight": 0.4 if row["status"] == "too_few_games" else 1,
                "note": f"{name}Given {row['mean_forecast']:.1%}, "
                f"happened {row['observed']:.1%} of {row['n']:,} times",
            }
        )
    return Drawing(_reliability(*(outcome for outcome in OUTCOME_MARKS if outcome in points)), **points)


@design
def _reliability(*outcomes: str) -> alt.LayerChart:
    x = alt.X("x:Q", scale={"domain": [0, 1]}, axis={"title": "Chance given", "format": "%"})
    y = alt.Y("y:Q", scale={"domain": [0, 1]}, axis={"title": "How often it happened", "format": "%"})
    layers = [line([{"x": 0, "y": 0}, {"x": 1, "y": 1}], x, y, MUTED, 1, strokeDash=DASHED)]
    for outcome in outcomes:
        colour, shape = OUTCOME_MARKS[outcome]
        bars = base(outcome).mark_rule(color=colour, strokeWidth=1.5, strokeOpacity=0.55, aria=False)
        marks = (
            bars.encode(x=x, y=alt.Y("low:Q"), y2=alt.Y2("high:Q")),
            dots(outcome, x, y, colour, 110, shape=shape),
        )
        layers += [one.encode(opacity=alt.Opacity("weight:Q", scale=None)) for one in marks]
    return finish(*layers, height=420, left=58)


def score_over_time(periods: Rows) -> Drawing:
    def points(column: str, says: str) -> Rows:
        return [
            {
                "x": row["period"],
                "y": row[column],
                "note": f"{says} {row['unit']} from {row['period']}: {row[column]:.3f}",
            }
            for row in with_numbers(periods, column)
        ]

    return Drawing(
        _score_over_time(periods[0]["metric"], time_ticks([row["period"] for row in periods])),
        each=points("score", "The"),
        running=points("running_score", "All games up to the"),
    )


@design
def _score_over_time(metric: str, ticks: TimeTicks) -> alt.LayerChart:
    x, y = time_axis(ticks), y_axis(METRIC_TITLES[metric])
    return finish(
        dots("each", x, y, MUTED, 24),
        line("running", x, y, ACCENT, 3),
        dots("running", x, y, ACCENT, 12),
        left=58,
        height=280,
        bottom=36,
    )


def history(figures: Rows) -> Drawing:
    points = [
        {"x": row["id"], "y": row["value"], "note": f"{row['id']}: {row['value']:.4f}"}
        for row in with_numbers(figures, "value")
    ]
    values = [point["y"] for point in points]
    return Drawing(
        _history(figures[0]["metric"], time_ticks([point["x"] for point in points])),
        points=points,
        marked=points[:: -1 - len(points) // MAX_MARKED_POINTS],
        # At least 1% each way, so that a trivial move does not fill the chart.
        room=[{"y": min(values) * 0.99}, {"y": max(values) * 1.01}],
    )


@design
def _history(metric: str, ticks: TimeTicks) -> alt.LayerChart:
    x, y = time_axis(ticks), y_axis(METRIC_TITLES[metric], tickCount=4, format=".3f")
    y["scale"] = {"zero": False, "nice": False}
    return finish(
        base("room").mark_rule(opacity=0, aria=False).encode(y=y),
        line("points", x, y, ACCENT, 2.5),
        dots("marked", x, y, ACCENT, 40),
        height=220,
        left=80,
        bottom=36,
    )


def before_and_after(figures: Rows) -> Drawing:
    def points(when: str) -> Rows:
        return [
            {
                "x": row["cutoff"],
                "y": row["value"],
                "note": f"{when.capitalize()}, gp ≥ {row['cutoff']}: {row['value']:.4f}",
            }
            for row in with_numbers(figures, "value")
            if row["when"] == when
        ]

    return Drawing(_before_and_after(figures[0]["metric"]), before=points("before"), after=points("after"))


@design
def _before_and_after(metric: str) -> alt.LayerChart:
    x = alt.X(
        "x:Q",
        scale={"zero": False, "nice": False},
        axis={"title": "At least this many games played", "tickMinStep": 1, "format": "d"},
    )
    y = y_axis(METRIC_TITLES[metric])
    return finish(
        line("before", x, y, SECOND, 2, strokeDash=DASHED),
        dots("before", x, y, SECOND, 30),
        line("after", x, y, ACCENT, 2),
        dots("after", x, y, ACCENT, 30),
        height=270,
        left=68,
    )


def tournament_chances(chances: Rows) -> Drawing:
    last = [row for row in chances if row["round"] == chances[-1]["round"]]
    bars = [
        {
            "rank": rank,
            "x": row["chance"],
            "label": f"{printable(row['team'])[:34]}  {row['chance']:.1%}",
            "note": f"{printable(row['team'])}: {row['chance']:.1%}",
        }
        for rank, row in enumerate(last[:MAX_TEAMS])
        if row["chance"] > 0 or not rank
    ]
    return Drawing(_tournament_chances(printable(last[0]["round"])[:30], len(bars)), bars=bars)


@design
def _tournament_chances(last_round: str, teams: int) -> alt.LayerChart:
    x = alt.X("x:Q", axis={"title": f"Chance: {last_round}", "format": "%", "tickCount": 4, "grid": True})
    y = alt.Y("rank:O", axis=None)
    return finish(
        base("bars").mark_bar(color=ACCENT, size=9, yOffset=11).encode(x=x, y=y, description=NOTE),
        base("bars").mark_text(color=INK, align="left", x=0, dy=-4, aria=False).encode(y=y, text=LABEL),
        height=96 + 38 * teams,
        left=20,
    )
