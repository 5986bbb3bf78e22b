"""Which forecast in one ledger is which in another.

A `match_id` that the user gave decides it. One that was made up on reading is less steady: it changes with a
team's spelling, the date or the forecast itself, and games that look alike are numbered in no lasting order.
"""

import numpy as np
import pandas as pd

from site_builder.schema import fields as f
from site_builder.stats import Bools, Ints

MADE_UP_ID = r"\d{4}-\d\d-\d\d .+ v .+|(\d{4}-\d\d-\d\d )?game \d+( #\d+)?"
# Rows of one name are paired like with like first, so that their numbering cannot look like a change.
BY_NAME = (("name", "forecast", "result"), ("name", "forecast"), ("name",))
# For a made-up name that is gone: a team was renamed, the game was moved, or the forecast was edited.
BY_LIKENESS = (("day", "forecast"), ("teams", "forecast"), ("day", "teams", "result"))


def partners(before: pd.DataFrame, after: pd.DataFrame) -> Ints:
    """For each row of `after`, the position of the same forecast in `before`, or −1."""
    traits = _traits(pd.concat([before, after], ignore_index=True))
    is_old = np.arange(len(traits)) < len(before)
    partner = np.full(len(traits), -1)

    def pair(keys: tuple[str, ...], allowed: Bools, only_unique: bool) -> None:
        free = traits[allowed & (partner < 0)]
        if free.empty or is_old[free.index[0]] == is_old[free.index[-1]]:
            return  # one side has no rows left
        kind = free.groupby(["slice", *keys], sort=False).ngroup()
        old, new = (_in_turn(kind[is_old[kind.index] == side], only_unique) for side in (True, False))
        both = old.merge(new, on=["kind", "turn"])
        partner[both["row_x"]], partner[both["row_y"]] = both["row_y"], both["row_x"]

    for by_name in BY_NAME:
        pair(by_name, np.ones(len(traits), bool), only_unique=False)
    for by_likeness in BY_LIKENESS:
        pair(by_likeness, traits["is_made_up"].to_numpy() | ~is_old, only_unique=True)
    return partner[~is_old]


def _traits(rows: pd.DataFrame) -> pd.DataFrame:
    """Each trait as a number, equal where the rows agree."""

    def code(*fields: str) -> pd.Series:
        return rows.groupby(list(fields), dropna=False, sort=False).ngroup()

    is_made_up = rows["match_id"].str.fullmatch(MADE_UP_ID).astype(bool)
    name = rows["match_id"].mask(
        is_made_up, rows["match_id"][is_made_up].str.replace(r" #\d+$", "", regex=True)
    )
    return pd.DataFrame(
        {
            "is_made_up": is_made_up,
            "slice": code("competition", "model"),
            "name": pd.factorize(name)[0],
            "day": code("day"),
            "teams": code("home", "away"),
            "forecast": code(*f.FORECAST_FIELDS),
            "result": code("home_score", "margin", "outcome"),
        }
    )


def _in_turn(kind: pd.Series, only_unique: bool) -> pd.DataFrame:
    kind = kind.drop_duplicates(keep=False) if only_unique else kind
    return pd.DataFrame({"row": kind.index, "kind": kind, "turn": kind.groupby(kind).cumcount()})
