"""The header figures, and an account of every row and quote."""

import numpy as np

from site_builder.report.rows import Row, Tables
from site_builder.schema import fields as f
from site_builder.scoring.games import Games, Slice
from site_builder.scoring.market import QUOTE_STATUSES
from site_builder.scoring.scored import Sample
from site_builder.stats.statistics import average, root_mean_square, sd


def tables(games: Games, of: Slice, found: Tables) -> Tables:
    """`found` holds the other blocks' tables."""
    scored, gates = of.above_floor, found["gates"][0]
    error, z = of.settled.error[scored], of.settled.z[scored]
    in_order = of.settled.season[scored & (of.settled.season >= 0)]
    seasons = games.ledger["season"].cat.categories
    summary = {
        "n_rows": len(of.statuses),
        "n_settled": len(of.settled),
        "n_scored": len(error),
        "n_with_margin": int((~np.isnan(error)).sum()),
        "n_with_sigma": int((~np.isnan(z)).sum()),
        "n_with_probability": int(of.settled.has_chances.sum()),
        "states_sigma": not np.isnan(of.settled.sigma[scored]).all(),
        "main_metric": _main_metric(of.settled),
        "min_games": of.floor,
        "floor_reason": of.floor_reason,
        "seasons": max(np.count_nonzero(np.bincount(in_order)), min(len(error), 1)),
        "first_season": seasons[in_order[0]] if len(in_order) else None,
        "last_season": seasons[in_order[-1]] if len(in_order) else None,
        "three_way": of.three_way,
        "rmse": root_mean_square(error),
        "bias": average(error),
        "sd_z": sd(z).value,
        "sigma_status": found["cumulative"][0]["status"] if len(error) else None,
        "mean_gate": gates["mean_gate"],
        "sigma_gate": gates["sigma_gate"],
        "declared_mean_gate": games.scoring.declared_gates.get("mean"),
        "declared_sigma_gate": games.scoring.declared_gates.get("sigma"),
        **_timing(games, of),
    }
    left_out = [{"reason": reason, "n": n} for reason, n in of.left_out().items()]
    return {"summary": [summary], "left_out": left_out, "quotes": _quotes(games, of)}


def _main_metric(sample: Sample) -> str:
    """Log-loss, unless far fewer games have a probability than have a margin."""
    with_margin = np.count_nonzero(~np.isnan(sample.error))
    return "log_loss" if 2 * sample.has_chances.sum() >= with_margin else "rmse"


def _timing(games: Games, of: Slice) -> Row:
    ledger, rows = games.ledger, of.settled.row[of.above_floor]
    kickoff = f.earliest(ledger, "kickoff")[rows]
    sealed, issued = (f.latest(ledger, field)[rows] <= kickoff for field in ("first_sealed", "issued_at"))
    return {
        "n_sealed_before_kickoff": int(sealed.sum()),
        "n_shown_before_kickoff": int((sealed | issued).sum()),
    }


def _quotes(games: Games, of: Slice) -> list[Row]:
    """This competition's quotes, and those that join no match and so belong to none."""
    market = games.market
    is_ours = np.append((games.matches["competition"] == of.competition).to_numpy(), True)
    counts = np.bincount(market.quote_status[is_ours[market.quote_match]]).tolist()
    return [{"reason": reason, "n": n} for reason, n in zip(QUOTE_STATUSES, counts, strict=False) if n]
