"""The columns of every table that sets the model beside another forecast."""

import numpy as np

from site_builder.report.rows import Row, TypedRow
from site_builder.report.verdicts import COMPARISON, Verdict
from site_builder.scoring.paired import Paired
from site_builder.stats.intervals import Interval, interval
from site_builder.stats.statistics import difference, mean, rmse


class Comparison(TypedRow, kw_only=True):
    metric: str
    n: int
    model_score: float
    difference: Interval
    verdict: Verdict


def compare(paired: Paired) -> Row:
    """The fields of `Comparison`."""
    ours, theirs = paired.scores
    both = ~np.isnan(paired.ours)
    pairings = paired.games.pairings.take(both)
    if np.isinf([ours, theirs]).any():
        gap = Interval(ours - theirs, paired.n)
    elif paired.metric == "rmse":
        gap = interval(difference(rmse(paired.ours[both] ** 0.5), rmse(paired.theirs[both] ** 0.5)), pairings)
    else:
        gap = interval(mean(paired.gap[both]), pairings)
    verdict = COMPARISON.judge(gap)
    return {
        "metric": paired.metric,
        "n": paired.n,
        "model_score": ours,
        "difference": gap,
        "verdict": verdict,
    }
