"""Pairing two files' games by when they were played, though the files may date them a day apart.

Each table has a row for a game, with the codes of its `TEAMS`, and its `time`, `day`, `number` and score.
The pairs that come back have the `row` of theirs and the `match` of ours.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from site_builder.schema import fields as f
from site_builder.stats import Bools

DAY = 24 * f.HOUR
# The most that a time typed without its zone can be out by.
ZONE_SLIP = 14 * f.HOUR
TEAMS = ["competition", "home", "away"]
SCORE = ["home_score", "away_score"]
# It takes this many games, and this share of them, to show a habit of a file's.
MIN_HABIT_GAMES, MIN_HABIT_SHARE = 3, 0.15
# Dates are cut in UTC, in the Americas or in Australia; and it takes this many days to show which.
ZONE_HOURS, MIN_ZONE_DAYS = (0, -8, 10), 5
SERIES_REACH_DAYS = 30
# Evidence of drift points one way at least this many times as often as the other.
LOPSIDED = 4
# Fewer games on a day when a team is busy may be typing slips.
CLASH_SHARE = 0.015
# The number of series that may be expected to pair off wrongly, for want of a game in each file.
RARE_SLIPS = 0.05


def days_of(table: pd.DataFrame) -> f.Times:
    """The day of each game where it was played: an evening in the Americas is the next day in UTC."""
    times, is_timed = table["kickoff"].to_numpy(), ~table["kickoff_is_date"].to_numpy()
    days = times.astype("datetime64[D]")
    clock = (times - days)[is_timed]
    if 2 * np.count_nonzero(clock < 5 * f.HOUR) > np.count_nonzero(clock < 13 * f.HOUR):
        days = np.where(is_timed, times - 8 * f.HOUR, times).astype("datetime64[D]")
    return np.asarray(days, times.dtype)


def on_one_calendar(one: pd.DataFrame, other: pd.DataFrame) -> list[pd.DataFrame]:
    """Where only one table has times, its days are cut in the zone that fits the other's bare dates."""
    if one["is_date"].all() == other["is_date"].all():
        return [one, other]
    if one["is_date"].all():
        return on_one_calendar(other, one)[::-1]
    dated = other[[*TEAMS, "day"]].drop_duplicates()
    cuts = [one["day"], *((one["time"] + hours * f.HOUR).dt.floor("D") for hours in ZONE_HOURS)]
    cuts = [cut.mask(one["is_date"], one["day"]) for cut in cuts]
    shared = [one[TEAMS].assign(day=cut).drop_duplicates().merge(dated)["day"] for cut in cuts]
    best = int(np.argmax([len(days) for days in shared]))
    # On a day or two, another zone may merely pair today's games with yesterday's.
    is_clear = (
        shared[best].nunique() >= MIN_ZONE_DAYS and len(shared[best]) - len(shared[0]) >= MIN_HABIT_GAMES
    )
    return [one.assign(day=cuts[best]) if is_clear else one, other]


def pair_up(theirs: pd.DataFrame, ours: pd.DataFrame, same_dates: bool) -> pd.Series:
    """The match of each row that has one. The surest signs are used first, and the rest see what is left."""
    ours = ours[ours["home"].isin(theirs["home"]) & ours["away"].isin(theirs["away"])]
    theirs, ours = theirs.assign(row=theirs.index), ours.assign(match=ours.index)
    found = [pd.Series([], dtype=int)]
    for pair in (_by_kickoff, _by_number, _by_score, _by_stated_day if same_dates else _by_day):
        if len(theirs) and len(ours) and len(pairs := pair(theirs, ours)):
            found.append(pairs.set_index("row")["match"].astype(int))
            theirs, ours = _without(pairs, theirs, ours)
    return pd.concat(found)


