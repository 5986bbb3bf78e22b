"""Whether the probabilities can be taken at face value."""

from collections.abc import Iterator

import numpy as np

from site_builder.report.rows import Row, Tables, judge, with_bounds
from site_builder.schema.fields import OUTCOMES
from site_builder.scoring.games import Games, Slice
from site_builder.stats import Floats
from site_builder.stats.intervals import Pairings, interval, share_interval
from site_builder.stats.reliability import BrierSplit, corp_split, probability_bin
from site_builder.stats.statistics import mean

BINS = 10


def tables(games: Games, of: Slice) -> Tables:
    sample = of.settled.take(of.settled.has_chances)
    if not len(sample):
        return {"reliability": [], "confidence": [], "corp": []}
    outcomes = range(3 if of.three_way else 1)
    chances, observed = sample.chances, sample.observed
    bins = [
        {"outcome": OUTCOMES[side], **row}
        for side in outcomes
        for row in binned(chances[side], observed[side], sample.schedule)
    ]
    split = np.sum([corp_split(chances[side], observed[side]) for side in outcomes], axis=0)
    corp = dict(zip(BrierSplit._fields, split, strict=True)) | {"brier": split[0] - split[1] + split[2]}

    # With equal chances, each side is half the favourite.
    home = (np.sign(chances[0] - chances[2]) + 1) / 2
    given, won = (home * values[0] + (1 - home) * values[2] for values in (chances, observed))
    gap = interval(mean(given - won), sample.schedule)
    confidence = {
        "n": len(sample),
        "favourite_chance": given.mean(),
        "favourite_won": won.mean(),
        **with_bounds("gap", gap),
        "verdict": judge(gap, 0, "under_confident", "over_confident"),
        "bins_judged": sum(row["status"] != "too_few_games" for row in bins),
        "bins_off": sum(row["status"] in ("less_often", "more_often") for row in bins),
    }
    return {"reliability": bins, "confidence": [confidence], "corp": [corp]}


def binned(chance: Floats, happened: Floats, schedule: Pairings) -> Iterator[Row]:
    in_bin = probability_bin(chance, BINS)
    for index in np.flatnonzero(np.bincount(in_bin)):
        members = np.flatnonzero(in_bin == index)
        share, said = share_interval(happened[members], schedule.take(members)), chance[members].mean()
        yield {
            "bin": index,
            "low": index / BINS,
            "high": (index + 1) / BINS,
            "n": len(members),
            "mean_forecast": said,
            **with_bounds("observed", share),
            "status": judge(share, said, "less_often", "more_often"),
        }
