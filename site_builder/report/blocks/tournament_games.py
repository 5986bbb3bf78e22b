"""The tournament slice: spread and total apart, by season and pooled, with no floor."""

import numpy as np
import pandas as pd

from site_builder.report.rows import Row, Tables, judge, with_bounds
from site_builder.scoring.games import Games, Slice
from site_builder.stats.intervals import interval
from site_builder.stats.statistics import average, root_mean_square, sd


def tables(games: Games, of: Slice) -> Tables:
    cup = of.settled.take(of.settled.in_tournament)
    names = games.ledger["season"].cat.categories
    groups = [(names[season], cup.season == season) for season in pd.unique(cup.season[cup.season >= 0])]
    markets = {
        "spread": (cup.pred_margin, cup.sigma, cup.margin),
        "total": (cup.pred_total, cup.total_sigma, cup.total),
    }
    rows = []
    for season, members in [*groups, ("pooled", cup.in_tournament)]:
        for market, columns in markets.items():
            known = members & ~np.isnan(columns[0] - columns[2])
            predicted, sigma, actual = (values[known] for values in columns)
            if not known.any():
                continue
            error = predicted - actual
            row: Row = {
                "season": season,
                "market": market,
                "n": len(error),
                "rmse": root_mean_square(error),
                "bias": average(error),
                "pred_sigma": average(sigma),
                "actual_sd": sd(actual).value,
                "residual_sd": sd(error).value,
            }
            # Only the pooled rows are judged: among a dozen small brackets, one is off by chance.
            if members is cup.in_tournament and not np.isnan(row["pred_sigma"]):
                sd_z = interval(sd(error / sigma), cup.schedule.take(known))
                status = judge(sd_z, 1, "too_wide", "too_narrow")
                row |= {"n_with_sigma": sd_z.n, **with_bounds("sd_z", sd_z), "status": status}
            rows.append(row)
    return {"tournament": rows}
