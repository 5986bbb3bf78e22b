"""Win, draw and loss probabilities for models that know only how likely each side is to be the better."""

import numpy as np

from site_builder.baselines.schedule import Forecasts, Schedule
from site_builder.stats import Floats

MAX_MEAN_GOALS = 12  # a team's; above this a sport's scores are points, not goals
MIN_DRAW_SHARE = 0.02
USUAL_DRAW_SHARE = 0.25  # assumed of a sport with goals, with the weight of PRIOR_MATCHES
PRIOR_MATCHES = 5
WINDOW = 2000
MAX_DRAW_FACTOR = 1.9  # at 2 the underdog's chance of a win falls to nearly nothing


def outcome_chances(pool: Schedule, expected: Floats) -> Forecasts:
    """Split the expected result E (a win 1, a draw ½) by p_draw = κ E (1 − E), which leaves E as it is.

    κ makes the earlier forecasts add up to the earlier draws. Where those are rare, p_draw is empty.
    """
    unplayed = np.isnan(pool.result)
    closeness = expected * (1 - expected)
    draws, played = pool.recent_sum(np.where(unplayed, np.nan, pool.result == 0.5), WINDOW)
    past_closeness, _ = pool.recent_sum(np.where(unplayed, np.nan, closeness), WINDOW)
    goals, scored = pool.recent_sum(pool.total, WINDOW)
    counts_goals = goals < 2 * MAX_MEAN_GOALS * scored
    draws += np.where(counts_goals, PRIOR_MATCHES * USUAL_DRAW_SHARE, 0)

    has_draws = draws / (played + PRIOR_MATCHES) > MIN_DRAW_SHARE
    # The prior's matches are even ones, whose closeness is ¼.
    factor = np.minimum(draws / (past_closeness + PRIOR_MATCHES / 4), MAX_DRAW_FACTOR)
    draw = np.where(has_draws, factor * closeness, 0)
    return {
        "p_home": expected - draw / 2,
        "p_draw": np.where(has_draws, draw, np.nan),
        "p_away": 1 - expected - draw / 2,
    }
