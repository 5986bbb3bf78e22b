"""The columns of every table that sets the model beside another forecast."""

import math

from site_builder.report.rows import Row, TypedRow
from site_builder.report.verdicts import COMPARISON, Evidence, Verdict
from site_builder.scoring.paired import Paired
from site_builder.stats.intervals import Interval
from site_builder.stats.sequential import game_interval
from site_builder.stats.statistics import mean


class Comparison(TypedRow, kw_only=True):
    metric: str
    n: int
    model_score: float
    difference: Interval
    verdict: Verdict
    evidence: Evidence


def gap_of(paired: Paired) -> Interval:
    """From games, not teams: the question is whether luck in these games explains the gap."""
    ours, theirs = paired.scores
    return (
        game_interval(mean(paired.gap)) if math.isfinite(ours + theirs) else Interval(ours - theirs, paired.n)
    )


def compare(paired: Paired, picks: int = 1) -> Row:
    """The fields of `Comparison`."""
    gap = gap_of(paired)
    return {
        "metric": paired.metric,
        "n": paired.n,
        "model_score": paired.scores[0],
        "difference": gap,
        "verdict": COMPARISON.judge(gap),
        "evidence": COMPARISON.weigh(gap, picks),
    }
