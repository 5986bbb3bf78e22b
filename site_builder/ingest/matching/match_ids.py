"""Which rows are the same match."""

import logging

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.matching.double_headers import games_of_the_day
from site_builder.schema import fields as f
from site_builder.schema.dataset import group_codes

log = logging.getLogger(__name__)

FORECAST = list(f.FORECAST_FIELDS)
RESULT = list(f.RESULT_FIELDS)
# The leading keys of the canonical order, which other rows and files may fill in.
SORT_KEYS = ["kickoff", "settled_at", "home", "away"]


def in_canonical_order(rows: pd.DataFrame) -> pd.DataFrame:
    """Sorted by content, so that the order of a file never changes a figure."""
    keys = {name: rows[name].to_numpy().view(np.int64) for name in ("kickoff", "settled_at")}
    keys |= {name: rows[name].cat.codes.to_numpy() for name in ("home", "away", "competition", "model")}
    keys |= {"match_id": pa.array(rows["match_id"]), "issued_at": rows["issued_at"].to_numpy().view(np.int64)}
    numbers = (*FORECAST, *RESULT, *f.GAMES_PLAYED_FIELDS, *f.question_fields(rows))
    keys |= {name: rows[name].to_numpy() for name in numbers}
    keys |= {name: rows[name].cat.codes.to_numpy() for name in f.group_fields(rows)}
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
    return names.mask(ordinal > 0, names[later.index] + " #" + (later + 1).astype("str"))


def _by_fixture(rows: pd.DataFrame) -> pd.Series:
    """Date and teams, with "#2" for the second game of a double-header."""
    home, away = (
        pd.array(pa.array(rows[side]).cast(pa.large_string()), dtype="str") for side in ("home", "away")
    )
    return _numbered(_day_text(rows) + " " + home + " v " + away, games_of_the_day(rows))


def _by_content(rows: pd.DataFrame) -> pd.Series:
    """A row that names no match is a game of its own. Its id comes from its forecast, so it is stable."""
    if rows.empty:
        return rows["match_id"]
    keys = ["kickoff", "model", *FORECAST, *f.question_fields(rows)]
    content = pd.util.hash_pandas_object(rows[keys], index=False) % 10**12
    is_repeat = rows.duplicated([*keys, "competition", "home", "away", *RESULT])
    # Those with teams and a result are weighed later, with other games that may be logged again.
    if repeats := int((is_repeat & ~(rows["home"].notna() & f.has_any(rows, f.RESULT_FIELDS))).sum()):
        log.info(
            f"{repeats:,} rows repeat another, but name no match. They may be different games, so they stay."
        )
    names = (_day_text(rows) + " ").fillna("") + "game " + content.astype("str")
    names = _numbered(names, content.groupby(content).cumcount())
    # Models that each forecast two teams once on a line, in a stage or in a season, and agree on the result,
    # forecast the same game.
    named = rows[rows["home"].notna() & rows["away"].notna()]
    for within in (["origin", "line"], ["stage"], []) if named["model"].nunique() > 1 else ():
        pair = pd.Series(group_codes(named, ["competition", "season", "home", "away", *within]), named.index)
        by_pair = named.groupby(pair)
        is_one = by_pair["model"].transform("nunique") == by_pair["model"].transform("size")
        is_one &= (by_pair[RESULT].transform("nunique") <= 1).all(axis=1)
        names.update(names[named.index].groupby(pair).transform("first")[is_one])
    return names


def number_matches(rows: pd.DataFrame) -> pd.DataFrame:
    """Add `match`, a number from 0 for each. Two competitions may use the same id."""
    ids = pd.factorize(rows["match_id"])[0]
    competition = rows["competition"].cat.codes.to_numpy().astype(np.intp) + 1
    if competition.min() < competition.max():
        ids = pd.factorize(ids * (competition.max() + 1) + competition)[0]
    return rows.assign(match=ids)


def in_order_of_matches(rows: pd.DataFrame) -> pd.DataFrame:
    """For rows whose ids, teams or kickoffs have changed: a snapshot of them must sort the same way."""
    return number_matches(in_canonical_order(rows))


def in_order_with_quotes(ledger: pd.DataFrame, quotes: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """As `in_order_of_matches`, with each quote's `match` following."""
    ordered = in_canonical_order(ledger)
    ledger = number_matches(ordered)
    # The last place serves the quotes that join no match.
    number = np.full(ordered["match"].max() + 2, -1)
    number[ordered["match"]] = ledger["match"]
    return ledger, quotes.assign(match=number[quotes["match"]])