def _without(
    pairs: pd.DataFrame, theirs: pd.DataFrame, ours: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    return theirs[~theirs["row"].isin(pairs["row"])], ours[~ours["match"].isin(pairs["match"])]


def _by_kickoff(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    ours = ours[~ours["is_date"]].drop_duplicates([*TEAMS, "time"], keep=False)
    return pd.merge_asof(
        theirs[~theirs["is_date"]].sort_values("time"),
        ours.sort_values("time"),
        on="time",
        by=TEAMS,
        direction="nearest",
        tolerance=f.SAME_KICKOFF,
    ).dropna(subset="match")


def _by_number(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    return alone_with(theirs, ours, [*TEAMS, "day", "number"])


def _by_score(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    return alone_with(theirs, ours, [*TEAMS, "day", *SCORE])


def alone_with(theirs: pd.DataFrame, ours: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """The games that agree in `keys`, where no other game of either file does."""
    theirs, ours = (table.dropna(subset=keys).drop_duplicates(keys, keep=False) for table in (theirs, ours))
    return theirs[[*keys, "row"]].merge(ours[[*keys, "match"]])


def _by_stated_day(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    their_utc, our_utc = (table.assign(day=table["time"].dt.floor("D")) for table in (theirs, ours))
    return max(_in_order(their_utc, our_utc, reach=0), _in_order(theirs, ours, reach=0), key=len)


def _by_day(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """Games a day apart are one game, unless they may be two games of a series."""
    near = _in_order(theirs, ours, reach=1)
    shift = near["day"] - near["our_day"]
    is_shifted = shift != 0 * DAY
    runs = _runs(theirs, ours)
    if drift := _drift_by_clashes(theirs, ours) or _drift_by_ends(runs):
        # The dates no longer say which game of a series is which, so only a whole series can be paired.
        is_sure = (~is_shifted | (shift == drift * DAY)) & (not _both_skip_games(runs))
        return near[_all_of_run(near, is_sure | ~_amid_series(near, theirs, ours))]
    if is_shifted.any():
        # Where one file stops, its last game and the other's next look like one game under two dates.
        is_last_result = near["run"].map(runs["at_edge"]) & near["settled"]
        is_last_result &= near["time"].dt.floor("D") < near["our_day"]
        near = near[_all_of_run(near, ~is_shifted | ~(is_last_result | _amid_series(near, theirs, ours)))]
    same_day = _in_order(*_without(near, theirs, ours), reach=0)
    if len(near) + len(same_day) < MIN_HABIT_GAMES:
        # So few games cannot show whether a bare date is the local day or the day in UTC.
        same_day = same_day[same_day["time"].dt.floor("D") == same_day["our_time"].dt.floor("D")]
    return pd.concat([near, same_day])


def _runs(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """For each run that both files list: how many games each has, and how late theirs starts and ends."""
    both = _with_runs(theirs, ours, reach=1)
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


def _drift_by_clashes(theirs: pd.DataFrame, ours: pd.DataFrame) -> int:
    """1 if their dates habitually run a day late, as dates cut in UTC do; −1 if ours do; else 0.

    A game that has drifted falls on a day when, by our file, one of its teams meets somebody else.
    """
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
    bar = (3 if _both_skip_games(runs) else 2) * np.sqrt(votes.abs().sum())
    is_clear = abs(votes.sum()) >= max(MIN_HABIT_GAMES, bar)
    moved = way * lags.sum()
    return way if is_clear and LOPSIDED * moved.min() >= moved.max() else 0


def _both_skip_games(runs: pd.DataFrame) -> bool:
    """Whether a run of equal length in each file may well lack a different game in each."""
    surplus = (runs["theirs"] - runs["ours"])[~runs["at_edge"]]
    return bool((surplus > 0).sum() * (surplus < 0).sum() > RARE_SLIPS * len(surplus))


def is_habit(flags: pd.Series) -> bool:
    return bool(flags.sum() >= max(MIN_HABIT_GAMES, MIN_HABIT_SHARE * len(flags)))


def _amid_series(pairs: pd.DataFrame, *tables: pd.DataFrame) -> Bools:
    """Whether each pair is within a month of several games whose teams had also met the day before."""
    in_series = [
        games.loc[games.sort_values("day").groupby(TEAMS)["day"].diff() == DAY, "day"] for games in tables
    ]
    days = np.sort(np.concatenate(in_series))
    before, after = (
        days.searchsorted(pairs["day"] + reach * DAY) for reach in (-SERIES_REACH_DAYS, SERIES_REACH_DAYS + 1)
    )
    return np.asarray(after - before >= MIN_HABIT_GAMES)


def _all_of_run(pairs: pd.DataFrame, flags: pd.Series) -> pd.Series:
    return ~pairs["run"].isin(pairs.loc[~flags, "run"])


def _with_runs(theirs: pd.DataFrame, ours: pd.DataFrame, reach: int) -> pd.DataFrame:
    """Both files' games in order. Two teams' games share a `run` until a gap of over `reach` days."""
    both = pd.concat([theirs.assign(match=-1), ours.assign(row=-1)])
    both = both.sort_values([*TEAMS, "day", "time", "number"], ignore_index=True)
    is_new = both[TEAMS].diff().ne(0).any(axis=1) | (both["day"].diff() > reach * DAY)
    return both.assign(run=is_new.cumsum())


def _in_order(theirs: pd.DataFrame, ours: pd.DataFrame, reach: int) -> pd.DataFrame:
    """Two teams' games on a run of days pair off, if both files list as many, each within `reach` days."""
    both = _with_runs(theirs, ours, reach)
    is_ours = both["match"] >= 0
    balanced = (2 * is_ours - 1).groupby(both["run"]).transform("sum") == 0
    left, right = (both[balanced & (is_ours == side)].reset_index(drop=True) for side in (False, True))
    close = (left["day"] - right["day"]).abs() <= reach * DAY
    close &= left["is_date"] | right["is_date"] | ((left["time"] - right["time"]).abs() <= ZONE_SLIP)
    # Games that nothing puts in order cannot be paired, nor games with other numbers.
    for side in (left, right):
        close &= ~side.duplicated(["run", "time", "number"], keep=False)
    close &= ~((left["number"] - right["number"]).abs() > 0)
    pairs = left.assign(match=right["match"], our_day=right["day"], our_time=right["time"])
    return pairs[_all_of_run(pairs, close)]
