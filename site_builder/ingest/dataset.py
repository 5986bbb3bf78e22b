"""Putting the files together as one ledger and one table of quotes."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
import pandas as pd

from site_builder.config import Reading
from site_builder.errors import InputError, printable
from site_builder.ingest import fields as f
from site_builder.ingest.files import FORECASTS, ODDS, RESULTS, File, Sources, read_files
from site_builder.ingest.formats import MAX_LEDGER_ROWS, MAX_QUOTES, check_rows
from site_builder.ingest.identity import (
    in_canonical_order,
    mark_repeats,
    name_matches,
    number_matches,
    share_match_facts,
)
from site_builder.ingest.join import Joined, find_matches, nearest_names
from site_builder.ingest.names import as_categories, resolve_sides
from site_builder.ingest.signs import check_signs

log = logging.getLogger(__name__)

DEFAULT_NAMES = {"competition": "All games", "model": "model"}
TURNED_SIDES = {
    "home_score": "away_score",
    "away_score": "home_score",
    "home_games_played": "away_games_played",
    "away_games_played": "home_games_played",
}


@dataclass(frozen=True)
class Dataset:
    """Both tables have `match`, a number from 0 for each match. A quote that joins none has −1."""

    ledger: pd.DataFrame
    quotes: pd.DataFrame
    aliases: Mapping[str, str]
    suggested_aliases: Mapping[str, str]


def read_dataset(sources: Sources, options: Reading, sealed: bool = False) -> Dataset:
    """`sealed` files are our own, and were checked when they were written."""
    return _assemble(read_files(sources, options, sealed, needs_forecasts=True), options, sealed)


def read_results(sources: Sources, options: Reading) -> Dataset:
    """For bare results: each match is a row of the model "market", with no forecast."""
    files = read_files(sources, options, sealed=False, needs_forecasts=False)
    blank = dict.fromkeys(f.FORECAST_FIELDS, np.nan)
    return _assemble(
        [
            File(file.name, RESULTS, file.rows.assign(**blank), file.quotes[:0])
            for file in files
            if file.holds != ODDS
        ],
        options,
        False,
    )


def _assemble(files: list[File], options: Reading, sealed: bool) -> Dataset:
    names = [file.name for file in files]
    check_rows(sum(len(file.rows) for file in files if file.holds != ODDS), MAX_LEDGER_ROWS, "The ledger")
    check_rows(sum(len(file.quotes) for file in files), MAX_QUOTES, "The odds")
    has_forecasts = any(file.holds == FORECASTS for file in files)
    is_base = [file.holds == (FORECASTS if has_forecasts else RESULTS) for file in files]
    tables = [file.rows.assign(file=index, row=np.arange(len(file.rows))) for index, file in enumerate(files)]
    if not has_forecasts:
        tables = [
            table.assign(model=f.MARKET_MODEL) if base else table
            for table, base in zip(tables, is_base, strict=True)
        ]
    tables = as_categories(tables, is_base, options.aliases, DEFAULT_NAMES)

    ledger = _identified(pd.concat([table for table, base in zip(tables, is_base, strict=True) if base]))
    for file, table, base in zip(files, tables, is_base, strict=True):
        if file.holds == RESULTS and not base and len(table):
            ledger = _with_results(ledger, table, file.name, names, options)
    ledger = mark_repeats(share_match_facts(ledger, names), names)

    matches = one_row_a_match(ledger)
    parts = []
    for index, (file, table) in enumerate(zip(files, tables, strict=True)):
        if len(file.quotes) or not parts:
            joined = (
                _own_matches(ledger, index, len(table))
                if is_base[index]
                else find_matches(table, matches, options.same_dates)
            )
            parts.append(_placed(file.quotes.assign(file=index), table, joined))
    quotes = resolve_sides(pd.concat(parts, ignore_index=True), matches, options.aliases)
    if not sealed:
        check_signs(ledger, quotes, names, options)
    missed = quotes[quotes["match"] < 0]
    aliases = _report_misses(missed, matches, f"{len(missed):,} of {len(quotes):,} quotes join no match")
    dataset = Dataset(ledger, quotes, options.aliases, aliases)
    return dataset if options.as_of is None else _as_of(dataset, options.as_of)


def one_row_a_match(ledger: pd.DataFrame) -> pd.DataFrame:
    """Row i is match i."""
    first = np.unique(ledger["match"].to_numpy(), return_index=True)[1]
    return (
        ledger
        if len(first) == len(ledger) and (first[1:] > first[:-1]).all()
        else ledger.take(first).reset_index(drop=True)
    )


def _identified(rows: pd.DataFrame) -> pd.DataFrame:
    rows = name_matches(in_canonical_order(rows))
    return rows.assign(match=number_matches(rows))


def _with_results(
    ledger: pd.DataFrame, results: pd.DataFrame, name: str, files: Sequence[str], options: Reading
) -> pd.DataFrame:
    """Settle the forecasts. Other games of the same competitions stay, to count toward games played."""
    matches = one_row_a_match(ledger)
    joined = find_matches(results, matches, options.same_dates)
    found = joined.match >= 0
    turned = results.rename(columns=TURNED_SIDES | {"home": "away", "away": "home"}).assign(
        actual_margin=0 - results["actual_margin"], outcome=f.AWAY - results["outcome"]
    )
    results = pd.concat([results[~joined.swapped], turned[joined.swapped]]).sort_index()
    hits = results[found].assign(
        match=joined.match[found],
        id_given=True,
        **{key: matches[key].array.take(joined.match[found]) for key in ("match_id", "competition")},
    )
    settled = share_match_facts(pd.concat([ledger, hits], ignore_index=True), files)[: len(ledger)]
    log.info(f"{name}: {found.sum():,} of {len(results):,} rows join a forecast")
    waiting = ~f.has_any(settled, f.RESULT_FIELDS)
    if waiting.any() and not found.all():
        _report_misses(results[~found], matches, f"{waiting.sum():,} forecasts have no result")

    pairs = pd.DataFrame(
        {"theirs": results["competition"].cat.codes[found], "ours": hits["competition"].cat.codes}
    )
    ours = pairs.drop_duplicates().drop_duplicates("theirs", keep=False).set_index("theirs")["ours"]
    codes = results["competition"].cat.codes.map(ours).fillna(-1).astype(int)
    others = results.assign(competition=pd.Categorical.from_codes(codes, dtype=ledger["competition"].dtype))
    others = others[
        ~found
        & (codes >= 0)
        & others[["kickoff", "home", "away"]].notna().all(axis=1)
        & f.has_any(others, f.RESULT_FIELDS)
    ]
    others = others.assign(left_out=float(f.NOT_FORECAST), **dict.fromkeys(f.FORECAST_FIELDS, np.nan))
    # Their ids are another file's, and could collide with the ledger's.
    others["match_id"] = others["match_id"].where(np.zeros(len(others), bool))
    if ledger["season"].notna().any():
        others["season"] = others["season"].where(others["season"].isin(ledger["season"].dropna().unique()))
    others = name_matches(in_canonical_order(others))
    both = in_canonical_order(pd.concat([settled, others[~others["match_id"].isin(settled["match_id"])]]))
    return both.assign(match=number_matches(both))


def _own_matches(ledger: pd.DataFrame, file: int, length: int) -> Joined:
    own = (ledger["file"] == file).to_numpy()
    match = np.empty(length, np.intp)
    match[ledger["row"].to_numpy()[own]] = ledger["match"].to_numpy()[own]
    return Joined(match, np.zeros(length, bool))


def _placed(quotes: pd.DataFrame, rows: pd.DataFrame, joined: Joined) -> pd.DataFrame:
    row = quotes["row"].to_numpy()
    keys = {key: rows[key].array.take(row) for key in (*f.MATCH_KEYS, "kickoff_is_date")}
    return quotes.drop(columns="row").assign(**keys, match=joined.match[row], swapped=joined.swapped[row])


def _report_misses(missed: pd.DataFrame, matches: pd.DataFrame, what: str) -> dict[str, str]:
    if missed.empty:
        return {}
    aliases = nearest_names(missed, matches)
    lines = [
        f"  {json.dumps(theirs, ensure_ascii=False)}: {json.dumps(ours, ensure_ascii=False)}"
        for theirs, ours in aliases.items()
    ]
    if lines:
        log.warning(
            "\n".join(
                [
                    f"{what}. If these are the same teams, paste this into site.yaml:",
                    "aliases:",
                    *map(printable, lines),
                ]
            )
        )
    elif missed["kickoff_is_date"].any():
        log.info(
            f"{what}. If teams meet on successive days and your files date games alike, set `same_dates: true`."
        )
    else:
        log.info(f"{what}.")
    return aliases


def _as_of(dataset: Dataset, as_of: datetime) -> Dataset:
    """What was known then."""
    time = np.datetime64(as_of, "us")
    ledger = dataset.ledger
    kickoff = f.latest(ledger, "kickoff")
    unplayed = np.where(np.isnat(kickoff), f.latest(ledger, "settled_at"), kickoff) > time
    hindsight = ledger["left_out"].isin([f.CANCELLED, f.DECIDED_AFTER_DRAW])
    ledger = ledger.assign(
        **{field: ledger[field].mask(unplayed) for field in (*f.RESULT_FIELDS, "settled_at")},
        left_out=ledger["left_out"].mask(unplayed & hindsight),
    )
    ledger = ledger[
        ~(f.latest(ledger, "issued_at") > time) & ~(unplayed & (ledger["left_out"] == f.NOT_FORECAST))
    ]
    if (ledger["left_out"] == f.NOT_FORECAST).all():
        raise InputError(f"No forecast had been issued by {as_of:%Y-%m-%dT%H:%MZ}. Give a later --as-of.")
    kept, match = np.unique(ledger["match"], return_inverse=True)
    renumbered = np.full(dataset.ledger["match"].max() + 2, -1)
    renumbered[kept] = np.arange(len(kept))
    quotes = dataset.quotes[~(f.latest(dataset.quotes, "quoted_at") > time)]
    return replace(
        dataset,
        ledger=ledger.assign(match=match).reset_index(drop=True),
        quotes=quotes.assign(match=renumbered[quotes["match"]]).reset_index(drop=True),
    )
