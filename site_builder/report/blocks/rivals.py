"""Models side by side, each pair on the games that both forecast."""

import numpy as np

from site_builder.report.paired import compare_errors, compare_losses, on_common_ground
from site_builder.report.rows import Tables
from site_builder.scoring.games import Games, Slice
from site_builder.scoring.scored import Sample
from site_builder.stats import Floats, scores

# Pairs grow as the square of the models, so each meets only those with the most games.
MAX_RIVALS = 30


def tables(games: Games, of: Slice) -> Tables:
    ours = of.settled
    others = sorted(
        (one for one in games.rivals(of.competition) if one is not of), key=lambda one: -len(one.settled)
    )
    rows = []
    for other in others[:MAX_RIVALS]:
        theirs = other.settled
        if ours.has_chances.any() and theirs.has_chances.any():
            a, b, observed = on_common_ground(ours, aligned(theirs.chances, theirs, ours))
            row = {
                "metric": "log_loss",
                **compare_losses(scores.log_loss(a, observed), scores.log_loss(b, observed), ours.schedule),
            }
        else:
            row = {
                "metric": "rmse",
                **compare_errors(ours.error, aligned(theirs.error, theirs, ours), ours.schedule),
            }
        if row["n"]:
            rows.append({"against": other.model, **row})
    return {"versus_models": sorted(rows, key=lambda row: row["against"])}


def aligned(values: Floats, theirs: Sample, ours: Sample) -> Floats:
    """Their values, for our games."""
    position = np.full(max(ours.match.max(initial=0), theirs.match.max(initial=0)) + 1, -1)
    position[theirs.match] = np.arange(len(theirs))
    return np.concatenate([values, np.full((*values.shape[:-1], 1), np.nan)], axis=-1)[
        ..., position[ours.match]
    ]
