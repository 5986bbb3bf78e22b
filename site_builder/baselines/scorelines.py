"""From expected goals to forecasts: independent Poisson scores, or with the Dixon-Coles correction.

τ(0,0) = 1 − λμρ, τ(0,1) = 1 + λρ, τ(1,0) = 1 + μρ and τ(1,1) = 1 − ρ each move the same probability,
ρλμ·exp(−λ − μ), and leave both teams' own goal distributions alone. So every forecast has a closed form.
"""

import numpy as np
from scipy.special import chndtr, pdtrc

from site_builder.baselines.schedule import Forecasts, Schedule
from site_builder.stats import Floats

RHO_WINDOW = 10_000
RHO_PRIOR_SD = 0.1
MIN_TAU = 0.01


def score_forecasts(home_rate: Floats, away_rate: Floats, rho: Floats | float = 0.0) -> Forecasts:
    lowest = (MIN_TAU - 1) / np.maximum(home_rate, away_rate)
    highest = (1 - MIN_TAU) / np.maximum(home_rate * away_rate, 1)
    total = home_rate + away_rate
    moved = np.clip(rho, lowest, highest) * home_rate * away_rate * np.exp(-total)
    # The tail of a difference of Poisson counts (Skellam) is a non-central χ² probability.
    home_win = chndtr(2 * home_rate, 2, 2 * away_rate) + moved
    away_win = chndtr(2 * away_rate, 2, 2 * home_rate) + moved
    return {
        "pred_margin": home_rate - away_rate,
        "margin_sigma": np.sqrt(total + 2 * moved),
        "pred_total": total,
        "total_sigma": np.sqrt(total - 2 * moved),
        "p_home": home_win,
        "p_draw": 1 - home_win - away_win,
        "p_away": away_win,
        # All four corrected scores are under 2.5, and of them only 1–1 has both sides scoring.
        "p_over_2.5": pdtrc(2, total),
        "p_btts": np.expm1(-home_rate) * np.expm1(-away_rate) - moved,
    }


def fitted_rho(pool: Schedule, home_rate: Floats, away_rate: Floats) -> Floats:
    """For each match, ρ from earlier scores and the rates that were forecast for them.

    Write τ = 1 + ρc. The mean of c is ρ times the mean of c² under independence, so ρ is a ratio of sums.
    """

    def contrast(goals: Floats, rate: Floats) -> Floats:
        return np.select([goals == 0, goals == 1, goals > 1], [rate, -1, 0], np.nan)

    c = -contrast(pool.home_score, home_rate) * contrast(pool.away_score, away_rate)
    mean_square = home_rate * (1 + home_rate) * away_rate * (1 + away_rate) * np.exp(-home_rate - away_rate)
    evidence, _ = pool.recent_sum(c, RHO_WINDOW)
    information, _ = pool.recent_sum(np.where(np.isnan(c), np.nan, mean_square), RHO_WINDOW)
    return evidence / (information + RHO_PRIOR_SD**-2)
