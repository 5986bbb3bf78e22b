"""The rows of one match: what they share, and where they repeat or contradict each other."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd

from site_builder.errors import MAX_LISTED, InputError, quoted
from site_builder.ingest.matching.match_ids import FORECAST
from site_builder.schema import fields as f
from site_builder.schema.dataset import group_codes
from site_builder.stats import Ints

log = logging.getLogger(__name__)

# What is true of a match, whichever row says it.
MATCH_FACTS = (
    *("season", "kickoff", "stage", "neutral", "home", "away"),
    *(*f.GAMES_PLAYED_FIELDS, *f.RESULT_FIELDS, "settled_at"),
)
# A few games are listed twice in any long file. More than this, and a column of models has been missed.
MAX_RELISTED_GAMES, MAX_RELISTED_SHARE = 5, 0.05


def share_match_facts(rows: pd.DataFrame, files: Sequence[str]) -> pd.DataFrame:
    """Fill each row from the other rows of its match. Different results are an error."""
    match = rows["match"].to_numpy()
    if match.max() + 1 == len(rows):
        return rows
    margin = f.margin_of(rows)
    for values in (rows["home_score"].to_numpy(), margin, np.where(margin == 0, np.nan, f.outcome_of(rows))):
        first = _first_known(match, ~np.isnan(values))
        _reject_pairs(
            rows, first, np.abs(values - values[first]) > 0, files, "has two different results. Correct one"
        )
    home, away = rows["home"].cat.codes.to_numpy(), rows["away"].cat.codes.to_numpy()
    first = _first_known(match, home >= 0)
    swapped = (home >= 0) & (home != away) & (home == away[first]) & (away == home[first])
    _reject_pairs(rows, first, swapped, files, "has its home and away sides both ways round. Make them agree")
    far_apart = np.abs(rows["kickoff"].to_numpy() - rows["kickoff"].to_numpy()[first]) > 2 * 24 * f.HOUR
    other_teams = (home >= 0) & (away >= 0) & (home != home[first]) & (away != away[first])
    _reject_pairs(
        rows, first, far_apart & other_teams, files, "has two dates and two pairs of teams. Correct one"
    )
    filled: dict[str, object] = {}
    for field in MATCH_FACTS:
        known = rows[field].notna().to_numpy()
        if known.any() and not known.all():
            source = np.where(known, np.arange(len(rows)), _first_known(match, known))
            filled |= {
                name: rows[name].array.take(source) for name in (field, f"{field}_is_date") if name in rows
            }
    return rows.assign(**filled)


def mark_repeats(rows: pd.DataFrame, files: Sequence[str]) -> pd.DataFrame:
    """Count a forecast once. Two different ones that nothing puts in order are an error."""
    live = rows[rows["left_out"].isna() & (np.bincount(rows["match"])[rows["match"]] > 1)]
    live = live[f.has_forecast(live) | (live["model"] == f.MARKET_MODEL)]
    key = group_codes(live, ["match", "model", "issued_at"])
    first = _first_known(key, np.ones(len(live), bool))
    forecasts = live[FORECAST].to_numpy()
    differs = ~np.isclose(forecasts, forecasts[first], rtol=0, atol=0, equal_nan=True).all(axis=1)
    file = live["file"].to_numpy()
    is_habit = differs.sum() > max(MAX_RELISTED_GAMES, MAX_RELISTED_SHARE * len(rows))
    is_error = live["id_given"].to_numpy() | (file != file[first]) | is_habit
    problem = (
        "has two different forecasts from one model. Delete one, or give each its model or its issued_at"
    )
    _reject_pairs(live, first, differs & is_error, files, problem)
    if differs.any():
        log.info(
            f"{differs.sum():,} rows repeat a game and its score with another forecast. The lowest is scored."
        )
    left_out = rows["left_out"].to_numpy(copy=True)
    left_out[live.index[first != np.arange(len(live))]] = f.DUPLICATE
    return rows.assign(left_out=left_out)


def _first_known(group: Ints, known: np.ndarray) -> Ints:
    """For each row, its group's first row that is `known`, or else itself."""
    first = np.full(group.max(initial=-1) + 1, len(group))
    np.minimum.at(first, group[known], np.flatnonzero(known))
    return np.where(first[group] < len(group), first[group], np.arange(len(group)))


def _reject_pairs(
    rows: pd.DataFrame, other: Ints, bad: np.ndarray, files: Sequence[str], problem: str
) -> None:
    def message(row: int) -> str:
        places = sorted((rows["file"].iloc[at], rows["line"].iloc[at]) for at in (other[row], row))
        where = " and ".join(f"{files[file]}, line {line}" for file, line in places)
        match = quoted(rows["match_id"].iloc[row])
        return f"{where}: match {match} {problem}; if they are different games, give them different ids."

    if bad.any():
        raise InputError(*map(message, np.flatnonzero(bad)[:MAX_LISTED].tolist()), total=int(bad.sum()))
