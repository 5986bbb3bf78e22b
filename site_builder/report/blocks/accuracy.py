"""Scores over every settled game, beside three baselines on the same games."""

from collections.abc import Iterator

import numpy as np

from site_builder.report.paired import compare_errors, compare_losses, on_common_ground
from site_builder.report.rows import Row, Tables, with_bounds
from site_builder.schema.fields import MARKET_MODEL
from site_builder.scoring.games import Games, Slice
from site_builder.scoring.scored import Sample
from site_builder.stats import Floats, scores
from site_builder.stats.intervals import interval
from site_builder.stats.statistics import average, mean, rmse, sd

BASELINES = ("uniform", "base_rate", "market")
METRICS = ("log_loss", "brier", "rps", "crps", "rmse")


def tables(games: Games, of: Slice) -> Tables:
    sample = of.settled
    losses = _losses(sample.chances, sample.observed, of.three_way)
    crps = scores.crps(sample.error, sample.sigma)
    rows = [row for row in _baselines(games, of, losses, crps) if row["n"]]
    if not of.three_way:
        rows += [row | {"metric": "rps"} for row in rows if row["metric"] == "brier"]
    return {"scores": [_scores(sample, losses | {"crps": crps})], "baselines": sorted(rows, key=_place)}


def _scores(sample: Sample, losses: dict[str, Floats]) -> Row:
    found = {metric: interval(mean(values), sample.schedule) for metric, values in losses.items()}
    found = {"rps": found["brier"], "rmse": interval(rmse(sample.error), sample.schedule)} | found
    realized = average(scores.brier_realized(sample.chances, sample.observed))
    row = {"n": int(sample.has_chances.sum()) or len(sample), "brier_realized": realized}
    row["n_impossible"] = int(np.isinf(losses["log_loss"]).sum())
    for metric in METRICS:
        row |= with_bounds(metric, found[metric])
    return row


def _baselines(games: Games, of: Slice, losses: dict[str, Floats], crps: Floats) -> Iterator[Row]:
    sample, close = of.settled, games.market.close

    def compared(against: str, ours: dict[str, Floats], chances: Floats) -> Iterator[Row]:
        for metric, theirs in _losses(chances, sample.observed, of.three_way).items():
            yield {
                "against": against,
                "metric": metric,
                **compare_losses(ours[metric], theirs, sample.schedule),
            }

    if sample.has_chances.any():
        yield from compared("uniform", losses, scores.uniform(sample.chances))
        yield from compared("base_rate", losses, base_rate(sample))
    mean_margin = average(sample.margin[~np.isnan(sample.error)])
    yield from _against_margins("base_rate", sample, crps, mean_margin - sample.margin)
    if of.model == MARKET_MODEL:
        return
    if not np.isnan(close.chances[0, sample.match]).all():
        ours, market, observed = on_common_ground(sample, close.chances[:, sample.match])
        yield from compared("market", _losses(ours, observed, of.three_way), market)
    yield from _against_margins("market", sample, crps, close.margin[sample.match] - sample.margin)


def _place(row: Row) -> tuple[int, int]:
    return BASELINES.index(row["against"]), METRICS.index(row["metric"])


def base_rate(sample: Sample) -> Floats:
    """How often each outcome happened in these games, among those that each forecast allows."""
    rates = np.empty_like(sample.chances)
    allows_draw = sample.chances[1] > 0
    for games in (allows_draw, ~allows_draw):
        counted = games & sample.has_chances
        np.copyto(
            rates, (sample.observed * counted).sum(axis=1, keepdims=True) / max(counted.sum(), 1), where=games
        )
    return np.asarray(rates + 0 * sample.chances[0])


def _losses(chances: Floats, observed: Floats, three_way: bool) -> dict[str, Floats]:
    """With two outcomes RPS is the Brier score, so it is not worked out twice."""
    losses = {
        "brier": scores.brier(chances, observed, three_way),
        "log_loss": scores.log_loss(chances, observed),
    }
    return losses | {"rps": scores.ranked_probability_score(chances, observed)} if three_way else losses


def _against_margins(against: str, sample: Sample, crps: Floats, error: Floats) -> list[Row]:
    """A baseline has no σ of its own, so for CRPS it is given the spread of its own errors."""
    if np.isnan(error).all():
        return []
    rows = [{"against": against, "metric": "rmse", **compare_errors(sample.error, error, sample.schedule)}]
    if (sigma := sd(error).value) > 0 and not np.isnan(crps).all():
        rows.append(
            {
                "against": against,
                "metric": "crps",
                **compare_losses(crps, scores.crps(error, sigma), sample.schedule),
            }
        )
    return rows


def market_scores(games: Games, competition: str) -> Row | None:
    """The de-vigged close as a model of its own, over the competition's settled games that have prices."""
    rivals = games.rivals(competition)
    if any(one.model == MARKET_MODEL for one in rivals):
        return None
    match, first = np.unique(np.concatenate([one.settled.match for one in rivals]), return_index=True)
    priced = ~np.isnan(games.market.close.chances[0, match])
    if not priced.any():
        return None
    chances = games.market.close.chances[:, match[priced]]
    outcome, winner = (
        np.concatenate([getattr(one.settled, name) for one in rivals])[first[priced]]
        for name in ("outcome", "winner")
    )
    two_way = chances[1] == 0
    observed = scores.observe(np.where(two_way, winner, outcome), two_way)
    figures = {
        metric: average(values) for metric, values in _losses(chances, observed, not two_way.all()).items()
    }
    return {
        "n": int(priced.sum()),
        "brier_realized": average(scores.brier_realized(chances, observed)),
        "rps": figures["brier"],
        "crps": None,
    } | figures
