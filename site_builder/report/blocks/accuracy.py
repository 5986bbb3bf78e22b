"""Scores over every settled game, beside three baselines on the same games."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from site_builder.report.comparison import Comparison, compare
from site_builder.report.draft import Draft
from site_builder.report.rows import NO_INTERVAL, TypedRow, table
from site_builder.schema import fields as f
from site_builder.scoring.games import Slice
from site_builder.scoring.paired import Paired, base_rate, base_rate_error, pair_chances, pair_errors
from site_builder.scoring.scored import Scored
from site_builder.scoring.summarise import Summary
from site_builder.stats import Floats, scores
from site_builder.stats.intervals import Interval
from site_builder.stats.statistics import average, sd


@table("scores")
class Scores(TypedRow, kw_only=True):
    """The headline figures. `n` counts the games with a probability, if any has one."""

    n: int
    n_settled: int
    n_impossible: int = 0
    log_loss: Interval
    brier: Interval
    brier_realized: float
    rps: Interval
    crps: Interval = NO_INTERVAL
    rmse: Interval = NO_INTERVAL
    mae: float = np.nan
    bias: Interval = NO_INTERVAL
    sd_z: Interval = NO_INTERVAL
    total_rmse: Interval = NO_INTERVAL


@table("baselines", "against", "metric")
class Baseline(Comparison, kw_only=True):
    against: str
    other_score: float


def headline_rows(draft: Draft) -> Iterator[TypedRow]:
    games, three_way = draft.of.settled, draft.of.three_way
    overall = Summary(games)
    figures = ("log_loss", "brier", "crps", "rmse", "bias", "sd_z", "total_rmse")
    found = {name: overall.interval(name) for name in figures}
    yield Scores(
        n=int(games.has_chances.sum()) or len(games),
        n_settled=len(games),
        n_impossible=int(np.isinf(games.log_loss).sum()),
        brier_realized=average(scores.brier_realized(games.chances, games.observed)),
        rps=overall.interval("rps") if three_way else found["brier"],
        mae=overall.value("mae"),
        **found,
    )


def rows(draft: Draft) -> Iterator[TypedRow]:
    games, three_way = draft.of.settled, draft.of.three_way
    yield from headline_rows(draft)
    baselines: dict[str, tuple[Floats, Floats | None]] = {
        "uniform": (scores.uniform(games.chances), None),
        "base_rate": (base_rate(games), base_rate_error(games.spread)),
    }
    if not draft.is_market:
        baselines["market"] = (games.market_chances, games.spread.close - games.margin)
    for against, (chances, error) in baselines.items():
        for paired in _pairs(games, chances, error, three_way):
            if paired.n:
                yield Baseline(against=against, other_score=paired.scores[1], **compare(paired))


def _pairs(games: Scored, chances: Floats, error: Floats | None, three_way: bool) -> Iterator[Paired]:
    if not np.isnan(chances[f.HOME]).all():
        yield pair_chances(games, chances)
        yield (brier := pair_chances(games, chances, "brier"))
        yield pair_chances(games, chances, "rps") if three_way else replace(brier, metric="rps")
    if error is not None and not np.isnan(error).all():
        # A baseline has no σ of its own, so for CRPS it is given the spread of its own errors.
        if (sigma := sd(error).value) > 0:
            yield Paired.of(games, "crps", games.crps, scores.crps(error, sigma))
        yield pair_errors(games, games.error, error)


def market_scores(rivals: list[Slice]) -> Scores | None:
    """The de-vigged close as a model of its own, over a competition's settled games that have prices."""
    whole = rivals[0].settled.whole
    if not len(whole.market.quote_status) or any(one.model == f.MARKET_MODEL for one in rivals):
        return None
    every = whole.take(np.concatenate([one.settled.row for one in rivals]))
    games = every.take(np.unique(every.match, return_index=True)[1])
    games = games.take(~np.isnan(games.market_chances[f.HOME]))
    if not len(games):
        return None
    chances = games.market_chances
    two_way = chances[f.DRAW] == 0
    observed = scores.observe(games.result_for(two_way), two_way)
    losses = {
        "log_loss": scores.log_loss(chances, observed),
        "brier": scores.brier(chances, observed, not two_way.all()),
        "rps": scores.ranked_probability_score(chances, observed),
    }
    found = {name: Interval(average(loss), len(games)) for name, loss in losses.items()}
    return Scores(
        n=len(games),
        n_settled=len(games),
        brier_realized=average(scores.brier_realized(chances, observed)),
        log_loss=found["log_loss"],
        brier=found["brier"],
        rps=found["rps"],
    )
