"""Numbered rounds, which stand in for dates. One file's "Round 4" may be another's 4, or its 5."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from site_builder.ingest.matching.days import DAY, MIN_HABIT_GAMES, SIDES
from site_builder.stats import Bools

NUMBERED = r"(?i)^(?:round|rd|r|(?:game|match) ?(?:week|day)|week|wk|w|gw|mw|md)?[ ._-]*(\d{1,3})(?:\.0)?$"
# An opening round may be 0 or 1. A longer lag may be a schedule that repeats itself.
MAX_LAG = 1
# Rounds are spaced as weeks, so that no two pass for one day under two dates.
WEEK, MAX_ROUNDS = 7 * DAY, 1002


@dataclass(frozen=True)
class Rounds:
    """Each row's round, on our numbering. It `is_aligned` where its season's games show how the two agree."""

    theirs: pd.Series
    ours: pd.Series
    is_aligned: Bools


def round_numbers(table: pd.DataFrame) -> pd.Series:
    if "stage" not in table:
        return pd.Series(np.nan, table.index)
    numbers = table["stage"].cat.categories.str.extract(NUMBERED, expand=False).astype(float)
    return pd.Series(np.append(numbers, np.nan)[table["stage"].cat.codes], table.index)


def shared_seasons(*tables: pd.DataFrame) -> list[pd.Series]:
    """A code for each row's season. Seasons tell games apart only if every table names them."""
    are_named = all("season" in table and table["season"].notna().any() for table in tables)
    return [table["season"].cat.codes if are_named else pd.Series(0, table.index) for table in tables]


def shared_rounds(rows: pd.DataFrame, matches: pd.DataFrame) -> Rounds | None:
    """None where dates serve, or a file numbers no round. Teams that meet once in a season show the lag."""
    tables = rows, matches
    if all(table["kickoff"].notna().all() for table in tables):
        return None
    theirs, ours = (
        pd.DataFrame({side: table[side].cat.codes for side in SIDES}).assign(
            season=season, round=round_numbers(table)
        )
        for table, season in zip(tables, shared_seasons(*tables), strict=True)
    )
    if theirs["round"].isna().all() or ours["round"].isna().all():
        return None
    keys = [*SIDES, "season"]
    left, right = (games.drop_duplicates().drop_duplicates(keys, keep=False) for games in (theirs, ours))
    met = left.merge(right, on=keys).dropna()
    met = met.assign(lag=met["round_x"] - met["round_y"])
    votes = met.groupby(["season", "lag"], as_index=False).size()
    is_usual = 2 * votes["size"] > votes.groupby("season")["size"].transform("sum")
    usual = votes[is_usual & (votes["size"] >= MIN_HABIT_GAMES) & (votes["lag"].abs() <= MAX_LAG)]
    lag = theirs["season"].map(usual.set_index("season")["lag"])
    return Rounds(theirs["round"] - lag.fillna(0), ours["round"], lag.notna().to_numpy())


def dated_by_rounds(rows: pd.DataFrame, matches: pd.DataFrame, rounds: Rounds) -> list[pd.DataFrame]:
    """With a made-up day for each round that is aligned, so that names are learned as they are from dates."""
    numbers = rounds.theirs.where(rounds.is_aligned), rounds.ours
    return [
        table.assign(
            kickoff=np.datetime64(0, "s") + (season.astype(int) * MAX_ROUNDS + number).to_numpy() * WEEK,
            kickoff_is_date=True,
        )
        for table, season, number in zip((rows, matches), shared_seasons(rows, matches), numbers, strict=True)
    ]
