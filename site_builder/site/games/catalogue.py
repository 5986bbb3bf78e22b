"""The listed games, sorted into tables: by competition, and by team. It depends on the data alone."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from site_builder.report.assemble import Report
from site_builder.report.rows import Row
from site_builder.report.verdicts import MIN_GAMES_FOR_VERDICT, Verdict
from site_builder.scoring.games import Games
from site_builder.scoring.groupings import by_code
from site_builder.site.games.listing import KINDS, RESULTS, Listing, list_games
from site_builder.site.games.rows import ELSEWHERE, GameRows, Rows
from site_builder.site.games.slugs import team_slug
from site_builder.stats import Ints

# `games.html` parts the results of the last seven days from the others.
KINDS_OF_TABLE = (*KINDS[:RESULTS], "recent", "earlier")


@dataclass
class Team:
    name: str
    slug: str
    # Its row of the table `teams`, once it has a settled game.
    figures: Row | None
    # These count its unlisted games too.
    picks: int
    picks_right: int
    unlisted: int
    # By kind: its games, and whether it is the away side in each.
    games: dict[str, tuple[Ints, Ints]] = field(default_factory=dict)

    @property
    def share_right(self) -> float | None:
        return self.picks_right / self.picks if self.picks else None

    @property
    def has_few_games(self) -> bool:
        return self.figures is not None and self.figures["n_bias"] < MIN_GAMES_FOR_VERDICT

    @property
    def has_record(self) -> bool:
        """A game that is known only by its total was neither won nor lost."""
        return bool(self.figures and self.figures["won"] + self.figures["drawn"] + self.figures["lost"])

    def record(self, with_draws: bool) -> str:
        results = ("won", "drawn", "lost") if with_draws else ("won", "lost")
        return "–".join(f"{self.figures[result] if self.figures else 0:,}" for result in results)

    @cached_property
    def bias(self) -> float | None:
        """In points, goals or percentage points. None where there are too few games for it to mean much."""
        row = self.figures
        if not row or row["verdict"] == Verdict.TOO_FEW_GAMES or not isinstance(row["bias"], float):
            return None
        return row["bias"] * (100 if row["metric"] == "chance_bias" else 1)


@dataclass
class Competition:
    unlisted: int = 0
    teams: dict[str, Team] = field(default_factory=dict)
    # For `games.html`, by kind.
    games: dict[str, Ints] = field(default_factory=dict)


class Catalogue:
    """A team has a page if any of its games is listed."""

    def __init__(self, games: Games, report: Report) -> None:
        leaders = {row["competition"]: row["model"] for row in report["tables"]["summary"] if row["leads"]}
        every = list_games(games, leaders, report["snapshot"])
        listed = every.take(every.shown())
        keys = listed.team_keys()
        known = pd.Index(np.sort(pd.unique(keys[keys >= 0])))
        sides = _places(known, keys)

        self.competitions = {name: Competition() for name in leaders}
        self._sort_by_competition(every, listed, sides)
        teams = self._add_teams(every, known, sides, report["tables"]["teams"])
        # Pairs of a game and a side, in the order of the games.
        places = np.where(sides < 0, -1, sides * len(KINDS) + listed.kind).T.ravel()
        for place, pairs in by_code(places, range(len(teams) * len(KINDS))).items():
            teams[place // len(KINDS)].games[KINDS[place % len(KINDS)]] = pairs >> 1, pairs & 1
        self._rows = GameRows(listed, sides, [team.name for team in teams], [team.slug for team in teams])

    def of_competition(self, games: Ints) -> Rows:
        return self._rows.table(games, ELSEWHERE)

    def of_team(self, team: Team) -> dict[str, Rows]:
        return {kind: self._rows.table(*games) for kind, games in team.games.items()}

    def _sort_by_competition(self, every: Listing, listed: Listing, sides: Ints) -> None:
        names, codes = listed.games.labels("competition"), listed.games.field("competition")
        unlisted = np.bincount(every.games.field("competition"), minlength=len(names))
        unlisted -= np.bincount(codes, minlength=len(names))
        for name, count in zip(names, unlisted.tolist(), strict=True):
            if count:
                self.competitions[name].unlisted = count
        # An earlier result is here only if no team's page has it.
        kinds, is_earlier = KINDS_OF_TABLE, (listed.kind == RESULTS) & ~listed.is_recent
        places = codes.astype(np.intp) * len(kinds) + listed.kind + is_earlier
        places[is_earlier & (sides >= 0).any(axis=0)] = -1
        for place, games in by_code(places, range(len(names) * len(kinds))).items():
            self.competitions[names[place // len(kinds)]].games[kinds[place % len(kinds)]] = games

    def _add_teams(self, every: Listing, known: pd.Index, sides: Ints, table: list[Row]) -> list[Team]:
        competitions, names = every.games.labels("competition"), every.games.labels("home")
        figures = {(row["competition"], row["team"]): row for row in table}
        places = _places(known, every.team_keys())
        picks, right, games = (
            np.bincount(places[(places >= 0) & counts], minlength=len(known))
            for counts in (every.is_judged, every.is_right, True)
        )
        unlisted = games - np.bincount(sides[sides >= 0], minlength=len(known))
        teams = []
        for key, *counts in np.column_stack([known, picks, right, unlisted]).tolist():
            competition, name = competitions[key // len(names)], names[key % len(names)]
            teams.append(Team(name, team_slug(name), figures.get((competition, name)), *counts))
            self.competitions[competition].teams[name] = teams[-1]
        return teams


def _places(known: pd.Index, keys: Ints) -> Ints:
    """Where each key is among those known, or −1."""
    return np.asarray(known.get_indexer(pd.Index(keys.ravel()))).reshape(keys.shape)
