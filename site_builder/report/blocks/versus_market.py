"""The model against the closing market: accuracy, covers, and closing line value."""

import numpy as np
from scipy.special import ndtr

from site_builder.report.blocks.reliability import binned
from site_builder.report.paired import compare_errors, compare_losses, on_common_ground
from site_builder.report.rows import MIN_GAMES_FOR_VERDICT, Row, Tables, judge, with_bounds
from site_builder.schema import fields as f
from site_builder.scoring.games import Games, Slice
from site_builder.stats import Floats, scores
from site_builder.stats.intervals import Pairings, interval, share_interval
from site_builder.stats.statistics import mean

BASIS_POINTS = 10_000


def tables(games: Games, of: Slice) -> Tables:
    found: Tables = {
        name: [] for name in ("versus_market", "covers", "cover_calibration", "clv", "line_moves")
    }
    close, opening = games.market.close, games.market.open
    has_close = ~(np.isnan(close.chances[0]) & np.isnan(close.margin) & np.isnan(close.total))
    sample = of.settled.take(has_close[of.settled.match] & (of.model != f.MARKET_MODEL))
    match, schedule = sample.match, sample.schedule
    lines = {
        "spread": (
            sample.pred_margin,
            sample.sigma,
            sample.margin,
            close.margin[match],
            opening.margin[match],
        ),
        "total": (
            sample.pred_total,
            sample.total_sigma,
            sample.total,
            close.total[match],
            opening.total[match],
        ),
    }
    for market, (predicted, sigma, actual, line, opened) in lines.items():
        if np.isnan(predicted + actual + line).all():
            continue
        found["versus_market"].append(
            {
                "market": market,
                "metric": "rmse",
                **compare_errors(predicted - actual, line - actual, schedule),
            }
        )
        found["covers"].append({"market": market, **_covers(predicted - line, actual - line, schedule)})
        decided = (np.abs(actual - line) > 0) & ~np.isnan(predicted / sigma)
        chance, covered = ndtr((predicted - line) / sigma)[decided], (actual > line)[decided].astype(float)
        found["cover_calibration"] += [
            {"market": market, **row} for row in binned(chance, covered, schedule.take(decided))
        ]
        found["line_moves"] += _moves(market, predicted - opened, line - opened, schedule)

    ours, theirs, observed = on_common_ground(sample, close.chances[:, match])
    if not np.isnan(ours[0]).all():
        row = compare_losses(scores.log_loss(ours, observed), scores.log_loss(theirs, observed), schedule)
        found["versus_market"].append({"market": "moneyline", "metric": "log_loss", **row})
        # The log of p_model / q_close is the difference of the two log-losses, turned round.
        bounds = {
            "clv": row["difference"],
            "clv_low": row["difference_high"],
            "clv_high": row["difference_low"],
        }
        found["clv"].append(
            {
                "n": row["n"],
                **{name: -BASIS_POINTS * value for name, value in bounds.items()},
                "verdict": row["verdict"],
            }
        )
        model, first, last = (
            _home_share(chances)
            for chances in (sample.chances, opening.chances[:, match], close.chances[:, match])
        )
        found["line_moves"] += _moves("moneyline", model - first, last - first, schedule)
    for row in found["versus_market"]:
        row["market_score"] = row.pop("other_score")
    return found | {"market_state": [_state(games, of, found["versus_market"])]}


def _home_share(chances: Floats) -> Floats:
    return np.asarray(scores.without_draw(chances, chances[1] > 0)[0])


def _agreement(lean: Floats, move: Floats) -> Floats:
    """1 where both point the same way, 0 where they differ, NaN where either is nil."""
    product = np.round(lean, 9) * np.round(move, 9)
    return np.where(np.abs(product) > 0, product > 0, np.nan)


def _covers(lean: Floats, beat_line: Floats, schedule: Pairings) -> Row:
    """How often the side that the model preferred beat the line. Pushes are neither wins nor losses."""
    hits = _agreement(lean, beat_line)
    rate = share_interval(hits, schedule)
    no_lean = (np.round(lean, 9) == 0) & ~np.isnan(beat_line)
    return {
        "n": rate.n,
        "covered": int(np.nansum(hits)),
        "pushes": int(((np.round(beat_line, 9) == 0) & ~np.isnan(lean) & ~no_lean).sum()),
        "no_lean": int(no_lean.sum()),
        **with_bounds("cover_rate", rate),
        "verdict": judge(rate, 0.5, "below_half", "above_half"),
    }


def _moves(market: str, lean: Floats, move: Floats, schedule: Pairings) -> list[Row]:
    """Closing line value as bettors mean it: did the market move toward the model after it opened?"""
    toward = share_interval(_agreement(lean, move), schedule)
    if not toward.n:
        return []
    size = interval(mean(np.sign(lean) * move), schedule)
    return [
        {
            "market": market,
            "n": toward.n,
            **with_bounds("toward_model", toward),
            **with_bounds("mean_move", size),
            "verdict": judge(toward, 0.5, "away", "toward"),
        }
    ]


def _state(games: Games, of: Slice, compared: list[Row]) -> Row:
    market = games.market
    quoted = np.bincount(market.quote_match + 1, minlength=len(games.matches) + 1)
    joined = int((quoted[1:][np.append(of.settled.match, of.unsettled.match)] > 0).sum())
    most = max((row["n"] for row in compared), default=0)
    if of.model == f.MARKET_MODEL:
        state = "is_market"
    elif not joined:
        state = "no_join" if quoted[0] else "no_lines"
    else:
        state = "compared" if most >= MIN_GAMES_FOR_VERDICT else "too_few_games"
    return {
        "state": state,
        "n_quotes": int(quoted.sum()),
        "n_quotes_unjoined": int(quoted[0]),
        "n_matches_joined": joined,
        "n_compared": most,
        "fixed_spread": bool(market.fixed_line[f.SPREAD, of.settled.match].any()),
        "fixed_total": bool(market.fixed_line[f.TOTAL, of.settled.match].any()),
    }
