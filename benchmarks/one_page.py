"""The fastest alternative that we know: one Calibration page, as a capable forecaster would script it.

Usage: one_page.py LEDGER FOLDER. For timing only: it checks no input, and its intervals are too narrow.
"""

import sys
from pathlib import Path

import altair as alt
import jinja2
import numpy as np
import pandas as pd
import vl_convert
from scipy import stats

CUTOFFS = [5, 8, 10, 12, 14, 16, 18, 20, 22, 25, 28]
PAGE = """<!doctype html><html lang=en><meta charset=utf-8><title>Calibration</title>
<h1>Calibration</h1>
<p>{{ n }} games, {{ seasons }} seasons, mean gate {{ mean_gate }}, sigma gate {{ sigma_gate }}.
<h2>Mean</h2>{{ rmse_chart }}<h2>Sigma</h2>{{ sigma_chart }}<h2>Bands</h2>{{ table(bands) }}<p>{{ tails }}
<h2>Cumulative rows</h2>{{ table(cumulative) }}
<details><summary>Buckets</summary>{{ table(buckets) }}</details>
<h2>TournamentChances</h2>{{ table(tournament) }}</html>"""


def load(path: str) -> pd.DataFrame:
    games = pd.read_csv(path).dropna(subset=["home_score", "away_score"])
    games["gp"] = games[["home_games_played", "away_games_played"]].min(axis=1)
    games["margin"], games["total"] = games.home_score - games.away_score, games.home_score + games.away_score
    games["error"] = games.pred_margin - games.margin
    games["z"] = games.error / games.margin_sigma
    games["win"] = (games.margin > 0).astype(int)
    return games[games.gp >= 5]


def team_interval(games: pd.DataFrame) -> tuple[float, float]:
    """Bootstraps each team's sums, which is the fast way."""

    def sd(count: np.ndarray, total: np.ndarray, squares: np.ndarray, axis: int = -1) -> np.ndarray:
        count, total, squares = count.sum(axis), total.sum(axis), squares.sum(axis)
        return np.sqrt((squares - total * total / count) / (count - 1))

    sides = games.melt(id_vars="z", value_vars=["home", "away"], value_name="team")
    sums = sides.assign(zz=sides.z**2).groupby("team").agg(n=("z", "size"), s=("z", "sum"), q=("zz", "sum"))
    return stats.bootstrap(
        (sums.n, sums.s, sums.q),
        sd,
        paired=True,
        n_resamples=2000,
        method="percentile",
        rng=np.random.default_rng(0),
    ).confidence_interval


def row(gp: int, games: pd.DataFrame) -> dict:
    low, high = team_interval(games)
    p = games.p_home.clip(1e-12, 1 - 1e-12)
    return {
        **{"gp": gp, "n": len(games), "rmse": np.sqrt((games.error**2).mean()), "bias": games.error.mean()},
        **{"sd_z": games.z.std(), "low": low, "high": high, "calibrated": low <= 1 <= high},
        "brier": ((games.p_home - games.win) ** 2).mean(),
        "log_loss": -np.log(np.where(games.win, p, 1 - p)).mean(),
    }


def tournament(games: pd.DataFrame) -> pd.DataFrame:
    cup, rows = games[games.stage == "tournament"], []
    for season, part in [*cup.groupby("season"), ("Pooled", cup)]:
        for name in ("margin", "total"):
            error = part[f"pred_{name}"] - part[name]
            rows.append(
                {
                    "season": season,
                    "market": name,
                    "n": len(part),
                    "rmse": np.sqrt((error**2).mean()),
                    "bias": error.mean(),
                }
                | {
                    "sigma": part[f"{name}_sigma"].mean(),
                    "residual_sd": error.std(),
                    "actual_sd": part[name].std(),
                }
            )
    return pd.DataFrame(rows)


def analyse(games: pd.DataFrame) -> dict:
    cumulative = pd.DataFrame([row(cutoff, games[games.gp >= cutoff]) for cutoff in CUTOFFS])
    size, calibrated = games.z.abs(), cumulative[cumulative.calibrated]
    return {
        "n": len(games),
        "seasons": games.season.nunique(),
        "cumulative": cumulative,
        "buckets": pd.DataFrame(
            [row(gp, part) for gp, part in games.groupby("gp") if len(part) >= 100 and gp <= 34]
        ),
        "bands": games.groupby(pd.qcut(games.margin_sigma, 5), observed=True).agg(
            n=("z", "size"), sigma=("margin_sigma", "mean"), sd=("error", "std")
        ),
        "tails": [
            (size <= 1).mean(),
            (size <= 2).mean(),
            (size > 3).mean(),
            stats.kurtosis(games.z),
            stats.kstest(games.z, "norm").pvalue,
        ],
        "tournament": tournament(games),
        "mean_gate": int(cumulative[cumulative.rmse <= cumulative.rmse.min() * 1.005].gp.iloc[0]),
        "sigma_gate": int(calibrated.gp.iloc[0]) if len(calibrated) else None,
    }


def chart(found: dict, column: str, gate: int | None) -> str:
    axes = {"x": alt.X("gp:Q", title="games played"), "y": alt.Y(f"{column}:Q", scale=alt.Scale(zero=False))}
    drawn = alt.Chart(found["buckets"][["gp", column]]).mark_line(strokeWidth=1, opacity=0.5).encode(**axes)
    drawn += alt.Chart(found["cumulative"][["gp", column]]).mark_line(strokeWidth=3).encode(**axes)
    if gate:
        drawn += alt.Chart(pd.DataFrame({"gp": [gate]})).mark_rule(strokeDash=[4, 4]).encode(x="gp:Q")
    if column == "sd_z":
        drawn += alt.Chart(pd.DataFrame({column: [1.0]})).mark_rule().encode(y=f"{column}:Q")
    return vl_convert.vegalite_to_svg(drawn.properties(width=600, height=240).to_json())


if __name__ == "__main__":
    found, out = analyse(load(sys.argv[1])), Path(sys.argv[2])
    out.mkdir(parents=True, exist_ok=True)
    page = jinja2.Template(PAGE).render(
        **found,
        rmse_chart=chart(found, "rmse", found["mean_gate"]),
        sigma_chart=chart(found, "sd_z", found["sigma_gate"]),
        table=lambda table: table.to_html(border=0, float_format="%.3f"),
    )
    (out / "index.html").write_text(page, encoding="utf-8")
