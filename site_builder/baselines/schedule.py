"""Matches as arrays in time order, and the one rule for which results a forecast may use."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from site_builder.schema import fields as f
from site_builder.stats import Bools, Floats, Ints

Forecasts = dict[str, Floats]  # ledger field to one value a match

# A day has three slots: kickoffs before noon UTC, bare dates, and kickoffs from noon. A result is known one
# whole day of slots later. So it is from an earlier date and over twelve hours old, and an American evening
# game, which falls after midnight UTC, learns nothing from that afternoon.
SLOTS_A_DAY = 3
NO_COMPETITION = -1  # pairings that are only asked about, and must not count as part of a season


@dataclass(frozen=True)
class Schedule:
    """One entry a match, sorted by slot. Teams, competitions and seasons are numbers."""

    row: Ints  # where the match's forecast goes
    slot: Ints
    competition: Ints
    season: Ints
    home: Ints
    away: Ints
    at_home: Floats  # 0 at a neutral site
    home_score: Floats
    away_score: Floats
    margin: Floats
    result: Floats  # 1, ½ or 0 for the home team; NaN until played
    elo_k: Floats

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, which: slice | Ints | Bools) -> "Schedule":
        return Schedule(*(column[which] for column in vars(self).values()))

    @property
    def teams(self) -> int:
        return int(max(self.home.max(), self.away.max())) + 1

    @property
    def years(self) -> Floats:
        return self.slot // SLOTS_A_DAY / 365.25

    @property
    def total(self) -> Floats:
        return self.home_score + self.away_score

    def walk(self, usable: Bools) -> Iterator[tuple[list[Ints], slice]]:
        """For each slot: the usable results that have just become known, slot by slot, and its matches."""
        slots = [slice(*ends) for ends in runs_of(self.slot)]
        learnt = 0
        for now in slots:
            news = []
            while self.slot[slots[learnt].start] <= self.slot[now.start] - SLOTS_A_DAY:
                news.append(slots[learnt].start + usable[slots[learnt]].nonzero()[0])
                learnt += 1
            yield [batch for batch in news if len(batch)], now

    def recent_sum(self, values: Floats, window: int) -> tuple[Floats, Ints]:
        """For each match, the sum and count of the last `window` values known by then. NaN is no value."""
        present = ~np.isnan(values)
        running = np.concatenate([[0.0], values[present].cumsum()])
        known = np.searchsorted(self.slot[present], self.slot - SLOTS_A_DAY, side="right")
        count = np.minimum(known, window)
        return running[known] - running[known - count], count

    def with_pairings(self, slot: int, home: Ints, away: Ints, at_home: Floats) -> "Schedule":
        """Add unplayed matches, whose rows follow the real ones, to see what a model would say of them."""
        unplayed = np.full(len(home), np.nan)
        nowhere = np.full(len(home), NO_COMPETITION)
        rows, slots = len(self) + np.arange(len(home)), np.full(len(home), slot)
        extra = Schedule(rows, slots, nowhere, nowhere, home, away, at_home, *[unplayed] * 5)
        both = Schedule(*map(np.concatenate, zip(vars(self).values(), vars(extra).values(), strict=True)))
        return both[np.argsort(both.slot, kind="stable")]

    def renumbered(self) -> "Schedule":
        """Number the teams from 0 as they first appear, so that those seen so far are a prefix."""
        codes = pd.factorize(np.column_stack([self.home, self.away]).ravel())[0]
        return replace(self, home=codes[0::2], away=codes[1::2])


def runs_of(values: Ints) -> list[tuple[int, int]]:
    """The start and stop of each run of equal values."""
    return list(pairwise([0, *(np.flatnonzero(np.diff(values)) + 1).tolist(), len(values)]))


def team_names(matches: pd.DataFrame) -> list[str]:
    """A team's number in a schedule is its place in this list."""
    return sorted({*matches["home"].unique(), *matches["away"].unique()})


def home_result(matches: pd.DataFrame) -> Floats:
    """The score decides, so a shoot-out is a draw; `outcome` serves where there is no score."""
    return 1 - f.outcome_of(matches) / f.AWAY


def schedule_of(matches: pd.DataFrame, elo_k: Floats) -> Schedule:
    kickoff = matches["kickoff"].to_numpy()
    day, afternoon = np.divmod(kickoff.astype("datetime64[h]").astype(np.int64) // 12, 2)
    names = pd.Index(team_names(matches))
    schedule = Schedule(
        row=np.arange(len(matches)),
        slot=SLOTS_A_DAY * day + np.where(matches["kickoff_is_date"], 1, 2 * afternoon),
        competition=pd.factorize(matches["competition"].astype(str), sort=True, use_na_sentinel=False)[0],
        season=pd.factorize(matches["season"].astype(str), sort=True)[0],
        home=names.get_indexer(matches["home"]),
        away=names.get_indexer(matches["away"]),
        at_home=(matches["neutral"] != 1).to_numpy(float),
        home_score=matches["home_score"].to_numpy(float),
        away_score=matches["away_score"].to_numpy(float),
        margin=f.margin_of(matches),
        result=home_result(matches),
        elo_k=elo_k,
    )
    # Sorting on every key makes the output independent of the order of the rows.
    keys = ("margin", "away_score", "home_score", "competition", "away", "home", "slot")
    return schedule[np.lexsort([getattr(schedule, key) for key in keys])]
