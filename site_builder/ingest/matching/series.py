"""Series, in which two teams meet day after day, so that a date that is a day out names another game.

A *run* is two teams' games in both files, up to a gap. The *drift* is 1 if their dates habitually run a day
later than ours, as dates cut in UTC do; −1 if ours do; and else 0.
"""

import numpy as np
import pandas as pd

from site_builder.ingest.matching.days import DAY, MIN_HABIT_GAMES, TEAMS
from site_builder.stats import Bools

SERIES_REACH_DAYS = 30
# Evidence of drift points one way at least this many times as often as the other.
LOPSIDED = 4
# Fewer games on a day when a team is busy may be typing slips.
CLASH_SHARE = 0.015
# The number of series that may be expected to pair off wrongly, for want of a game in each file.
RARE_SLIPS = 0.05


def with_runs(theirs: pd.DataFrame, ours: pd.DataFrame, reach: int) -> pd.DataFrame:
    """Both files' games in order. Two teams' games share a `run` until a gap of over `reach` days."""
    both = pd.concat([theirs.assign(match=-1), ours.assign(row=-1)])
    both = both.sort_values([*TEAMS, "day", "time", "number"], ignore_index=True)
    is_new = both[TEAMS].diff().ne(0).any(axis=1) | (both["day"].diff() > reach * DAY)
    return both.assign(run=is_new.cumsum())


def shared_runs(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """For each run that both files list: how many games each has, and how late theirs starts and ends."""
    both = with_runs(theirs, ours, reach=1)
    left, right = (both[both[side] >= 0].groupby("run") for side in ("row", "match"))
    first, last = (max(theirs["day"].min(), ours["day"].min()), min(theirs["day"].max(), ours["day"].max()))
    columns = {
        "theirs": left.size(),
        "ours": right.size(),
        "start": (left["day"].min() - right["day"].min()) / DAY,
        "end": (left["day"].max() - right["day"].max()) / DAY,
        "settled": left["settled"].all(),
        "at_edge": ~both["day"].between(first, last).groupby(both["run"]).all(),
    }
    return pd.concat(columns, axis=1, join="inner")


def drift_of(theirs: pd.DataFrame, ours: pd.DataFrame, runs: pd.DataFrame) -> int:
    return _drift_by_clashes(theirs, ours) or _drift_by_ends(runs)


def _drift_by_clashes(theirs: pd.DataFrame, ours: pd.DataFrame) -> int:
    """A game that has drifted falls on a day when, by our file, one of its teams meets somebody else."""
    if _within(theirs, ours).sum() > _within(ours, theirs).sum():
        # The fuller file has games that the other lacks on any calendar.
        return -_drift_by_clashes(ours, theirs)
    games = pd.MultiIndex.from_frame(ours[[*TEAMS, "day"]])
    busy = games.droplevel("away").append(games.droplevel("home"))
    keys = pd.MultiIndex.from_frame(theirs[[*TEAMS, "day"]])
    strays = keys[~keys.isin(games)].unique()
    clashes = strays[strays.droplevel("away").isin(busy) | strays.droplevel("home").isin(busy)].to_frame()
    late, early = (
        pd.MultiIndex.from_frame(clashes.assign(day=clashes["day"] - way * DAY)).isin(games).sum()
        for way in (1, -1)
    )
    fewer, more = sorted((late, early))
    is_clear = more >= max(CLASH_SHARE * len(theirs), LOPSIDED * fewer)
    return int(np.sign(late - early)) if is_clear else 0


def _within(games: pd.DataFrame, other: pd.DataFrame) -> pd.Series:
    return games["day"].between(other["day"].min(), other["day"].max())


def _drift_by_ends(runs: pd.DataFrame) -> int:
    """A missing row moves one end of a run, and either way. Another calendar moves both ends, one way."""
    lags = runs[["start", "end"]].where(lambda days: days.abs() == 1, 0)
    # A file may well start or stop before the other, but results are seldom ahead of their forecasts.
    lags = lags[~runs["at_edge"] | (runs["settled"] & (lags >= 0).all(axis=1))]
    votes = np.sign(lags.sum(axis=1))
    way = int(np.sign(votes.sum()))
    # A sign test, with a higher bar where missing rows cast many of the votes.
    bar = (3 if both_skip_games(runs) else 2) * np.sqrt(votes.abs().sum())
    is_clear = abs(votes.sum()) >= max(MIN_HABIT_GAMES, bar)
    moved = way * lags.sum()
    return way if is_clear and LOPSIDED * moved.min() >= moved.max() else 0


def both_skip_games(runs: pd.DataFrame) -> bool:
    """Whether a run of equal length in each file may well lack a different game in each."""
    surplus = (runs["theirs"] - runs["ours"])[~runs["at_edge"]]
    return bool((surplus > 0).sum() * (surplus < 0).sum() > RARE_SLIPS * len(surplus))


def amid_series(pairs: pd.DataFrame, *tables: pd.DataFrame) -> Bools:
    """Whether each pair is within a month of several games whose teams had also met the day before."""
    in_series = [
        games.loc[games.sort_values("day").groupby(TEAMS)["day"].diff() == DAY, "day"] for games in tables
    ]
    days = np.sort(np.concatenate(in_series))
    before, after = (
        days.searchsorted(pairs["day"] + reach * DAY) for reach in (-SERIES_REACH_DAYS, SERIES_REACH_DAYS + 1)
    )
    return np.asarray(after - before >= MIN_HABIT_GAMES)
