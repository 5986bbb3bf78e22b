"""Pairing two files' games by when they were played, though the files may date them a day apart.

Each table has a row for a game, with the codes of its `TEAMS`, and its `time`, `day`, `number` and score.
The pairs that come back have the `row` of theirs and the `match` of ours.
"""

from collections.abc import Sequence

import pandas as pd

from site_builder.ingest.matching.days import DAY, MIN_HABIT_GAMES, TEAMS, ZONE_SLIP
from site_builder.ingest.matching.series import amid_series, both_skip_games, drift_of, shared_runs, with_runs
from site_builder.schema import fields as f

SCORE = ["home_score", "away_score"]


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
    runs = shared_runs(theirs, ours)
    if drift := drift_of(theirs, ours, runs):
        # The dates no longer say which game of a series is which, so only a whole series can be paired.
        is_sure = (~is_shifted | (shift == drift * DAY)) & (not both_skip_games(runs))
        return near[_all_of_run(near, is_sure | ~amid_series(near, theirs, ours))]
    if is_shifted.any():
        # Where one file stops, its last game and the other's next look like one game under two dates.
        is_last_result = near["run"].map(runs["at_edge"]) & near["settled"]
        is_last_result &= near["time"].dt.floor("D") < near["our_day"]
        near = near[_all_of_run(near, ~is_shifted | ~(is_last_result | amid_series(near, theirs, ours)))]
    same_day = _in_order(*_without(near, theirs, ours), reach=0)
    if len(near) + len(same_day) < MIN_HABIT_GAMES:
        # So few games cannot show whether a bare date is the local day or the day in UTC.
        same_day = same_day[same_day["time"].dt.floor("D") == same_day["our_time"].dt.floor("D")]
    return pd.concat([near, same_day])


def _all_of_run(pairs: pd.DataFrame, flags: pd.Series) -> pd.Series:
    return ~pairs["run"].isin(pairs.loc[~flags, "run"])


def _in_order(theirs: pd.DataFrame, ours: pd.DataFrame, reach: int) -> pd.DataFrame:
    """Two teams' games on a run of days pair off, if both files list as many, each within `reach` days."""
    both = with_runs(theirs, ours, reach)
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
