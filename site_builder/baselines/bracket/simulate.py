"""Play a bracket many times over. Every array has one row a run, and teams are numbers."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import gammaln, xlogy

from site_builder.baselines.bracket.groups import fill_shared_places, standings
from site_builder.baselines.bracket.layout import Bracket, Place
from site_builder.baselines.bracket.played import Played
from site_builder.baselines.schedule import Forecasts
from site_builder.stats import Floats, Ints

RUNS = 10_000
SEED = 0
USUAL_TOTAL = 2.6  # goals, to break ties in groups for a model that forecasts no scores
MIN_RATE, MAX_RATE = 0.1, 300


@dataclass(frozen=True)
class Simulation:
    bracket: Bracket
    played: Played
    forecasts: Forecasts  # square: [team, opponent], from the first team's side
    number: dict[str, int]
    random: np.random.Generator

    @property
    def bye(self) -> int:
        return len(self.number)

    def rounds(self) -> list[Ints]:
        """Who is in each round, from the first of the knockout to the champion alone."""
        goes_through = np.ones((self.bye + 1, self.bye + 1))
        goes_through[:-1, :-1] = self.forecasts["p_home"] + self.forecasts["p_draw"] / 2
        goes_through[self.bye] = 0
        for winner, loser in self.played.wins:
            goes_through[self.number[winner], self.number[loser]] = 1
            goes_through[self.number[loser], self.number[winner]] = 0
        rounds = [self._first_round()]
        while rounds[-1].shape[1] > 1:
            first, second = rounds[-1][:, 0::2], rounds[-1][:, 1::2]
            first_wins = self.random.random(first.shape) < goes_through[first, second]
            rounds.append(np.where(first_wins, first, second))
        return rounds

    def _first_round(self) -> Ints:
        drawn = np.zeros((self.bye + 1, self.bye + 1), dtype=bool)
        for one, other in self.played.drawn:
            drawn[self.number[one], self.number[other]] = drawn[self.number[other], self.number[one]] = True
        tables = {name: self._table(group) for name, group in self.bracket.groups.items()}
        seats = np.full((RUNS, len(self.bracket.seats)), self.bye)
        shared = {}
        for index, seat in enumerate(self.bracket.seats):
            if isinstance(seat, str):
                seats[:, index] = self.number[seat]
            elif isinstance(seat, Place) and len(seat.groups) == 1:
                seats[:, index] = tables[seat.groups[0]][0][:, seat.rank - 1]
            elif isinstance(seat, Place):
                shared[index] = seat
        if shared:
            opponents = seats[:, [index - 1 if index % 2 else index + 1 for index in shared]]
            seats[:, list(shared)] = fill_shared_places(list(shared.values()), tables, opponents, drawn)
        # Where finished groups came down to lots, keep the runs that drew them as they really fell.
        agreement = drawn[seats[:, 0::2], seats[:, 1::2]].sum(axis=1)
        return np.resize(seats[agreement == agreement.max()], seats.shape)

    def _table(self, group: list[str]) -> tuple[Ints, Floats]:
        goals = np.full((RUNS, len(group), len(group)), np.nan)
        for (i, team), (j, opponent) in combinations(enumerate(group), 2):
            if (team, opponent) in self.played.goals:
                goals[:, i, j] = self.played.goals[team, opponent]
                goals[:, j, i] = self.played.goals[opponent, team]
            else:
                goals[:, i, j], goals[:, j, i] = self._scores(self.number[team], self.number[opponent])
        qualified = [team for pair in self.played.drawn for team in pair]
        if len(qualified) < len(self.bracket.seats):
            qualified = []  # part of the list would favour the teams that happen to be on it
        lots = self.random.random((RUNS, len(group)))
        order, records = standings(goals, self.bracket.head_to_head, np.isin(group, qualified), lots)
        return np.array([self.number[team] for team in group])[order], records

    def _scores(self, team: int, opponent: int) -> tuple[Ints, Ints]:
        """Poisson scores, reweighted so that a win, a draw and a loss have the model's own probabilities."""
        match = {field: values[team, opponent] for field, values in self.forecasts.items()}
        total, margin = match.get("pred_total") or USUAL_TOTAL, match.get("pred_margin", 0.0)
        rates = np.clip([(total + margin) / 2, (total - margin) / 2], MIN_RATE, MAX_RATE)
        goals = np.arange(int(rates.max() + 6 * np.sqrt(rates.max())) + 5)
        poisson = np.exp(xlogy(goals, rates[:, None]) - rates[:, None] - gammaln(goals + 1))
        chances = np.outer(*poisson).ravel()
        outcome = 1 - np.sign(np.subtract.outer(goals, goals)).ravel()
        wanted = np.array([match["p_home"], match["p_draw"], match["p_away"]])
        chances *= (wanted / np.bincount(outcome, chances))[outcome]
        return np.divmod(self.random.choice(len(chances), RUNS, p=chances / chances.sum()), len(goals))
