"""Comparing two forecasts of the same games."""

import numpy as np

from site_builder.report.rows import Row, judge_difference, with_bounds
from site_builder.schema.fields import DRAW
from site_builder.scoring.scored import Sample
from site_builder.stats import Floats, scores
from site_builder.stats.intervals import Interval, Pairings, interval
from site_builder.stats.statistics import average, difference, mean, rmse


def on_common_ground(sample: Sample, other: Floats) -> tuple[Floats, Floats, Floats]:
    """Our chances, the other's and what happened, over the same outcomes; NaN where either has none."""
    ours, theirs, draw_removed = scores.over_same_outcomes(sample.chances, other)
    absent = np.isnan(ours[0] + theirs[0]) | (draw_removed & (sample.outcome == DRAW))
    if absent.any():
        ours, theirs = np.where(absent, np.nan, ours), np.where(absent, np.nan, theirs)
    return ours, theirs, sample.observed


def compare_losses(ours: Floats, theirs: Floats, schedule: Pairings) -> Row:
    both = ~(np.isnan(ours) | np.isnan(theirs))
    if not both.all():
        ours, theirs, schedule = ours[both], theirs[both], schedule.take(both)
    scores_of = {"model_score": average(ours), "other_score": average(theirs)}
    if np.isinf(list(scores_of.values())).any():
        gap = Interval(scores_of["model_score"] - scores_of["other_score"], len(ours))
    else:
        gap = interval(mean(ours - theirs), schedule)
    return _row(scores_of, gap)


def compare_errors(ours: Floats, theirs: Floats, schedule: Pairings) -> Row:
    both = ~np.isnan(ours + theirs)
    a, b = rmse(ours[both]), rmse(theirs[both])
    return _row(
        {"model_score": a.value, "other_score": b.value}, interval(difference(a, b), schedule.take(both))
    )


def _row(scores_of: Row, gap: Interval) -> Row:
    return {"n": gap.n, **scores_of, **with_bounds("difference", gap), "verdict": judge_difference(gap)}
