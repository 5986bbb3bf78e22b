"""Which rows are the same match."""

import logging

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.schema import fields as f
from site_builder.schema.dataset import group_codes
from site_builder.stats import Ints

log = logging.getLogger(__name__)

FORECAST = list(f.FORECAST_FIELDS)
RESULT = list(f.RESULT_FIELDS)


def in_canonical_order(rows: pd.DataFrame) -> pd.DataFrame:
    """Sorted by content, so that the order of a file never changes a figure."""
    keys = {name: rows[name].to_numpy().view(np.int64) for name in ("kickoff", "settled_at")}
    keys |= {name: rows[name].cat.codes.to_numpy() for name in ("home", "away", "competition", "model")}
    keys |= {"match_id": pa.array(rows["match_id"]), "issued_at": rows["issued_at"].to_numpy().view(np.int64)}
    keys |= {name: rows[name].to_numpy() for name in (*FORECAST, *RESULT, *f.GAMES_PLAYED_FIELDS)}
    order = pc.sort_indices(pa.table(keys), [(name, "ascending") for name in keys]).to_numpy()
    order = order.astype(np.intp)
    # Any order suits a column that is empty, so it is not copied.
    columns = {
        name: column.array if column.isna().all() else column.array.take(order)
        for name, column in rows.items()
    }
    return pd.DataFrame(columns, copy=False)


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
    """Date and teams, with "#2" for the second game of a double-header."""
    home, away = (
        pd.array(pa.array(rows[side]).cast(pa.large_string()), dtype="str") for side in ("home", "away")
    )
    names = _day_text(rows) + " " + home + " v " + away
    fixture = group_codes(
        rows.assign(day=rows["kickoff"].dt.floor("D")), ["competition", "day", "home", "away"]
    )
    shared = rows.assign(fixture=fixture)[np.bincount(fixture)[fixture] > 1]
    ordinal = _ordinal(shared.assign(game=_games(_with_known_results(shared))), "game", ["fixture"])
    return _numbered(names, ordinal.reindex(names.index, fill_value=0))


def _ordinal(rows: pd.DataFrame, code: str, within: list[str]) -> pd.Series:
    """0 for the lowest code in each group, 1 for the next, and so on."""
    return rows.groupby(within, observed=True, dropna=False)[code].rank(method="dense").astype(int) - 1


def _with_known_results(rows: pd.DataFrame) -> pd.DataFrame:
    """A row with no result takes its game's from another row, unless its model forecasts two games there."""
    settled = pd.Series(f.has_any(rows, f.RESULT_FIELDS), rows.index)
    rows = rows.assign(forecast=group_codes(rows, FORECAST), settled=settled)
    slot = ["fixture", "kickoff"]
    by_model = rows.groupby([*slot, "model"], observed=True, dropna=False)
    is_copy = rows.groupby([*slot, "model", "forecast"], observed=True, dropna=False)["settled"].transform(
        "any"
    )
    is_same = is_copy | rows["issued_at"].notna() | (by_model["forecast"].transform("nunique") == 1)
    rows[RESULT] = rows[RESULT].mask(
        ~settled & is_same, rows.groupby(slot)[RESULT].transform("first"), axis=0
    )
    return rows


def _games(rows: pd.DataFrame) -> Ints:
    """One score is one game. With no score, the time and a model's undated forecasts tell games apart."""
    margin = f.margin_of(rows)
    no_score = np.isnan(margin)
    # Forecasts that differ at kickoffs hours apart are of two games, even if both ended alike.
    timed = rows.assign(time=rows["kickoff"].mask(rows["kickoff_is_date"] | rows["issued_at"].notna()))
    by_model = timed.groupby(["fixture", "model"], observed=True, dropna=False)
    hours_apart = by_model["time"].transform("max") - by_model["time"].transform("min") >= f.SAME_KICKOFF
    plays_twice = (
        (hours_apart & (by_model["forecast"].transform("nunique") > 1))
        .groupby(rows["fixture"])
        .transform("any")
    )
    turn = _ordinal(rows, "forecast", ["fixture", "kickoff", "model", "outcome"])
    keys = rows[["fixture", "home_score"]].assign(
        margin=margin,
        outcome=rows["outcome"].where(no_score),
        start=rows["kickoff"].where(no_score | plays_twice),
        turn=turn.where(no_score & rows["issued_at"].isna(), 0),
    )
    return group_codes(keys, list(keys.columns))


def _by_content(rows: pd.DataFrame) -> pd.Series:
    """A row that names no match is a game of its own. Its id comes from its forecast, so it is stable."""
    content = pd.util.hash_pandas_object(rows[["kickoff", "model", *FORECAST]], index=False) % 10**12
    if repeats := int(rows.duplicated(["kickoff", "competition", "model", *FORECAST, *RESULT]).sum()):
        log.info(
            f"{repeats:,} rows repeat another, but name no match. They may be different games, so they stay."
        )
    names = (_day_text(rows) + " ").fillna("") + "game " + content.astype("str")
    return _numbered(names, content.groupby(content).cumcount())


def number_matches(rows: pd.DataFrame) -> pd.DataFrame:
    """Add `match`, a number from 0 for each. Two competitions may use the same id."""
    ids = pd.factorize(rows["match_id"])[0]
    competition = rows["competition"].cat.codes.to_numpy().astype(np.intp) + 1
    if competition.min() < competition.max():
        ids = pd.factorize(ids * (competition.max() + 1) + competition)[0]
    return rows.assign(match=ids)
