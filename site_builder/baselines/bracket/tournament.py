"""A bracket joined to the results: the pairings it needs forecast, and the chances that follow."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from site_builder.baselines.bracket.files import read_bracket
from site_builder.baselines.bracket.layout import Bracket
from site_builder.baselines.bracket.names import check_teams
from site_builder.baselines.bracket.played import Played, find_played, fixtures_of
from site_builder.baselines.bracket.simulate import RUNS, SEED, Simulation
from site_builder.baselines.schedule import SLOTS_A_DAY, Forecasts, Schedule, team_names
from site_builder.errors import InputError
from site_builder.stats import Ints

ROUND_NAMES = {8: "Quarter-finals", 4: "Semi-finals", 2: "Final", 1: "Champion"}


@dataclass(frozen=True)
class Tournament:
    path: Path
    bracket: Bracket
    played: Played
    teams: list[str]
    schedule_numbers: Ints  # of `teams`

    @classmethod
    def read(cls, path: Path, matches: pd.DataFrame, aliases: Mapping[str, str]) -> "Tournament":
        bracket = read_bracket(path, aliases)
        fixtures = fixtures_of(bracket, matches, path)
        known, teams = team_names(matches), sorted(bracket.teams)
        check_teams(teams, known, fixtures, path)
        return cls(
            path, bracket, find_played(bracket, fixtures, path), teams, pd.Index(known).get_indexer(teams)
        )

    def summary(self) -> str:
        if self.bracket.starts is None:
            return (
                f"{self.path}: {len(self.teams)} teams. It has no starts date, so no match counts as played."
            )
        fixed = len(self.played.goals) // 2 + len(self.played.wins)
        return f"{self.path}: {len(self.teams)} teams; matches played and fixed: {fixed}."

    def add_pairings(self, schedule: Schedule) -> Schedule:
        """Ask about every pair of teams as soon as all results are known, and not before the start."""
        settled = schedule.slot[~np.isnan(schedule.result)]
        slot = int(settled[-1] + SLOTS_A_DAY if len(settled) else schedule.slot[0])
        if self.bracket.starts:
            slot = max(slot, SLOTS_A_DAY * int(np.datetime64(self.bracket.starts, "D").astype(int)))
        home, away = self._pairings()
        hosts = np.isin(self.teams, list(self.played.hosts))
        at_home = (hosts[home] & ~hosts[away]).astype(float)
        return schedule.with_pairings(slot, self.schedule_numbers[home], self.schedule_numbers[away], at_home)

    def simulate(self, pairings: Forecasts) -> dict[str, Any]:
        """The contents of tournament.json, from a model's forecasts of the added pairings."""
        number = {team: index for index, team in enumerate(self.teams)}
        random = np.random.default_rng(SEED)
        rounds = Simulation(self.bracket, self.played, self._both_ways(pairings), number, random).rounds()
        for winner, loser in self.played.wins:
            if not any(_meet(seats, number[winner], number[loser]) for seats in rounds[:-1]):
                raise InputError(
                    f"{self.path}: the results have {winner} beating {loser}, but the bracket does not "
                    "pair them. Check its order and tiebreak, and that no earlier result is missing; or set "
                    "competition, starts and ends so that only this tournament's matches count."
                )
        # Without groups, being in the first round is no achievement.
        rounds = rounds if self.bracket.groups else rounds[1:]
        chances = (
            np.array([np.bincount(seats.ravel(), minlength=len(number) + 1)[:-1] for seats in rounds]) / RUNS
        )
        by_team = dict(zip(self.teams, chances.T.tolist(), strict=True))
        return {
            "runs": RUNS,
            "rounds": [ROUND_NAMES.get(seats.shape[1], f"Round of {seats.shape[1]}") for seats in rounds],
            "teams": dict(sorted(by_team.items(), key=lambda item: item[1][::-1], reverse=True)),
        }

    def _pairings(self) -> tuple[Ints, Ints]:
        """Each pair once, a host first."""
        hosts_first = np.argsort(~np.isin(self.teams, list(self.played.hosts)), kind="stable")
        first, second = np.triu_indices(len(self.teams), k=1)
        return hosts_first[first], hosts_first[second]

    def _both_ways(self, pairings: Forecasts) -> Forecasts:
        forward = {field: np.nan_to_num(values) for field, values in pairings.items()}
        backward = forward | {"p_home": forward["p_away"], "p_away": forward["p_home"]}
        if "pred_margin" in forward:
            backward["pred_margin"] = -forward["pred_margin"]
        home, away = self._pairings()
        squares = {field: np.zeros((len(self.teams), len(self.teams))) for field in forward}
        for field, square in squares.items():
            square[home, away], square[away, home] = forward[field], backward[field]
        return squares


def _meet(seats: Ints, one: int, other: int) -> bool:
    """Whether the two teams play each other in this round in every run."""
    either = np.isin(seats, [one, other])
    return int((either[:, 0::2] & either[:, 1::2]).sum()) == len(seats)
