"""Each team's attack and defence, from time-weighted goals (Maher 1982; Dixon and Coles 1997).

    home rate = usual rate × home advantage × attack[home] × weakness[away]
    away rate = usual rate × attack[away] × weakness[home]

The weighted Poisson likelihood needs only each team's goals and how often each pair met, so a fit costs
the same after a century of results as after a month. Gamma priors shrink every factor towards 1.
"""

import math
from copy import deepcopy
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import xlogy

from site_builder.baselines.schedule import SLOTS_A_DAY, Schedule, runs_of
from site_builder.stats import Floats, Ints


@dataclass(frozen=True)
class GoalSettings:
    half_life: float = 1.0  # years until a result counts half
    prior_goals: float = 6.0  # each team starts as if it had scored and conceded this many at the usual rate


CANDIDATES = [GoalSettings(*values) for values in product([0.5, 1.0, 3.0], [2.0, 6.0, 18.0])]
MEMORY = 0.85  # weight of a season's evidence one season later
DEFAULT_HEAD_START = 2.0  # log-likelihood by which another candidate must beat the default
TRIAL_MATCHES, MAX_TRIALS = 40, 8  # candidates are refitted this often in a season, and no more times
FIRST_RATE, FIRST_HOME_ADVANTAGE, COMMON_PRIOR_GOALS = 1.2, 1.25, 15.0
TOLERANCE, MAX_SWEEPS = 1e-3, 200


class Strengths:
    """The fit to the results learnt so far. Each refit starts from the last."""

    def __init__(self, pool: Schedule, settings: GoalSettings) -> None:
        self.settings = settings
        self.meetings = np.zeros((2, 0, 0))  # weighted; [at a neutral site or not, home team, away team]
        self.scored, self.conceded = np.zeros((2, pool.teams))
        self.attack, self.weakness = np.ones((2, pool.teams))
        self.host_goals = 0.0
        self.usual_rate, self.home_advantage = FIRST_RATE, FIRST_HOME_ADVANTAGE
        self.clock = float(pool.years[0])

    def learn(self, results: Schedule) -> None:
        years = results.years
        fade = 0.5 ** ((years[-1] - self.clock) / self.settings.half_life)
        weights = 0.5 ** ((years[-1] - years) / self.settings.half_life)
        self.clock = years[-1]
        if (new_teams := results.teams - self.meetings.shape[1]) > 0:
            self.meetings = np.pad(self.meetings, [(0, 0), (0, new_teams), (0, new_teams)])
        for tally in (self.meetings, self.scored, self.conceded):
            tally *= fade
        np.add.at(self.meetings, (results.at_home.astype(int), results.home, results.away), weights)
        goals = np.concatenate([weights * results.home_score, weights * results.away_score])
        np.add.at(self.scored, np.concatenate([results.home, results.away]), goals)
        np.add.at(self.conceded, np.concatenate([results.away, results.home]), goals)
        self.host_goals = fade * self.host_goals + float(goals[: len(results)] @ results.at_home)
        self._refit()

    def rates(self, matches: Schedule) -> Floats:
        """Expected goals: a row for the home teams and one for the away teams."""
        home = self.attack[matches.home] * self.weakness[matches.away] * self.home_advantage**matches.at_home
        return self.usual_rate * np.stack([home, self.attack[matches.away] * self.weakness[matches.home]])

    def _refit(self) -> None:
        """Set each factor in turn to goals seen over goals expected, until none moves."""
        neutral, hosted = self.meetings
        seen, prior = slice(len(hosted)), self.settings.prior_goals
        attack, weakness = self.attack[seen], self.weakness[seen]
        scored, conceded = self.scored[seen] + prior, self.conceded[seen] + prior
        all_goals = self.scored.sum() + COMMON_PRIOR_GOALS
        # By attacker and defender: their meetings in which the attacker had no home advantage.
        unhosted = neutral + (neutral + hosted).T
        for _ in range(MAX_SWEEPS):
            before = attack * self.usual_rate, weakness * self.home_advantage
            as_host, as_other = hosted @ weakness, unhosted @ weakness
            self.home_advantage = (self.host_goals + COMMON_PRIOR_GOALS) / (
                self.usual_rate * float(attack @ as_host) + COMMON_PRIOR_GOALS / FIRST_HOME_ADVANTAGE
            )
            attack[:] = scored / (self.usual_rate * (self.home_advantage * as_host + as_other) + prior)
            faced = self.home_advantage * (attack @ hosted) + attack @ unhosted
            weakness[:] = conceded / (self.usual_rate * faced + prior)
            self.usual_rate = all_goals / (float(faced @ weakness) + COMMON_PRIOR_GOALS / FIRST_RATE)
            # Only the priors fix how scale is shared with the usual rate; left to sweeps, that crawls.
            for factors in (attack, weakness):
                mean = factors.sum() / len(factors)
                factors /= mean
                self.usual_rate *= mean
            moves = attack * self.usual_rate / before[0], weakness * self.home_advantage / before[1]
            if np.abs(np.concatenate(moves) - 1).max() < TOLERANCE:
                break


class Trials:
    """Candidate settings, each scored on how well it forecast the goals of earlier seasons."""

    def __init__(self, pool: Schedule) -> None:
        self.candidates = [Strengths(pool, settings) for settings in CANDIDATES]
        self.log_likelihood = np.zeros(len(CANDIDATES))

    def best_after(self, season: Schedule) -> Strengths:
        self.log_likelihood *= MEMORY
        for part in _parts_of(season):
            goals = np.stack([part.home_score, part.away_score])
            for index, candidate in enumerate(self.candidates):
                rates = candidate.rates(part)
                self.log_likelihood[index] += (xlogy(goals, rates) - rates).sum()
                candidate.learn(part)
        head_start = DEFAULT_HEAD_START * np.array([settings == GoalSettings() for settings in CANDIDATES])
        return deepcopy(self.candidates[int((self.log_likelihood + head_start).argmax())])


def _parts_of(season: Schedule) -> list[Schedule]:
    """Whole days, in parts of about equal size."""
    days = season.slot // SLOTS_A_DAY
    part = np.searchsorted(days, days) // max(TRIAL_MATCHES, math.ceil(len(season) / MAX_TRIALS))
    return [season[start:stop] for start, stop in runs_of(part) if stop > start]


def expected_goals(pool: Schedule) -> Floats:
    """Walk through the pool: each match's home and away rate."""
    strengths, trials = Strengths(pool, GoalSettings()), Trials(pool)
    rates = np.empty((2, len(pool)))
    season = 0
    untried: list[Ints] = []
    for news, now in pool.walk(~np.isnan(pool.total)):
        for batch in news:
            strengths.learn(pool[batch])
        untried += news
        if pool.season[now.start] > season and untried:
            strengths, untried = trials.best_after(pool[np.concatenate(untried)]), []
        season = pool.season[now.start]
        rates[:, now] = strengths.rates(pool[now])
    return rates
