"""Whether the probabilities can be taken at face value."""

from collections.abc import Iterator

import numpy as np

from site_builder.report.draft import Draft
from site_builder.report.rows import Row, TypedRow, table
from site_builder.report.verdicts import CONFIDENCE, Rule, Verdict
from site_builder.schema import fields as f
from site_builder.scoring.groupings import by_code
from site_builder.scoring.scored import Scored
from site_builder.stats import Floats
from site_builder.stats.intervals import Interval, Pairings, interval, share_interval
from site_builder.stats.reliability import corp_split, probability_bin
from site_builder.stats.sequential import ALPHA
from site_builder.stats.statistics import mean

BINS = 10


class Bin(TypedRow, kw_only=True):
    bin: int
    low: float
    high: float
    n: int
    mean_forecast: float
    observed: Interval
    status: Verdict


@table("reliability", "outcome", "bin")
class Reliability(Bin, kw_only=True):
    outcome: str


@table("confidence")
class Confidence(TypedRow, kw_only=True):
    n: int
    favourite_chance: float
    favourite_won: float
    gap: Interval
    verdict: Verdict
    bins_judged: int
    bins_off: int
    bins_off_by_chance: float


@table("corp")
class Corp(TypedRow, kw_only=True):
    miscalibration: float
    discrimination: float
    uncertainty: float
    brier: float


def rows(draft: Draft) -> Iterator[TypedRow]:
    games = draft.of.settled.take(draft.of.settled.has_chances)
    if not len(games):
        return
    sides = range(3 if draft.of.three_way else 1)
    bins = [
        Reliability(outcome=f.OUTCOMES[side], **row)
        for side in sides
        for row in binned(games.chances[side], games.observed[side], games.pairings)
    ]
    yield from bins
    given, won = favourites(games)
    gap = interval(mean(given - won), games.pairings)
    judged = sum(row.status != Verdict.TOO_FEW_GAMES for row in bins)
    yield Confidence(
        n=len(games),
        favourite_chance=given.mean(),
        favourite_won=won.mean(),
        gap=gap,
        verdict=CONFIDENCE.judge(gap),
        bins_judged=judged,
        bins_off_by_chance=ALPHA * judged,
        bins_off=sum(row.status in (Verdict.LESS_OFTEN, Verdict.MORE_OFTEN) for row in bins),
    )
    lost, earned, uncertainty = np.sum(
        [corp_split(games.chances[at], games.observed[at]) for at in sides], axis=0
    )
    yield Corp(
        miscalibration=lost, discrimination=earned, uncertainty=uncertainty, brier=lost - earned + uncertainty
    )


def favourites(games: Scored) -> tuple[Floats, Floats]:
    """Each favourite's chance, and whether it won. With equal chances, each side is half the favourite."""
    home = (np.sign(games.chances[f.HOME] - games.chances[f.AWAY]) + 1) / 2
    given, won = (home * of[f.HOME] + (1 - home) * of[f.AWAY] for of in (games.chances, games.observed))
    return given, won


def binned(chance: Floats, happened: Floats, pairings: Pairings) -> Iterator[Row]:
    """The fields of `Bin`."""
    for index, members in by_code(probability_bin(chance, BINS), range(BINS)).items():
        share, said = share_interval(happened[members], pairings.take(members)), chance[members].mean()
        yield {
            "bin": index,
            "low": index / BINS,
            "high": (index + 1) / BINS,
            "n": len(members),
            "mean_forecast": said,
            "observed": share,
            "status": Rule(said, Verdict.LESS_OFTEN, Verdict.MORE_OFTEN).judge(share),
        }
