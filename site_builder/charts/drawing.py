"""The charts. They draw tables, and compute no statistic."""

import altair as alt

from site_builder.charts import Rows
from site_builder.charts.parts import (
    ACCENT,
    INK,
    MUTED,
    SECOND,
    Chart,
    base,
    dots,
    finish,
    line,
    time_axis,
    with_numbers,
    y_axis,
)
from site_builder.errors import printable

METRIC_TITLES = {"rmse": "RMSE of the margin", "sd_z": "sd(z)", "log_loss": "Log-loss"}
MAX_TEAMS = 12
MAX_MARKED_POINTS = 60
CUTOFF_TITLE = "Games played by the less experienced side"


def _through_season(
    buckets: Rows, cumulative: Rows, column: str, gate: int | None, label: str
) -> alt.LayerChart:
    def points(rows: Rows, key: str, says: str) -> Rows:
        return [
            {
                "x": row[key],
                "y": row[column],
                "note": f"{says.format(row[key])}{'+' * row.get('pooled', 0)}: "
                f"{row[column]:.3f} in {row['n']:,} games",
            }
            for row in with_numbers(rows, column)
            if row[key] is not None
        ]

    thin, bold = points(buckets, "games_played", "gp {}"), points(cumulative, "cutoff", "gp ≥ {}")
    span = [min(point["x"] for point in thin + bold), max(point["x"] for point in thin + bold)]
    x = alt.X(
        "x:Q",
        scale={"domain": span, "nice": False},
        axis={"title": CUTOFF_TITLE, "tickMinStep": 1, "format": "d", "tickCount": min(6, span[1] - span[0])},
    )
    y = y_axis(METRIC_TITLES[column])
    layers: list[Chart] = []
    if column == "sd_z":
        band = [
            {"x": row["cutoff"], "y": row["sd_z_low"], "high": row["sd_z_high"]}
            for row in with_numbers(cumulative, "sd_z_low")
            if row["status"] != "too_few_games"
        ]
        layers += [
            base(band).mark_area(color=ACCENT, opacity=0.16, aria=False).encode(x=x, y=y, y2="high:Q"),
            base([{"y": 1}]).mark_rule(color=INK, aria=False).encode(y=y),
        ]
    if gate is not None:
        at_gate = base([{"x": gate}]).encode(x=x)
        leftward = gate > (span[0] + span[1]) / 2
        layers += [
            at_gate.mark_rule(color=SECOND, strokeDash=[5, 4], strokeWidth=1.5, aria=False),
            at_gate.mark_text(
                text=f"{label} {gate}",
                color=SECOND,
                y=0,
                dy=12,
                dx=-7 if leftward else 7,
                align="right" if leftward else "left",
                aria=False,
            ),
        ]
    layers += [line(thin, x, y, MUTED, 1, opacity=0.7), dots(thin, x, y, MUTED, 14)]
    return finish(*layers, line(bold, x, y, ACCENT, 3), dots(bold, x, y, ACCENT, 45))


def rmse(buckets: Rows, cumulative: Rows, gates: Rows) -> alt.LayerChart:
    return _through_season(buckets, cumulative, "rmse", gates[0]["mean_gate"], "mean gate")


def sd_z(buckets: Rows, cumulative: Rows, gates: Rows) -> alt.LayerChart:
    return _through_season(buckets, cumulative, "sd_z", gates[0]["sigma_gate"], "σ gate")


def pit(bins: Rows) -> alt.LayerChart:
    bars = [
        {
            "x": row["low"] + 0.004,
            "end": row["high"] - 0.004,
            "y": row["share"],
            "note": f"{row['low']:.0%} to {row['high']:.0%}: {row['share']:.1%} of games",
        }
        for row in bins
    ]
    x = alt.X(
        "x:Q",
        scale={"domain": [0, 1]},
        axis={"title": "Percentile of the forecast at which the result fell", "format": "%"},
    )
    y = alt.Y("y:Q", axis={"title": "Share of games", "format": ".0%", "tickCount": 4})
    return finish(
        base(bars)
        .mark_rect(color=ACCENT, opacity=0.75)
        .encode(x=x, x2="end:Q", y=y, y2=alt.datum(0), description="note:N"),
        base([{"y": 1 / len(bins)}])
        .mark_rule(color=SECOND, strokeDash=[5, 4], strokeWidth=1.5, aria=False)
        .encode(y=y),
        height=260,
    )


