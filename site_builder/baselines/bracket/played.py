"""Find a bracket's own matches among the results: what is settled, and what is known to come next."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from site_builder.baselines.bracket.layout import Bracket
from site_builder.baselines.schedule import home_result
from site_builder.errors import InputError, quoted, suggest
from site_builder.schema import fields as f

USUAL_LENGTH = timedelta(days=60)
Pair = tuple[str, str]


@dataclass(frozen=True)
class Played:
    goals: dict[Pair, float]  # in the groups: what the first team scored against the second
    wins: list[Pair]  # in the knockout: (winner, loser)
    drawn: list[Pair]  # first-round pairs; empty until the groups are over, so that they give nothing away
    hosts: set[str]


def fixtures_of(bracket: Bracket, matches: pd.DataFrame, path: Path) -> pd.DataFrame:
    """The matches in the bracket's dates and competition that involve any of its teams."""
    if bracket.competition is not None:
        competitions = sorted(map(str, matches["competition"].dropna().unique()))
        if bracket.competition not in competitions:
            hint = suggest(bracket.competition, competitions)
            raise InputError(f"{path}: the results have no competition {quoted(bracket.competition)}. {hint}")
        matches = matches[matches["competition"] == bracket.competition]
    if bracket.starts is None:
        return matches.iloc[:0]
    # An evening match on the last day may fall on the next in UTC.
    last_day = (bracket.ends or bracket.starts + USUAL_LENGTH) + timedelta(days=1)
    in_dates = matches["kickoff"].dt.normalize().between(pd.Timestamp(bracket.starts), pd.Timestamp(last_day))
    return matches[in_dates & matches[["home", "away"]].isin(bracket.teams).any(axis=1)]


def find_played(bracket: Bracket, fixtures: pd.DataFrame, path: Path) -> Played:
    fixtures = fixtures[fixtures[["home", "away"]].isin(bracket.teams).all(axis=1)]
    fixtures = fixtures.assign(result=home_result(fixtures), pair=_pairs(fixtures)).sort_values("kickoff")
    group_pairs = {frozenset(pair) for group in bracket.groups.values() for pair in combinations(group, 2)}
    in_group = fixtures["pair"].isin(group_pairs) & ~fixtures["pair"].duplicated()
    group_stage, knockout = fixtures[in_group], fixtures[~in_group]

    goals = {}
    for match in group_stage.dropna(subset="result").itertuples():
        # An outcome without a score counts as 1–0, 0–0 or 0–1.
        goals[match.home, match.away] = np.nan_to_num(match.home_score, nan=match.result == 1)
        goals[match.away, match.home] = np.nan_to_num(match.away_score, nan=match.result == 0)
    drawn = []
    if len(goals) == 2 * len(group_pairs):
        seen: set[str] = set()
        for home, away in [*bracket.drawn, *zip(knockout["home"], knockout["away"], strict=True)]:
            if seen.isdisjoint([home, away]):
                drawn.append((home, away))
            seen.update([home, away])
    hosts = {*bracket.hosts, *group_stage.loc[group_stage["neutral"] == 0, "home"]}
    return Played(goals, _knockout_wins(bracket, knockout, path), drawn, hosts)


def _pairs(fixtures: pd.DataFrame) -> pd.Series:
    pairs = map(frozenset, zip(fixtures["home"], fixtures["away"], strict=True))
    return pd.Series(list(pairs), index=fixtures.index, dtype=object)


def _knockout_wins(bracket: Bracket, knockout: pd.DataFrame, path: Path) -> list[Pair]:
    wins: list[Pair] = []
    for match in knockout.dropna(subset="result").itertuples():
        pair = (match.home, match.away)
        losers = {loser for _, loser in wins}
        what = f"{match.home} v {match.away} on {match.kickoff:%Y-%m-%d}"
        if losers.issuperset(pair):
            continue  # a match for third place
        if not losers.isdisjoint(pair):
            raise InputError(
                f"{path}: {what} involves a team that was already out. Set competition, starts and ends so "
                "that only this tournament's matches count. Series and two-legged ties are not supported."
            )
        if match.result != 0.5:
            home_won = match.result == 1
        elif match.outcome in (f.HOME, f.AWAY):
            home_won = match.outcome == f.HOME
        elif pair in bracket.winners or pair[::-1] in bracket.winners:
            home_won = pair in bracket.winners
        else:
            home_last, away_last = (_last_match(knockout, team) for team in pair)
            if home_last == away_last:
                raise InputError(
                    f"{path}: {what} ended level, and nothing says who went through. Give the match an "
                    "outcome in the results, or name the winner in the bracket: first in a pair, as in "
                    f'shootouts: [[{match.home}, {match.away}]], or in a schedule by the score "p".'
                )
            home_won = home_last > away_last  # a beaten semi-finalist may play again, but before the final
        wins.append(pair if home_won else pair[::-1])
    return wins


def _last_match(knockout: pd.DataFrame, team: str) -> pd.Timestamp:
    return knockout.loc[(knockout["home"] == team) | (knockout["away"] == team), "kickoff"].max()
