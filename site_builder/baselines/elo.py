"""Elo ratings (Elo 1978), with a home advantage that is learned like a rating."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import expit

from site_builder.baselines.draws import outcome_chances
from site_builder.baselines.schedule import Forecasts, Schedule
from site_builder.stats import Floats, Ints

DEFAULT_K = 20.0
KNOCKOUT_K = 32.0
KNOCKOUT_STAGE = re.compile(r"knock|final|play.?off|round of|last \d|post.?season|tournament|third.place")
FIRST_HOME_ADVANTAGE = 60.0
HOME_ADVANTAGE_K = 1.0
# A day of more matches than this counts as this many, or the home advantage would overshoot.
MAX_DAYS_MATCHES = 200


def k_by_match(stages: pd.Series, elo_k: Mapping[str, float]) -> Floats:
    def k_of(stage: str) -> float:
        usual = KNOCKOUT_K if KNOCKOUT_STAGE.search(stage) and "group" not in stage else DEFAULT_K
        return elo_k.get(stage, elo_k.get("default", usual))

    codes, names = pd.factorize(stages)
    # A missing stage has the code −1, and so takes the last entry.
    return np.asarray(np.array([k_of(str(name).lower()) for name in [*names, ""]], dtype=float)[codes])


def forecast(pool: Schedule) -> Forecasts:
    ratings = np.zeros(pool.teams)
    home_advantage = FIRST_HOME_ADVANTAGE

    def expected_result(matches: Ints | slice) -> Floats:
        lead = ratings[pool.home[matches]] - ratings[pool.away[matches]]
        lead += home_advantage * pool.at_home[matches]
        return np.asarray(expit(lead * np.log(10) / 400))  # 1 / (1 + 10^(−lead / 400)), without overflow

    expected = np.empty(len(pool))
    for news, now in pool.walk(~np.isnan(pool.result)):
        for batch in news:
            surprise = pool.result[batch] - expected_result(batch)
            np.add.at(ratings, pool.home[batch], pool.elo_k[batch] * surprise)
            np.subtract.at(ratings, pool.away[batch], pool.elo_k[batch] * surprise)
            k = HOME_ADVANTAGE_K * min(1, MAX_DAYS_MATCHES / len(batch))
            home_advantage += k * float(surprise @ pool.at_home[batch])
        expected[now] = expected_result(now)
    return outcome_chances(pool, expected)
