"""Which row counts, where one model forecasts a match again and no time of issue puts the rows in order."""

import logging

import numpy as np
import pandas as pd

from site_builder.ingest.matching.days import days_of
from site_builder.ingest.matching.match_facts import OR_TWO_GAMES, first_known, reject_pairs
from site_builder.schema import fields as f
from site_builder.schema.dataset import group_codes
from site_builder.stats import Ints

log = logging.getLogger(__name__)

# Up to this share are slips, and the later row counts. More suggest two models under one name.
FEW_CLASHES = 0.01


def mark_repeats(rows: pd.DataFrame) -> pd.DataFrame:
    """A copy of the forecast that counts is a duplicate, and a different forecast is superseded."""
    match = rows["match"].to_numpy()
    if match.max() + 1 == len(rows):
        return rows
    is_forecast = f.has_any(rows, (*f.FORECAST_FIELDS, *f.question_fields(rows)))
    is_live = rows["left_out"].isna().to_numpy() & (
        is_forecast | (rows["model"] == f.MARKET_MODEL).to_numpy()
    )
    key = np.full(len(rows), -1)
    key[is_live] = group_codes(
        rows.loc[is_live, ["match", "model", "issued_at"]], ["match", "model", "issued_at"]
    )
    is_repeated = is_live & (np.bincount(key + 1)[key + 1] > 1)
    if not is_repeated.any():
        return rows
    again, key = rows.assign(day=days_of(rows))[is_repeated], key[is_repeated]
    counting = _counting_rows(again, key)
    forecast = group_codes(again, [*f.FORECAST_FIELDS, *f.question_fields(rows)])
    differs = forecast != forecast[counting]
    # Rows that came under different ids or dates did not claim to be one forecast.
    clashes = differs & (again["issued_at"].notna() & ~again["issued_at_is_date"] & ~again["is_relogged"])
    if clashes.sum() > FEW_CLASHES * is_live.sum():
        problem = (
            "has two different forecasts from one model, issued at the same moment. "
            f"Delete one, or give each its model; {OR_TWO_GAMES}"
        )
        reject_pairs(again, counting, clashes.to_numpy(), problem)
    if differs.any():
        log.warning(
            f"Superseded {differs.sum():,} of {is_live.sum():,} forecasts, as their games were logged again. "
            "If such rows are different models, name them with --map model=COLUMN."
        )
    # Of equal forecasts the first in canonical order is kept, so the order of their lines changes nothing.
    is_kept = first_known(key, ~differs) == np.arange(len(again))
    left_out = rows["left_out"].to_numpy(copy=True)
    left_out[is_repeated] = np.select([differs, ~is_kept], [f.SUPERSEDED, f.DUPLICATE], np.nan)
    return rows.assign(left_out=left_out)


def _counting_rows(rows: pd.DataFrame, key: Ints) -> Ints:
    """For each row, the last of its `key`. A file dated after the game supersedes nothing."""
    file, origin = rows["file"].to_numpy(), rows["origin"].cat.codes.to_numpy().astype(np.intp)
    file_day = rows["file_day"].to_numpy() if "file_day" in rows else np.full(len(rows), f.NO_TIME)
    is_after = file_day > rows["day"].to_numpy()
    # Dates in the files' names say which is later, whatever order they were given in.
    day = np.where(np.isnat(file_day), 0, file_day.view(np.int64))
    later = [np.where(is_after, -values, values) for values in (origin, file, day)]
    # Within a file, a row that was never graded may be from a rerun after the game.
    best_first = np.lexsort([rows["line"].to_numpy(), rows["is_graded"].to_numpy(), *later, ~is_after])[::-1]
    counting = np.empty(len(rows), np.intp)
    counting[best_first] = best_first[first_known(key[best_first], np.ones(len(rows), bool))]
    return counting
