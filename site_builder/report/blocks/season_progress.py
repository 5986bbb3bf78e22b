"""Error and σ as the season goes on: cumulative rows, buckets, and the two gates."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from site_builder.report.rows import (
    MIN_GAMES_FOR_VERDICT,
    NOT_MEASURABLY_OFF,
    TOO_FEW_GAMES,
    Row,
    Tables,
    judge,
    with_bounds,
)
from site_builder.scoring.games import Games, Slice
from site_builder.stats import Floats, scores
from site_builder.stats.intervals import Interval, Pairings, interval
from site_builder.stats.statistics import Statistic, average, difference, mean, rmse, root_mean_square, sd

MEAN_GATE_TOLERANCE = 0.005
MEAN_GATE_MIN_SHARE = 0.1
# A gate is picked from a dozen cutoffs, so the test of what precedes it is stricter than 95%.
GATE_LEVEL = 0.99
LOOSE_INTERVAL = 0.1
FULL_BUCKET = 100
MAX_BUCKETS = 170
TOO_WIDE, TOO_NARROW, NO_SIGMA = "too_wide", "too_narrow", "no_sigma"


@dataclass(frozen=True)
class _Season:
    """The scored games in order of games played, so that each row and bucket is a run of them."""

    played: NDArray[np.int16]
    error: Floats
    z: Floats
    brier: Floats
    log_loss: Floats
    schedule: Pairings

    def start(self, games_played: float) -> int:
        return int(np.searchsorted(self.played, games_played)) if games_played else 0

    def sd_z(self, games: slice) -> Interval:
        return interval(sd(self.z[games]), self.schedule.take(games))

    def row(self, games: slice) -> Row:
        sd_z = self.sd_z(games)
        return {
            "n": len(self.played[games]),
            "rmse": root_mean_square(self.error[games]),
            "bias": average(self.error[games]),
            **with_bounds("sd_z", sd_z),
            "status": _judge_sigma(sd_z),
            "brier": average(self.brier[games]),
            "log_loss": average(self.log_loss[games]),
            "width_ratio": sd_z.width_ratio,
        }

    def before_minus_after(
        self, statistic: Callable[[Floats], Statistic], values: Floats, cutoff: int
    ) -> Interval | None:
        is_before = self.played < cutoff
        before, after = (
            statistic(np.where(is_before, values, np.nan)),
            statistic(np.where(is_before, np.nan, values)),
        )
        enough = min(before.n, after.n) >= MIN_GAMES_FOR_VERDICT
        return interval(difference(before, after), self.schedule, GATE_LEVEL) if enough else None


def _season(of: Slice) -> _Season:
    settled, scored = of.settled, np.flatnonzero(of.above_floor)
    # Unknown counts sort first, as −1.
    played = np.nan_to_num(settled.games_played, nan=-1).clip(max=30_000).astype(np.int16)
    order = scored[np.argsort(played[scored], kind="stable")]
    brier = scores.brier(settled.chances, settled.observed, of.three_way)
    return _Season(
        played[order],
        settled.error[order],
        settled.z[order],
        brier[order],
        settled.log_loss[order],
        settled.schedule.take(order),
    )


def tables(games: Games, of: Slice) -> Tables:
    season = _season(of)
    cutoffs = [of.floor, *(cutoff for cutoff in games.scoring.cutoffs if cutoff > of.floor)]
    cumulative = [
        {"cutoff": cutoff, **season.row(slice(season.start(cutoff), None))}
        for cutoff in cutoffs
        if season.start(cutoff) < len(season.played)
    ]
    buckets = _buckets(season)
    judged = [row for row in buckets if row["status"] not in (TOO_FEW_GAMES, NO_SIGMA)]
    bias = interval(mean(season.error), season.schedule)
    gates = {
        **_mean_gate(season, cumulative),
        **_sigma_gate(season, cumulative),
        **with_bounds("rmse", interval(rmse(season.error), season.schedule)),
        **with_bounds("bias", bias),
        "bias_verdict": judge(bias, 0, "underrates_home", "overrates_home"),
        "resamples_teams": bias.resamples_teams,
        "buckets_judged": len(judged),
        "buckets_off": sum(row["status"] != NOT_MEASURABLY_OFF for row in judged),
        "buckets_off_by_chance": 0.05 * len(judged),
    }
    return {"cumulative": cumulative, "buckets": buckets, "gates": [gates]}


def _judge_sigma(sd_z: Interval) -> str:
    return judge(sd_z, 1, TOO_WIDE, TOO_NARROW) if sd_z.n else NO_SIGMA


def _buckets(season: _Season) -> list[Row]:
    """One for each count of games played, with the thin end pooled into the last."""
    if not len(season.played):
        return []
    values, starts, sizes = np.unique(season.played, return_index=True, return_counts=True)
    last_full = np.flatnonzero(sizes >= min(FULL_BUCKET, np.median(sizes) / 4))[-1]
    kept = min(last_full + 2, MAX_BUCKETS, len(values))
    ends = [*starts[1:kept], len(season.played)]
    return [
        {
            "games_played": int(value) if value >= 0 else None,
            "pooled": bool(season.played[end - 1] > value),
            **season.row(slice(start, end)),
        }
        for value, start, end in zip(values, starts, ends, strict=False)
    ]


def _mean_gate(season: _Season, cumulative: list[Row]) -> Row:
    rows = [
        row
        for row in cumulative
        if row["n"] >= MEAN_GATE_MIN_SHARE * len(season.played) and not np.isnan(row["rmse"])
    ]
    if not rows:
        return {"mean_gate": None, "settles": False, "rmse_before_gate": None, "rmse_from_gate": None}
    lowest = min(row["rmse"] for row in rows)
    gate = next(row for row in rows if row["rmse"] <= lowest * (1 + MEAN_GATE_TOLERANCE))
    gap = season.before_minus_after(rmse, season.error, gate["cutoff"])
    return {
        "mean_gate": gate["cutoff"],
        "settles": bool(gap and gap.low > 0),
        "rmse_before_gate": root_mean_square(season.error[: season.start(gate["cutoff"])]),
        "rmse_from_gate": gate["rmse"],
    }


def _sigma_gate(season: _Season, cumulative: list[Row]) -> Row:
    """A later row may hold 1 only by having a wider interval, so it must also differ from earlier games."""
    for position, row in enumerate(cumulative):
        if row["status"] != NOT_MEASURABLY_OFF:
            continue
        if position and not (
            (change := season.before_minus_after(sd, season.z, row["cutoff"])) and change.excludes(0)
        ):
            continue
        later = cumulative[position + 1 :]
        stretch = (
            season.sd_z(slice(season.start(row["cutoff"]), season.start(later[0]["cutoff"])))
            if later
            else None
        )
        return {
            "sigma_gate": row["cutoff"],
            "sigma_gate_is_loose": max(1 - row["sd_z_low"], row["sd_z_high"] - 1) > LOOSE_INTERVAL,
            "next_cutoff": later[0]["cutoff"] if later else None,
            "sd_z_to_next_cutoff": stretch and stretch.value,
            "status_to_next_cutoff": stretch and _judge_sigma(stretch),
            "off_again_at": next(
                (row["cutoff"] for row in later if row["status"] in (TOO_WIDE, TOO_NARROW)), None
            ),
        }
    return dict.fromkeys(
        (
            "sigma_gate",
            "sigma_gate_is_loose",
            "next_cutoff",
            "sd_z_to_next_cutoff",
            "status_to_next_cutoff",
            "off_again_at",
        )
    )
