"""Undoing a postponement that later results show to have been two games of a series."""

import numpy as np
import pandas as pd

from site_builder.schema import fields as f
from site_builder.snapshot.pairing.likeness import DAY, RESCHEDULED_WITHIN

OF_THE_GAME = ["match_id", "kickoff", "kickoff_is_date"]


def with_series_apart(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """The forecast that stood returns to the first game, and the one it superseded counts for the next."""
    is_update = old["was_moved"] & ~old["id_given"] & (old["left_out"] == f.SUPERSEDED)
    if not is_update.any():
        return old
    old = old.copy()
    for _, moved in old[is_update].drop_duplicates("match").iterrows():
        if (first := _first_game(moved, old, new)) is None:
            continue
        in_match = old["match"] == moved["match"]
        updates = in_match & is_update.to_numpy()
        stood = in_match & old["left_out"].isna() & old["model"].isin(old["model"][updates])
        old.loc[stood, ["match", *OF_THE_GAME]] = [old["match"].max() + 1, *first[OF_THE_GAME]]
        old.loc[updates, "left_out"] = np.nan
        old.loc[in_match, "was_moved"] = False
    return old


def _first_game(moved: pd.Series, old: pd.DataFrame, new: pd.DataFrame) -> pd.Series | None:
    """A game of its teams that was played shortly before, and that the record lacks. Both must be listed."""
    teams = [moved["home"], moved["away"]]
    sealed, listed = (
        rows[
            (rows["competition"] == moved["competition"])
            & rows["home"].isin(teams)
            & rows["away"].isin(teams)
        ]
        for rows in (old, new)
    )

    def is_near(times: pd.Series) -> np.ndarray:
        gaps = np.abs(listed["kickoff"].to_numpy()[:, None] - times.to_numpy())
        return np.asarray((gaps < 0.8 * DAY).any(axis=1))

    if not is_near(sealed["kickoff"][sealed["match"] == moved["match"]]).any():
        return None
    is_earlier = listed["kickoff"].between(moved["kickoff"] - RESCHEDULED_WITHIN, moved["kickoff"])
    played = listed[is_earlier & f.has_any(listed, f.RESULT_FIELDS) & ~is_near(sealed["kickoff"])]
    return played.loc[played["kickoff"].idxmin()] if len(played) else None
