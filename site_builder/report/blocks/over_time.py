"""The ledger over time, and the single games worth naming."""

from dataclasses import replace

import numpy as np

from site_builder.report.rows import Row, Tables, judge, name_games, records, with_bounds
from site_builder.schema.fields import OUTCOMES
from site_builder.scoring.games import Games, Slice
from site_builder.scoring.scored import Sample
from site_builder.stats import Ints
from site_builder.stats.intervals import interval
from site_builder.stats.statistics import difference, mean, rmse

MAX_PERIODS = 48
SURPRISES = 10
LATEST = 10
# A unit of numpy's calendar, and how many of it make a period.
PERIODS = {"day": ("D", 1), "week": ("W", 1), "month": ("M", 1), "year": ("Y", 1), "decade": ("Y", 10)}


def tables(games: Games, of: Slice) -> Tables:
    settled, unsettled = of.settled, of.unsettled
    surprise = np.nan_to_num(
        settled.log_loss if settled.has_chances.any() else np.abs(settled.error), nan=-1, posinf=np.inf
    )
    cut = np.partition(surprise, -SURPRISES)[-SURPRISES] if len(surprise) > SURPRISES else 0
    candidates = np.flatnonzero(surprise >= max(cut, 0))
    worst = candidates[np.argsort(-surprise[candidates], kind="stable")][:SURPRISES]
    last_played = settled.time[-1] if len(settled) else np.datetime64("NaT")
    next_up = np.flatnonzero(~(unsettled.time < last_played))[:LATEST]
    return {
        "score_over_time": _over_time(settled),
        "trend": _trend(settled),
        "surprises": _games(games, settled, worst),
        "latest_forecasts": _games(games, unsettled, next_up[::-1])
        + _games(games, settled, np.arange(len(settled))[::-1][:LATEST]),
    }


def _games(games: Games, sample: Sample, chosen: Ints) -> list[Row]:
    sample = sample.take(chosen)
    outcome = sample.result
    figures = records(
        {
            "pred_margin": sample.pred_margin,
            "margin_sigma": sample.sigma,
            "p_home": sample.chances[0],
            "p_draw": np.where(sample.two_way, np.nan, sample.chances[1]),
            "p_away": sample.chances[2],
            "home_score": (sample.total + sample.margin) / 2,
            "away_score": (sample.total - sample.margin) / 2,
            "margin": sample.margin,
            "result": [None if np.isnan(code) else OUTCOMES[int(code)] for code in outcome],
            "p_result": np.exp(-sample.log_loss) + 0 * outcome,
            "log_loss": sample.log_loss + 0 * outcome,
        }
    )
    return [name | figure for name, figure in zip(name_games(games.ledger, sample.row), figures, strict=True)]


def _trend(sample: Sample) -> list[Row]:
    """The later half of the games against the earlier."""
    statistic, values = (mean, sample.log_loss) if sample.has_chances.any() else (rmse, sample.error)
    known = ~np.isnan(values) & ~np.isnat(sample.time)
    is_later = known.cumsum() > known.sum() / 2
    earlier, later = (statistic(np.where(known & half, values, np.nan)) for half in (~is_later, is_later))
    change = interval(difference(later, earlier), sample.schedule)
    verdict = judge(replace(change, n=min(earlier.n, later.n)), 0, "improved", "worsened")
    return [
        {"earlier": earlier.value, "later": later.value, **with_bounds("move", change), "verdict": verdict}
    ]


def _over_time(sample: Sample) -> list[Row]:
    metric, loss = (
        ("log_loss", sample.log_loss) if sample.has_chances.any() else ("rmse", np.square(sample.error))
    )
    known = ~np.isnan(loss) & ~np.isnat(sample.time)
    if not known.any():
        return []
    days = sample.time[known].astype("datetime64[D]")
    first_of_day = np.flatnonzero(np.diff(days.view(np.int64), prepend=-(2**40)))
    for unit, (numpy_unit, length) in PERIODS.items():
        # Numpy's weeks start on a Thursday.
        shift = 3 if unit == "week" else 0
        counted = (days[first_of_day] + shift).astype(f"datetime64[{numpy_unit}]")
        periods, first = np.unique(
            (counted - counted.view(np.int64) % length).astype("datetime64[D]") - shift, return_index=True
        )
        if len(periods) <= MAX_PERIODS:
            break
    starts = first_of_day[first]
    totals, counts = np.add.reduceat(loss[known], starts), np.diff(starts, append=len(days))
    power = 0.5 if metric == "rmse" else 1
    columns = {
        "period": periods.astype(str),
        "n": counts,
        "score": (totals / counts) ** power,
        "running_score": (totals.cumsum() / counts.cumsum()) ** power,
    }
    return [{"metric": metric, "unit": unit, **row} for row in records(columns)]
