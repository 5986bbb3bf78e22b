"""Corrections worth making: fitted on earlier games, and advised only if they helped on later ones."""

import numpy as np
import pandas as pd

from site_builder.report.rows import MIN_GAMES_FOR_VERDICT, Row, Tables, judge, with_bounds
from site_builder.scoring.games import Games, Slice
from site_builder.scoring.scored import Sample
from site_builder.stats import Floats, Ints, scores
from site_builder.stats.intervals import Pairings, interval
from site_builder.stats.statistics import Statistic, difference, mean, rmse
from site_builder.stats.walk_forward import fit_ratio

# The games played at which each stage of a season starts.
STAGES = (0, 8, 16)
FOLDS_OF_ONE_SEASON = 4


def tables(games: Games, of: Slice) -> Tables:
    sample = of.settled.take(~np.isnat(of.settled.time))
    if not len(sample):
        return {"recalibration": [], "sigma_multipliers": []}
    fold, by_season = _folds(sample)
    rows, shifted = _shift(sample, fold)
    multipliers: list[Row] = []
    if np.isnan(sample.z).all():
        rows += _confidence(sample, fold, of.three_way)
    else:
        # A bias that the shift removes must not also widen σ.
        is_shifted = rows[0]["verdict"] == "recommended"
        row, multipliers = _scale_sigma(sample, fold, *(shifted if is_shifted else [sample.error] * 2))
        rows.append(row)
    rows = [row | {"tested_by_season": by_season} for row in rows]
    return {"recalibration": rows, "sigma_multipliers": multipliers}


def _folds(sample: Sample) -> tuple[Ints, bool]:
    """Seasons, or quarters while one season holds most of the games. None starts in mid-day."""
    season = np.maximum.accumulate(pd.factorize(sample.season)[0])
    by_season = bool(np.bincount(season).max() <= len(sample) * (1 - 1 / FOLDS_OF_ONE_SEASON))
    fold = season if by_season else np.arange(len(sample)) * FOLDS_OF_ONE_SEASON // len(sample)
    day = sample.time.astype("datetime64[D]").view(np.int64)
    first_of_day = np.maximum.accumulate(np.where(np.diff(day, prepend=day[0]) > 0, np.arange(len(day)), 0))
    return fold[first_of_day], by_season


def _tested(
    change: str, metric: str, amount: float, before: Statistic, after: Statistic, schedule: Pairings
) -> Row:
    gain = interval(difference(before, after), schedule)
    return {
        "change": change,
        "metric": metric,
        "amount": amount,
        "n": gain.n,
        "before": before.value,
        "after": after.value,
        **with_bounds("gain", gain),
        "verdict": judge(gain, 0, "no_gain", "recommended", "no_gain"),
    }


def _fit(top: Floats, bottom: Floats, fold: Ints, group: Ints) -> tuple[Floats, Floats]:
    """Games that lack the figure go to a group of their own, whose fit is NaN."""
    absent = np.isnan(top)
    return fit_ratio(top, bottom, fold, np.where(absent, group.max() + 1, group), MIN_GAMES_FOR_VERDICT)


def _shift(sample: Sample, fold: Ints) -> tuple[list[Row], list[Floats]]:
    """Also the errors less their bias: that of earlier folds, and that of each game's own fold."""
    error = sample.error
    if np.isnan(error).all():
        return [], []
    bias, final = _fit(error, np.ones(len(error)), fold, np.zeros_like(fold))
    row = _tested(
        "shift_margin", "rmse", -final[0], rmse(error + 0 * bias), rmse(error - bias), sample.schedule
    )
    own = np.bincount(fold, np.nan_to_num(error)) / np.maximum(np.bincount(fold, ~np.isnan(error)), 1)
    return [row], [error - bias, error - own[fold]]


def _scale_sigma(sample: Sample, fold: Ints, tested: Floats, fitted: Floats) -> tuple[Row, list[Row]]:
    """The multipliers come from earlier folds of the `fitted` errors, and are scored on the `tested` ones."""
    stage = np.searchsorted(STAGES[1:], np.nan_to_num(sample.games_played), side="right")
    variance, final = _fit(np.square(fitted / sample.sigma), np.ones(len(sample)), fold, stage)
    scale = np.sqrt(np.where(variance > 0, variance, np.nan))
    before, after = (
        mean(scores.gaussian_log_loss(tested, sample.sigma * factor)) for factor in (scale / scale, scale)
    )
    last = int(stage.max())
    multipliers = [
        {
            "from_game": STAGES[index],
            "before_game": STAGES[index + 1] if index < last else None,
            "multiplier": np.sqrt(final[index]),
        }
        for index in range(last + 1)
        if not np.isnan(final[index])
    ]
    return _tested("scale_sigma", "margin_log_loss", np.nan, before, after, sample.schedule), multipliers


def _confidence(sample: Sample, fold: Ints, three_way: bool) -> list[Row]:
    """Stretch or shrink each probability's distance from even, by least squares."""
    if not sample.has_chances.any():
        return []
    even = scores.uniform(sample.chances)
    lean = sample.chances - even
    factor, final = _fit(
        (lean * (sample.observed - even)).sum(axis=0), np.square(lean).sum(axis=0), fold, np.zeros_like(fold)
    )
    moved = np.maximum(even + factor * lean, 0)
    before, after = (
        mean(scores.brier(chances, sample.observed, three_way))
        for chances in (sample.chances + 0 * factor, moved / moved.sum(axis=0))
    )
    return [_tested("scale_confidence", "brier", final[0], before, after, sample.schedule)]
