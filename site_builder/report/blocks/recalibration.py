"""Corrections worth making: each cures a clear flaw, and helped on later games than it was fitted on."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from site_builder.report.draft import Draft
from site_builder.report.finding import Finding, Topic
from site_builder.report.rows import TypedRow, table
from site_builder.report.verdicts import MIN_GAMES_FOR_VERDICT, Evidence, Rule, Verdict
from site_builder.scoring.scored import Scored
from site_builder.stats import Floats, Ints, scores
from site_builder.stats.intervals import Interval
from site_builder.stats.sequential import game_interval
from site_builder.stats.statistics import Statistic, difference, mean, rmse
from site_builder.stats.walk_forward import fit_ratio

# The games played at which each stage of a season starts.
STAGES = (0, 8, 16)
FOLDS_OF_ONE_SEASON = 4
GAIN = Rule(0, Verdict.NO_GAIN, Verdict.RECOMMENDED, Verdict.NO_GAIN)
# The flaws that each correction is for.
CURES = {
    "shift_margin": (Topic.BIAS,),
    "scale_sigma": (Topic.SIGMA, Topic.EARLY_SIGMA),
    "scale_confidence": (Topic.CONFIDENCE,),
}
# As a share of the score. A margin's log-loss moves with the log of its scale, so its gain is a share.
LEAST_GAIN = 0.002


@table("recalibration", "change", "metric")
class Correction(TypedRow, kw_only=True):
    change: str
    metric: str
    amount: float
    n: int
    before: float
    after: float
    gain: Interval
    verdict: Verdict
    tested_by_season: bool


@table("sigma_multipliers", "from_game")
class SigmaMultiplier(TypedRow, kw_only=True):
    from_game: int
    before_game: int | None
    multiplier: float


def rows(draft: Draft) -> Iterator[TypedRow]:
    games = draft.of.settled.take(~np.isnat(draft.of.settled.time))
    if not len(games):
        return
    fold, by_season = _folds(games)
    flaws = {one.topic for one in draft.rows_of(Finding) if one.is_flaw and one.evidence == Evidence.CLEAR}

    def tested(change: str, metric: str, amount: float, before: Statistic, after: Statistic) -> Correction:
        gain = game_interval(difference(before, after))
        matters = gain.value >= LEAST_GAIN * (1 if metric == "margin_log_loss" else before.value)
        verdict = GAIN.judge(gain)
        if verdict == Verdict.RECOMMENDED and not (matters and flaws.intersection(CURES[change])):
            verdict = Verdict.NOT_NEEDED
        return Correction(
            change=change,
            metric=metric,
            amount=amount,
            n=gain.n,
            before=before.value,
            after=after.value,
            gain=gain,
            verdict=verdict,
            tested_by_season=by_season,
        )

    tried = fitted = error = games.error
    if not np.isnan(error).all():
        bias, final = _fit(error, np.ones(len(games)), fold, np.zeros_like(fold))
        yield (
            shift := tested(
                "shift_margin", "rmse", -final[0], rmse(_where_known(bias, error)), rmse(error - bias)
            )
        )
        if shift.verdict == Verdict.RECOMMENDED:
            # A bias that the shift removes must not also widen σ.
            own = np.bincount(fold, np.nan_to_num(error)) / np.maximum(np.bincount(fold, ~np.isnan(error)), 1)
            tried, fitted = error - bias, error - own[fold]
    if not np.isnan(games.z).all():
        scale, multipliers = _sigma_scale(games, fold, fitted)
        sigmas = _where_known(scale, games.sigma), games.sigma * scale
        before, after = (mean(scores.gaussian_log_loss(tried, sigma)) for sigma in sigmas)
        yield from (tested("scale_sigma", "margin_log_loss", np.nan, before, after), *multipliers)
    elif games.has_chances.any():
        stretched, amount = _stretched(games, fold)
        before = mean(_where_known(stretched[0], games.brier))
        after = mean(scores.brier(stretched, games.observed, games.three_way))
        yield tested("scale_confidence", "brier", amount, before, after)


def _where_known(correction: Floats, values: Floats) -> Floats:
    """Only the games that have a correction can test it."""
    return np.where(np.isnan(correction), np.nan, values)


def _folds(games: Scored) -> tuple[Ints, bool]:
    """Seasons, or quarters while one season holds most of the games. None starts in mid-day."""
    season = np.maximum.accumulate(pd.factorize(games.season)[0])
    by_season = bool(np.bincount(season).max() <= len(games) * (1 - 1 / FOLDS_OF_ONE_SEASON))
    fold = season if by_season else np.arange(len(games)) * FOLDS_OF_ONE_SEASON // len(games)
    day = games.time.astype("datetime64[D]").view(np.int64)
    first_of_day = np.maximum.accumulate(np.where(np.diff(day, prepend=day[0]) > 0, np.arange(len(day)), 0))
    return fold[first_of_day], by_season


def _fit(top: Floats, bottom: Floats, fold: Ints, group: Ints) -> tuple[Floats, Floats]:
    """Games that lack the figure go to a group of their own, whose fit is NaN."""
    absent = np.isnan(top)
    return fit_ratio(top, bottom, fold, np.where(absent, group.max() + 1, group), MIN_GAMES_FOR_VERDICT)


def _sigma_scale(games: Scored, fold: Ints, error: Floats) -> tuple[Floats, list[SigmaMultiplier]]:
    """Each game's multiplier, from the folds before it; and each stage's, from all of them."""
    stage = np.searchsorted(STAGES[1:], np.nan_to_num(games.games_played), side="right")
    variance, final = _fit(np.square(error / games.sigma), np.ones(len(games)), fold, stage)
    last = int(stage.max())
    return np.sqrt(np.where(variance > 0, variance, np.nan)), [
        SigmaMultiplier(
            from_game=STAGES[at],
            before_game=STAGES[at + 1] if at < last else None,
            multiplier=np.sqrt(final[at]),
        )
        for at in range(last + 1)
        if not np.isnan(final[at])
    ]


def _stretched(games: Scored, fold: Ints) -> tuple[Floats, float]:
    """The chances with their distance from even rescaled by least squares; and the factor from all folds."""
    even = scores.uniform(games.chances)
    lean = games.chances - even
    factor, final = _fit(
        (lean * (games.observed - even)).sum(axis=0), np.square(lean).sum(axis=0), fold, np.zeros_like(fold)
    )
    moved = np.maximum(even + factor * lean, 0)
    return moved / moved.sum(axis=0), final[0]
