"""Which rows are the same match, and which repeat or contradict each other."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.errors import MAX_LISTED, InputError, quoted
from site_builder.ingest import fields as f
from site_builder.stats import Ints

log = logging.getLogger(__name__)

FORECAST = list(f.FORECAST_FIELDS)
RESULT = list(f.RESULT_FIELDS)
# What is true of a match, whichever row says it. A time and its "is a date" flag go together.
MATCH_FACTS = (
    "season",
    "kickoff",
    "stage",
    "neutral",
    "home",
    "away",
    *f.GAMES_PLAYED_FIELDS,
    *RESULT,
    "settled_at",
)


def group_codes(table: pd.DataFrame, keys: list[str]) -> Ints:
    return np.asarray(table.groupby(keys, dropna=False, observed=True, sort=False).ngroup())


def in_canonical_order(rows: pd.DataFrame) -> pd.DataFrame:
    """Sorted by content, so that the order of a file never changes a figure."""
    keys = {name: rows[name].to_numpy().view(np.int64) for name in ("kickoff", "settled_at")}
    keys |= {name: rows[name].cat.codes.to_numpy() for name in ("home", "away", "competition", "model")}
    keys |= {"match_id": pa.array(rows["match_id"]), "issued_at": rows["issued_at"].to_numpy().view(np.int64)}
    keys |= {name: rows[name].to_numpy() for name in (*FORECAST, *RESULT, *f.GAMES_PLAYED_FIELDS)}
    order = pc.sort_indices(pa.table(keys), [(name, "ascending") for name in keys]).to_numpy()
    return rows.take(order.astype(np.intp)).reset_index(drop=True)


def name_matches(rows: pd.DataFrame) -> pd.DataFrame:
    """Give a `match_id` to each row that has none. The rows are in canonical order."""
    unnamed = rows["match_id"].isna().to_numpy()
    rows = rows.assign(id_given=~unnamed)
    if not unnamed.any():
        return rows
    has_fixture = rows[["kickoff", "home", "away"]].notna().all(axis=1).to_numpy()
    parts = [_by_fixture(rows[unnamed & has_fixture]), _by_content(rows[unnamed & ~has_fixture])]
    names = pd.concat([rows["match_id"][~unnamed], *parts]).sort_index()
    return rows.assign(match_id=names)


def _day_text(rows: pd.DataFrame) -> pd.Series:
    days = pa.array(rows["kickoff"].to_numpy().astype("datetime64[D]"), from_pandas=True)
    return pd.Series(pd.array(days.cast(pa.large_string()), dtype="str"), index=rows.index)


def _numbered(names: pd.Series, ordinal: pd.Series) -> pd.Series:
    later = ordinal[ordinal > 0]
    return (
        names.where(ordinal == 0, names[later.index] + " #" + (later + 1).astype("str"))
        if len(later)
        else names
    )


def _by_fixture(rows: pd.DataFrame) -> pd.Series:
    """Date and teams. Rows with the same score are one game; otherwise they are a double-header."""
    home, away = (
        pd.array(pa.array(rows[side]).cast(pa.large_string()), dtype="str") for side in ("home", "away")
    )
    names = _day_text(rows) + " " + home + " v " + away
    rows = rows.assign(day=rows["kickoff"].dt.floor("D"))
    rows["fixture"] = group_codes(rows, ["competition", "day", "home", "away"])
    rows = rows[np.bincount(rows["fixture"])[rows["fixture"]] > 1]
    rows = rows.assign(unsettled=~f.has_any(rows, f.RESULT_FIELDS)).sort_values("unsettled", kind="stable")
    # With no score to go by, a model's different forecasts are different games, unless they are dated revisions.
    rows["forecast"] = group_codes(rows, ["fixture", "kickoff", "model", *FORECAST])
    rank = rows.groupby(["fixture", "kickoff", "model"], observed=True, dropna=False)["forecast"].rank(
        method="dense"
    )
    rank = rank.where(rows["issued_at"].isna(), 1)
    settled = rows.groupby(["fixture", "kickoff"])[RESULT].transform("first")
    rows[RESULT] = rows[RESULT].mask(rows["unsettled"] & (rank == 1), settled, axis=0)
    margin = f.margin_of(rows)
    no_score = np.isnan(margin)
    rows = rows.assign(
        margin=margin,
        rank=rank.where(no_score),
        start=rows["kickoff"].where(no_score),
        outcome=rows["outcome"].where(no_score),
    ).sort_index()
    rows["game"] = group_codes(rows, ["fixture", "home_score", "margin", "outcome", "start", "rank"])
    ordinal = rows.groupby("fixture")["game"].rank(method="dense").astype(int) - 1
    return _numbered(names, ordinal.reindex(names.index, fill_value=0))


def _by_content(rows: pd.DataFrame) -> pd.Series:
    """A row that names no match is a game of its own. Its id comes from its forecast, so it is stable."""
    content = pd.util.hash_pandas_object(rows[["kickoff", "model", *FORECAST]], index=False) % 10**12
    if repeats := int(rows.duplicated(["kickoff", "competition", "model", *FORECAST, *RESULT]).sum()):
        log.info(
            f"{repeats:,} rows repeat another, but name no match. They may be different games, so they stay."
        )
    names = (_day_text(rows) + " ").fillna("") + "game " + content.astype("str")
    return _numbered(names, content.groupby(content).cumcount())


def number_matches(rows: pd.DataFrame) -> Ints:
    """One number a match, from 0. Two competitions may use the same id."""
    ids = pd.factorize(rows["match_id"])[0]
    competition = rows["competition"].cat.codes.to_numpy().astype(np.intp) + 1
    return np.asarray(
        ids
        if competition.min() == competition.max()
        else pd.factorize(ids * (competition.max() + 1) + competition)[0]
    )


def share_match_facts(rows: pd.DataFrame, files: Sequence[str]) -> pd.DataFrame:
    """Fill each row from the other rows of its match. Different results are an error."""
    match = rows["match"].to_numpy()
    if match.max() + 1 == len(rows):
        return rows
    margin = f.margin_of(rows)
    outcome = np.where(np.isnan(margin), rows["outcome"], f.DRAW - np.sign(margin))
    for values in (rows["home_score"].to_numpy(), margin, np.where(margin == 0, np.nan, outcome)):
        first = _first_known(match, ~np.isnan(values))
        _reject_pairs(
            rows, first, np.abs(values - values[first]) > 0, files, "has two different results. Correct one"
        )
    home, away = rows["home"].cat.codes.to_numpy(), rows["away"].cat.codes.to_numpy()
    first = _first_known(match, home >= 0)
    swapped = (home >= 0) & (home != away) & (home == away[first]) & (away == home[first])
    _reject_pairs(rows, first, swapped, files, "has its home and away sides both ways round. Make them agree")
    filled = {}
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
    live = rows[rows["left_out"].isna()]
    live = live[np.bincount(rows["match"])[live["match"]] > 1]
    live = live[f.has_forecast(live) | (live["model"] == f.MARKET_MODEL)]
    key = group_codes(live, ["match", "model", "issued_at"])
    first = _first_known(key, np.ones(len(live), bool))
    forecasts = live[FORECAST].to_numpy()
    differs = ~np.isclose(forecasts, forecasts[first], rtol=0, atol=0, equal_nan=True).all(axis=1)
    problem = "has two different forecasts from one model. Delete one, or give each its issued_at"
    _reject_pairs(live, first, differs & live["id_given"].to_numpy(), files, problem)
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
        return f"{where}: match {quoted(rows['match_id'].iloc[row])} {problem}; if they are different games, give them different ids."

    if bad.any():
        raise InputError(*map(message, np.flatnonzero(bad)[:MAX_LISTED].tolist()), total=int(bad.sum()))
