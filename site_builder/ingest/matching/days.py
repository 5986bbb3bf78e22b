"""The day on which a game was played, which two files may date differently."""

import numpy as np
import pandas as pd

from site_builder.schema import fields as f
from site_builder.stats import Bools

DAY = 24 * f.HOUR
# The most that a time typed without its zone can be out by.
ZONE_SLIP = 14 * f.HOUR
SIDES = ["home", "away"]
TEAMS = ["competition", *SIDES]
# It takes this many games, and this share of them, to show a habit of a file's.
MIN_HABIT_GAMES, MIN_HABIT_SHARE = 3, 0.15
# Dates are cut in UTC, in the Americas or in Australia; and it takes this many days to show which.
ZONE_HOURS, MIN_ZONE_DAYS = (0, -8, 10), 5


def has_time_of_day(table: pd.DataFrame) -> Bools:
    return np.asarray(table["kickoff"].notna() & ~table["kickoff_is_date"])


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


def is_habit(flags: pd.Series) -> bool:
    return bool(flags.sum() >= max(MIN_HABIT_GAMES, MIN_HABIT_SHARE * len(flags)))
