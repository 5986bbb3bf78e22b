"""The score as the games went by."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from site_builder.report.draft import Draft
from site_builder.report.rows import TypedRow, table
from site_builder.report.verdicts import Evidence, Rule, Verdict
from site_builder.scoring.groupings import local_days
from site_builder.scoring.scored import Scored
from site_builder.scoring.summarise import FIGURES, summarise
from site_builder.stats.intervals import Interval
from site_builder.stats.sequential import game_interval
from site_builder.stats.statistics import difference

MAX_PERIODS = 48
# A unit of NumPy's calendar, and how many of it make a period.
PERIODS = {"day": ("D", 1), "week": ("W", 1), "month": ("M", 1), "year": ("Y", 1), "decade": ("Y", 10)}
# NumPy's weeks start on a Thursday, three days after ours.
WEEK_SHIFT = 3
TREND = Rule(0, Verdict.IMPROVED, Verdict.WORSENED)


@table("score_over_time", "metric", "period")
class Period(TypedRow, kw_only=True):
    metric: str
    unit: str
    period: str
    n: int
    score: float
    running_score: float


@table("trend")
class Trend(TypedRow, kw_only=True):
    """The later half of the games against the earlier."""

    earlier: float
    later: float
    move: Interval
    verdict: Verdict
    evidence: Evidence


def rows(draft: Draft) -> Iterator[TypedRow]:
    games = draft.of.settled
    metric = "log_loss" if games.has_chances.any() else "rmse"
    statistic, values_of = FIGURES[metric]
    values = values_of(games)
    known = ~np.isnan(values) & ~np.isnat(games.time)
    is_later = known.cumsum() > known.sum() / 2
    earlier, later = (statistic(np.where(known & half, values, np.nan)) for half in (~is_later, is_later))
    move = replace(game_interval(difference(later, earlier)), n=min(earlier.n, later.n))
    yield Trend(
        earlier=earlier.value,
        later=later.value,
        move=move,
        verdict=TREND.judge(move),
        evidence=TREND.weigh(move),
    )
    if known.any():
        yield from _over_time(games.take(known), metric, draft.fewest_games)


def _over_time(games: Scored, metric: str, fewest: int) -> Iterator[Period]:
    """A period's score, and each step of the running score, is of at least `fewest` games."""
    unit, periods = _periods(games)
    power = 2 if metric == "rmse" else 1
    total, so_far, shown = 0.0, 0, 0
    for period, summary in summarise(games, periods).items():
        score = summary.value(metric)
        total, so_far = total + summary.n * score**power, so_far + summary.n
        if so_far - shown >= fewest:
            shown = so_far
            yield Period(
                metric=metric,
                unit=unit,
                period=period,
                n=summary.n,
                score=score if summary.n >= fewest else np.nan,
                running_score=(total / so_far) ** (1 / power),
            )


def _periods(games: Scored) -> tuple[str, dict[str, slice]]:
    """The shortest unit that gives few enough periods, and each period's games by its first day."""
    # Beside a bare date, a late kickoff may be on an earlier local day than the game before it.
    days = np.maximum.accumulate(local_days(games))
    first_of_day = np.flatnonzero(np.append(True, days[1:] != days[:-1]))
    for unit, (numpy_unit, length) in PERIODS.items():
        shift = WEEK_SHIFT if unit == "week" else 0
        counted = (days[first_of_day] + shift).astype(f"datetime64[{numpy_unit}]")
        begins = (counted - counted.view(np.int64) % length).astype("datetime64[D]") - shift
        periods, first = np.unique(begins, return_index=True)
        if len(periods) <= MAX_PERIODS:
            break
    starts = first_of_day[first].tolist()
    return unit, dict(zip(map(str, periods), map(slice, starts, [*starts[1:], None]), strict=True))
