"""A dataset from our own CSV files, which are matched and in order already."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from site_builder.errors import InputError
from site_builder.schema import fields as f
from site_builder.schema.csv_form import read_csv
from site_builder.schema.dataset import Dataset
from site_builder.stats import Ints

ODDS_FIELDS = (*f.MATCH_KEYS, *f.QUOTE_FIELDS)
TEAMS = ("home", "away")
# The ids that 0.1.0 made up. Its files do not say which ids were given.
MADE_UP_ID = r"\d{4}-\d\d-\d\d .+ v .+|(\d{4}-\d\d-\d\d )?game \d+( #\d+)?"


def read_tables(ledger_files: Sequence[Path], odds_files: Sequence[Path]) -> Dataset:
    ledger = read_csv(ledger_files, f.LEDGER_FIELDS)
    quotes = read_csv(odds_files, ODDS_FIELDS)
    if ledger.empty or ledger["match_id"].hasnans or ledger["competition"].hasnans:
        raise InputError(f"{ledger_files[0]}: it is empty, or a row names no match. Restore the file.")
    if "id_given" not in ledger:
        ledger["id_given"] = ~ledger["match_id"].str.fullmatch(MADE_UP_ID).to_numpy(bool)
    ledger, quotes = with_shared_categories(ledger, quotes)
    quotes["side"] = quotes["side"].cat.set_categories(f.SIDES)
    ledger["match"], quotes["match"] = _match_numbers(ledger, quotes)
    return Dataset(ledger, quotes, {}, {})


def with_shared_categories(*tables: pd.DataFrame) -> list[pd.DataFrame]:
    """So that codes can be compared between tables, and between home and away."""
    shared = [table.copy(deep=False) for table in tables]
    labels = {"season", "stage", "model", *(name for table in tables for name in f.group_fields(table))}
    for fields in (TEAMS, ("competition",), *((label,) for label in labels)):
        columns = [(table, field) for table in shared for field in fields if field in table]
        if not columns:
            continue
        names = [table[field].cat.categories for table, field in columns]
        categories = names[0].append(names[1:]).unique().astype("str").sort_values()
        for table, field in columns:
            if not table[field].cat.categories.equals(categories):
                table[field] = table[field].cat.set_categories(categories)
    return shared


def _match_numbers(ledger: pd.DataFrame, quotes: pd.DataFrame) -> tuple[Ints, Ints]:
    """A quote that joined a match is written with its id alone, and its competition if two share the id."""
    ids = pa.chunked_array(pa.array(pd.concat([ledger["match_id"], quotes["match_id"]]))).dictionary_encode()
    codes = np.concatenate([chunk.indices.fill_null(-1) for chunk in ids.chunks]).astype(np.intp)
    ours, theirs = codes[: len(ledger)], codes[len(ledger) :]
    is_joined = (theirs >= 0) & (theirs <= ours.max())
    for key in ("kickoff", *TEAMS):
        is_joined &= quotes[key].isna().to_numpy()
    own, named = (table["competition"].cat.codes.to_numpy() for table in (ledger, quotes))
    competition = np.empty(ours.max() + 1, own.dtype)
    competition[ours] = own
    if (is_shared := competition[ours] != own).any() or (named >= 0).any():
        competition[ours[is_shared]] = -1
        named = np.where(named >= 0, named, competition.take(theirs, mode="clip"))
        width = len(ledger["competition"].cat.categories) + 1
        ours, matches = pd.factorize(ours * width + own)
        theirs = pd.Index(matches).get_indexer(theirs * width + named)
    return ours, np.where(is_joined, theirs, -1)
