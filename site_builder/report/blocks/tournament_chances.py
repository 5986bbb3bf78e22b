"""Tournament chances, with the noise that a finite number of runs leaves in them."""

from collections.abc import Iterator

import numpy as np

from site_builder.report.rows import TypedRow, table
from site_builder.scoring.games import Games, Slice
from site_builder.snapshot.tournament_chances import TournamentChances
from site_builder.stats.intervals import Interval, wilson


@table("tournament_chances", "team", "round")
class TeamChance(TypedRow, kw_only=True):
    team: str
    round: str
    chance: Interval
    runs: int
    simulated_by: str | None


def host(games: Games, tournament: TournamentChances, primary: Slice) -> Slice:
    """The slice that the chances are filed under: the one that forecasts most games among these teams."""
    entered = np.append(games.ledger["home"].cat.categories.isin(list(tournament.teams)), False)

    def closeness(one: Slice) -> tuple[bool, int, bool, bool]:
        waiting, played = (
            int((entered[side.home] & entered[side.away]).sum()) for side in (one.unsettled, one.settled)
        )
        return waiting > 0, waiting or played, one.model == tournament.model, one is primary

    return max(games.slices, key=closeness)


def rows(tournament: TournamentChances) -> Iterator[TypedRow]:
    """The likeliest winner first."""
    totals = np.sum(list(tournament.teams.values()) or [(0.0,)], axis=0)
    # Whichever way round the file lists its rounds, fewer teams reach a later one.
    order = np.argsort(-totals, kind="stable")[: len(tournament.rounds)]
    for team, chances in sorted(
        tournament.teams.items(), key=lambda entry: ([-entry[1][at] for at in order[::-1]], entry[0])
    ):
        lows, highs = wilson(np.array(chances), tournament.runs)
        for at in order:
            yield TeamChance(
                team=team,
                round=tournament.rounds[at],
                chance=Interval(chances[at], tournament.runs, lows[at], highs[at]),
                runs=tournament.runs,
                simulated_by=tournament.model,
            )
