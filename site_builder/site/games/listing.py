"""Which games the site lists, and what became of each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from site_builder.report.blocks.overall import is_overdue
from site_builder.report.blocks.overview import WEEK
from site_builder.report.rows import Row
from site_builder.schema import fields as f
from site_builder.scoring.games import Games
from site_builder.scoring.scored import Scored
from site_builder.scoring.statuses import LATE, NOT_SETTLED, SETTLED, UNSCORABLE
from site_builder.stats import Bools, Floats, Ints

MAX_GAMES = 50_000
# Forecasts that are not scored, but whose games a reader may look for.
UNSCORED = (LATE, UNSCORABLE, f.CANCELLED, f.DECIDED_AFTER_DRAW)
KINDS = ("upcoming", "no_result", "results")
UPCOMING, NO_RESULT, RESULTS = range(3)
POSTPONED, CANCELLED = range(len(f.WORDS["called_off"]))


@dataclass(frozen=True)
class Listing:
    """One row a match."""

    games: Scored
    status: Ints
    withheld: Bools
    now: np.datetime64
    is_sealed: bool

    def __len__(self) -> int:
        return len(self.games)

    def take(self, places: Ints) -> "Listing":
        return replace(
            self, games=self.games.take(places), status=self.status[places], withheld=self.withheld[places]
        )

    def forecast(self, values: Floats) -> Floats:
        """As much of it as may be published."""
        return np.where(self.withheld, np.nan, values)

    @cached_property
    def is_postponed(self) -> Bools:
        return np.asarray(self.games.field("called_off") == POSTPONED)

    @cached_property
    def is_cancelled(self) -> Bools:
        return np.asarray((self.status == f.CANCELLED) | (self.games.field("called_off") == CANCELLED))

    @cached_property
    def result(self) -> Floats:
        return np.where(self.status == f.CANCELLED, np.nan, self.games.result_for(self.games.two_way))

    @cached_property
    def kind(self) -> Ints:
        is_off = self.is_postponed | self.is_cancelled
        has_started = self.games.latest_kickoff <= self.now
        has_result = ~np.isnan(self.result) | ~np.isnan(self.games.field("actual_total"))
        return np.select([has_result, is_off | has_started], [RESULTS, NO_RESULT], UPCOMING)

    @cached_property
    def is_recent(self) -> Bools:
        return np.asarray(self.games.time > self.now - WEEK)

    @cached_property
    def is_overdue(self) -> Bools:
        return is_overdue(self.games, self.now, self.is_sealed)

    @cached_property
    def lean(self) -> Floats:
        """1 if the pick is the home side, −1 if the away side, and 0 if neither is favoured."""
        by_chance = self.games.chances[f.HOME] - self.games.chances[f.AWAY]
        by_margin = self.games.field("pred_margin")
        lean = np.where(np.isnan(by_chance) | ((by_chance == 0) & ~np.isnan(by_margin)), by_margin, by_chance)
        return self.forecast(np.sign(lean))

    @cached_property
    def is_judged(self) -> Bools:
        """Whether there is a pick to be right or wrong. A draw settles none that gave it no chance."""
        is_void = (self.result == f.DRAW) & self.games.two_way
        return np.asarray((self.status == SETTLED) & (np.abs(self.lean) == 1) & ~is_void)

    @cached_property
    def is_right(self) -> Bools:
        return np.asarray(self.is_judged & (self.lean == f.DRAW - self.result))

    def shown(self) -> Ints:
        """The next games, soonest first, and then the others, latest first."""
        order = np.argsort(self.games.time.view(np.int64), kind="stable")
        is_upcoming = self.kind[order] == UPCOMING
        return np.concatenate([order[is_upcoming], order[~is_upcoming][::-1]])[:MAX_GAMES]

    def team_keys(self) -> Ints:
        """For the home and the away side: a number for the team within its competition, or −1."""
        sides = np.array([self.games.home, self.games.away], np.int64)
        teams = len(self.games.ledger["home"].cat.categories)
        return np.where(sides < 0, -1, self.games.field("competition").astype(np.int64) * teams + sides)


def list_games(games: Games, leaders: Mapping[str, str], snapshot: Row) -> Listing:
    """`leaders` gives each competition's model, and `snapshot` is as the report has it."""
    whole = games.slices[0].settled.whole
    models = {name: code for code, name in enumerate(whole.labels("model"))}
    leader = np.array([models.get(leaders.get(name, ""), -1) for name in whole.labels("competition")])
    leads = whole.field("model") == leader[whole.field("competition")]
    status = games.ledger["status"].to_numpy()
    standing = np.flatnonzero(leads & ((status == SETTLED) | (status == NOT_SETTLED)))
    unscored = np.flatnonzero(leads & np.isin(status, UNSCORED))
    unscored = unscored[np.unique(whole.match[unscored], return_index=True)[1]]
    rows = np.concatenate([standing, unscored[~np.isin(whole.match[unscored], whole.match[standing])]])
    now = np.datetime64((snapshot["id"] or "NaT").removesuffix("Z"), "us")
    return Listing(whole.take(rows), status[rows], games.withheld[rows], now, snapshot["sealed"])
