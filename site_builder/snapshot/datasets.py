"""Reshaping sealed datasets: to stack them, to rename their teams, and to join their quotes again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from site_builder.ingest.matching.join import find_matches
from site_builder.ingest.matching.learned_names import suggest_names
from site_builder.ingest.matching.match_ids import in_order_with_quotes
from site_builder.ingest.matching.team_names import team_speller
from site_builder.ingest.matching.unjoined import report_names, report_quotes
from site_builder.schema import fields as f
from site_builder.schema.csv_form import is_label
from site_builder.schema.dataset import Dataset, one_row_a_match
from site_builder.snapshot.tables import ODDS_FIELDS, TEAMS, with_shared_categories
from site_builder.stats import Bools

# A column that the record adds to a ledger: the number that each row's match has in the last snapshot.
SEALED_MATCH = "sealed_match"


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
    blanks = {"was_moved": False} | dict.fromkeys([SEALED_MATCH, "game_number", *sorted(extra)], np.nan)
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


def as_format_1_was_read(dataset: Dataset, aliases: Mapping[str, str]) -> Dataset:
    """0.1.0 sorted the rows again on opening them, and only then suggested aliases."""
    dataset = with_aliases(in_order(dataset), aliases)
    loose = dataset.quotes[dataset.quotes["match"] < 0]
    if loose.empty:
        return dataset
    matches = one_row_a_match(dataset.ledger)
    report_quotes(loose, matches, f"{len(loose):,} of {len(dataset.quotes):,} quotes join no match")
    report_names({}, proposed := suggest_names(loose, matches))
    return replace(dataset, suggested_aliases=proposed)
