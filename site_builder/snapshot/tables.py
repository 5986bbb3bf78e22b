"""A dataset from our own CSV files, which are matched and in order already."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.errors import InputError
from site_builder.ingest.matching.join import find_matches
from site_builder.ingest.matching.match_ids import in_order_with_quotes, number_matches
from site_builder.ingest.matching.team_names import team_speller
from site_builder.schema import fields as f
from site_builder.schema.csv_form import is_label, read_csv
from site_builder.schema.dataset import Dataset, one_row_a_match
from site_builder.stats import Bools, Ints

ODDS_FIELDS = (*f.MATCH_KEYS, *f.QUOTE_FIELDS)
# A column that the record adds to a ledger: the number that each row's match has in the last snapshot.
SEALED_MATCH = "sealed_match"
TEAMS = ("home", "away")
# The ids that 0.1.0 made up. Its files do not say which ids were given.
MADE_UP_ID = r"\d{4}-\d\d-\d\d .+ v .+|(\d{4}-\d\d-\d\d )?game \d+( #\d+)?"


def read_tables(ledger_files: Sequence[Path], odds_files: Sequence[Path]) -> Dataset:
    ledger = read_csv(ledger_files, f.LEDGER_FIELDS)
    quotes = read_csv(odds_files, ODDS_FIELDS)
    if ledger.empty or ledger[["match_id", "competition"]].isna().any(axis=None):
        raise InputError(f"{ledger_files[0]}: it is empty, or a row names no match. Restore the file.")
    if "id_given" not in ledger:
        ledger["id_given"] = ~ledger["match_id"].str.fullmatch(MADE_UP_ID).to_numpy(bool)
    ledger, quotes = with_shared_categories(number_matches(ledger), quotes)
    quotes["side"] = quotes["side"].cat.set_categories(f.SIDES)
    return Dataset(ledger, quotes.assign(match=_match_of(quotes, ledger)), {}, {})


def with_shared_categories(*tables: pd.DataFrame) -> list[pd.DataFrame]:
    """So that codes can be compared between tables, and between home and away."""
    shared = [table.copy(deep=False) for table in tables]
    labels = {"season", "stage", "model", *(name for table in tables for name in f.group_fields(table))}
    for fields in (TEAMS, ("competition",), *((label,) for label in labels)):
        columns = [(table, field) for table in shared for field in fields if field in table]
        names = {name for table, field in columns for name in table[field].cat.categories.tolist()}
        categories = pd.Index(sorted(names), dtype="str")
        for table, field in columns:
            if not table[field].cat.categories.equals(categories):
                table[field] = table[field].cat.set_categories(categories)
    return shared


def comparable(*datasets: Dataset) -> list[Dataset]:
    """With the same columns and categories, so that their tables can be stacked."""
    ledgers = comparable_ledgers(*(one.ledger for one in datasets))
    shared = with_shared_categories(*ledgers, *(_only(one.quotes, ODDS_FIELDS) for one in datasets))
    return [
        replace(one, ledger=shared[place], quotes=shared[len(datasets) + place])
        for place, one in enumerate(datasets)
    ]


def comparable_ledgers(*ledgers: pd.DataFrame) -> list[pd.DataFrame]:
    extra = {name for ledger in ledgers for name in f.ledger_fields(ledger)} - set(f.LEDGER_FIELDS)
    blanks = {"was_moved": False} | dict.fromkeys([SEALED_MATCH, *sorted(extra)], np.nan)
    filled = (
        ledger.assign(**{name: blanks[name] for name in blanks if name not in ledger}) for ledger in ledgers
    )
    return with_shared_categories(
        *(_only(ledger, (*f.LEDGER_FIELDS, "id_given", *blanks)) for ledger in filled)
    )


def _only(table: pd.DataFrame, fields: Sequence[str]) -> pd.DataFrame:
    table = table[[*fields, *(f"{name}_is_date" for name in fields if name in f.TIME_FIELDS), "match"]]
    labels = [name for name in fields if is_label(name) and table[name].dtype != "category"]
    return table.assign(**{name: table[name].astype("str").astype("category") for name in labels})


def _match_of(quotes: pd.DataFrame, ledger: pd.DataFrame) -> Ints:
    """A quote that joined a match is written with its id alone, and its competition if two share the id."""
    if quotes.empty:
        return np.empty(0, np.intp)
    matches = one_row_a_match(ledger[["match", "competition", "match_id"]])
    ids = pa.chunked_array(pa.array(matches["match_id"])).combine_chunks()
    match = np.asarray(pc.index_in(pa.array(quotes["match_id"]), ids).fill_null(-1), np.intp).copy()
    if len(pc.unique(ids)) < len(ids):
        match[matches["match_id"].duplicated(keep=False).to_numpy()[match]] = -1
    if (is_named := quotes["competition"].notna().to_numpy()).any():
        ours, theirs = (
            pd.MultiIndex.from_frame(table[["competition", "match_id"]])
            for table in (matches, quotes[is_named])
        )
        match[is_named] = ours.get_indexer(theirs)
    return np.where(quotes[["kickoff", *TEAMS]].isna().all(axis=1), match, -1)


def renamed(column: pd.Series, names: Mapping[str, str]) -> pd.Series:
    """Two categories may become one."""
    new = pd.Categorical([names.get(name, name) for name in column.cat.categories.tolist()])
    codes = np.append(new.codes, -1)[column.cat.codes]
    return pd.Series(pd.Categorical.from_codes(codes, new.categories.astype("str")), column.index)


def with_aliases(dataset: Dataset, aliases: Mapping[str, str]) -> Dataset:
    """Aliases that were added after sealing rename teams, and may join more quotes."""
    dataset = replace(dataset, aliases=aliases)
    if not aliases:
        return dataset
    tables, spell = (dataset.ledger, dataset.quotes), team_speller(aliases)
    # The ledger comes first, so that its spelling of a team is the one kept.
    teams = [team for table in tables for side in TEAMS for team in sorted(table[side].dropna().unique())]
    names = {team: spelt for team in teams if (spelt := spell(team)) != team}
    if not names:
        return dataset
    ledger, quotes = with_shared_categories(
        *(table.assign(**{side: renamed(table[side], names) for side in TEAMS}) for table in tables)
    )
    is_affected = quotes[list(TEAMS)].isin(list(names.values())).any(axis=1).to_numpy()
    return with_quotes_joined(in_order(replace(dataset, ledger=ledger, quotes=quotes)), is_affected)


def in_order(dataset: Dataset) -> Dataset:
    """Sorted, and with the matches numbered afresh."""
    ledger, quotes = in_order_with_quotes(dataset.ledger, dataset.quotes)
    return replace(dataset, ledger=ledger, quotes=quotes)


def with_quotes_joined(dataset: Dataset, which: Bools) -> Dataset:
    """Those of these quotes that joined no match are tried again."""
    quotes = dataset.quotes
    is_loose = which & (quotes["match"].to_numpy() < 0)
    if not is_loose.any():
        return dataset
    match, swapped = quotes["match"].to_numpy(copy=True), np.zeros(len(quotes), bool)
    joined = find_matches(quotes[is_loose].reset_index(drop=True), one_row_a_match(dataset.ledger), False)
    match[is_loose], swapped[is_loose] = joined.match, joined.swapped
    return replace(dataset, quotes=with_sides_turned(quotes, swapped).assign(match=match))


def with_sides_turned(quotes: pd.DataFrame, which: Bools) -> pd.DataFrame:
    side = quotes["side"].cat.codes.to_numpy()
    side = np.where(which & ((side == f.HOME) | (side == f.AWAY)), f.AWAY - side, side)
    return quotes.assign(side=pd.Categorical.from_codes(side, categories=f.SIDES))