def reliability(bins: Rows) -> alt.LayerChart:
    x = alt.X("x:Q", scale={"domain": [0, 1]}, axis={"title": "Chance given", "format": "%"})
    y = alt.Y("y:Q", scale={"domain": [0, 1]}, axis={"title": "How often it happened", "format": "%"})
    layers = [line([{"x": 0, "y": 0}, {"x": 1, "y": 1}], x, y, MUTED, 1, strokeDash=[5, 4])]
    for outcome, colour, shape in (
        ("home", ACCENT, "circle"),
        ("away", SECOND, "triangle-up"),
        ("draw", INK, "square"),
    ):
        points = [
            {
                **{
                    "x": row["mean_forecast"],
                    "y": row["observed"],
                    "low": row["observed_low"],
                    "high": row["observed_high"],
                },
                "note": f"{outcome.capitalize()}: given {row['mean_forecast']:.1%}, "
                f"happened {row['observed']:.1%} of {row['n']:,} times",
            }
            for row in bins
            if row["outcome"] == outcome
        ]
        if points:
            bars = base(points).mark_rule(color=colour, strokeWidth=1.5, opacity=0.55, aria=False)
            layers += [bars.encode(x=x, y="low:Q", y2="high:Q"), dots(points, x, y, colour, 60, shape=shape)]
    return finish(*layers, height=420, left=58)


def score_over_time(periods: Rows) -> alt.LayerChart:
    def points(column: str, says: str) -> Rows:
        return [
            {
                "x": row["period"],
                "y": row[column],
                "note": f"{says} {row['unit']} from {row['period']}: {row[column]:.3f}",
            }
            for row in with_numbers(periods, column)
        ]

    x, y = time_axis([row["period"] for row in periods]), y_axis(METRIC_TITLES[periods[0]["metric"]])
    running = points("running_score", "All games up to the")
    return finish(
        dots(points("score", "The"), x, y, MUTED, 24),
        line(running, x, y, ACCENT, 3),
        dots(running, x, y, ACCENT, 12),
        left=58,
        height=280,
        bottom=36,
    )


def history(figures: Rows) -> alt.LayerChart:
    points = [
        {"x": row["id"], "y": row["value"], "note": f"{row['id']}: {row['value']:.4f}"}
        for row in with_numbers(figures, "value")
    ]
    x, values = time_axis([point["x"] for point in points]), [point["y"] for point in points]
    # At least 1% each way, so that a trivial move does not fill the chart.
    scale = {"domain": [min(values) * 0.99, max(values) * 1.01], "zero": False}
    y = y_axis(METRIC_TITLES[figures[0]["metric"]], tickCount=4, format=".3f")
    y["scale"] = scale
    marked = points[:: -1 - len(points) // MAX_MARKED_POINTS]
    return finish(
        line(points, x, y, ACCENT, 2.5), dots(marked, x, y, ACCENT, 40), height=220, left=80, bottom=36
    )


def before_and_after(figures: Rows) -> alt.LayerChart:
    x = alt.X(
        "x:Q",
        scale={"zero": False, "nice": False},
        axis={"title": "At least this many games played", "tickMinStep": 1, "format": "d"},
    )
    y = y_axis(METRIC_TITLES[figures[0]["metric"]])
    layers = []
    for when, colour, style in (("before", SECOND, {"strokeDash": [5, 4]}), ("after", ACCENT, {})):
        points = [
            {
                "x": row["cutoff"],
                "y": row["value"],
                "note": f"{when.capitalize()}, gp ≥ {row['cutoff']}: {row['value']:.4f}",
            }
            for row in with_numbers(figures, "value")
            if row["when"] == when
        ]
        layers += [line(points, x, y, colour, 2, **style), dots(points, x, y, colour, 30)]
    return finish(*layers, height=270, left=68)


def tournament_chances(chances: Rows) -> alt.LayerChart:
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
    x = alt.X(
        "x:Q",
        axis={
            "title": f"Chance: {printable(last[0]['round'])[:30]}",
            "format": "%",
            "tickCount": 4,
            "grid": True,
        },
    )
    y = alt.Y("rank:O", axis=None)
    return finish(
        base(bars).mark_bar(color=ACCENT, size=9, yOffset=11).encode(x=x, y=y, description="note:N"),
        base(bars).mark_text(color=INK, align="left", x=0, dy=-4, aria=False).encode(y=y, text="label:N"),
        height=96 + 38 * len(bars),
        left=20,
    )
