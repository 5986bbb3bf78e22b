"""Putting the files together as one ledger and one table of quotes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np
import pandas as pd
import pyarrow as pa

from site_builder.errors import InputError
from site_builder.ingest.files import FORECASTS, RESULTS, File
from site_builder.ingest.matching.join import Joined, find_matches
from site_builder.ingest.matching.match_ids import in_canonical_order, name_matches, number_matches
from site_builder.ingest.matching.repeats import mark_repeats, share_match_facts
from site_builder.ingest.matching.results import with_results
from site_builder.ingest.matching.team_names import as_categories, resolve_sides
from site_builder.ingest.matching.unjoined import report_misses
from site_builder.project.settings import Reading
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset, one_row_a_match

DEFAULT_NAMES = {"competition": "All games", "model": "model"}


def assemble(files: Sequence[File], options: Reading) -> Dataset:
    """Each ledger row and quote keeps `file`, its file's position in `files`."""
    names = [file.name for file in files]
    files = _with_shared_names(_with_a_ledger(files), options.aliases)
    free_spent_text()
    ledger = _ledger(files, names, options.same_dates)
    matches = one_row_a_match(ledger)
    quotes = resolve_sides(_quotes(files, ledger, matches, options.same_dates), matches, options.aliases)
    missed = quotes[quotes["match"] < 0]
    aliases = report_misses(missed, matches, f"{len(missed):,} of {len(quotes):,} quotes join no match")
    dataset = Dataset(ledger.drop(columns="row"), quotes, options.aliases, aliases)
    return dataset if options.as_of is None else _as_of(dataset, options.as_of)


def free_spent_text() -> None:
    """Arrow keeps the memory that held a file's text, which NumPy cannot reuse."""
    pa.default_memory_pool().release_unused()


def _with_a_ledger(files: Sequence[File]) -> list[File]:
    """Where nobody forecasts, the results stand as the ledger of the model "market"."""
    if any(file.holds == FORECASTS for file in files):
        return list(files)
    return [
        replace(file, holds=FORECASTS, rows=file.rows.assign(model=f.MARKET_MODEL))
        if file.holds == RESULTS
        else file
        for file in files
    ]


def _with_shared_names(files: list[File], aliases: Mapping[str, str]) -> list[File]:
    """Each row also gains its `file` and `row`, so that it can be traced once the rows are sorted."""
    tables = [file.rows.assign(file=index, row=np.arange(len(file.rows))) for index, file in enumerate(files)]
    tables = as_categories(tables, [file.holds == FORECASTS for file in files], aliases, DEFAULT_NAMES)
    return [replace(file, rows=table) for file, table in zip(files, tables, strict=True)]


def _ledger(files: list[File], names: Sequence[str], same_dates: bool) -> pd.DataFrame:
    rows = in_canonical_order(pd.concat([file.rows for file in files if file.holds == FORECASTS]))
    ledger = share_match_facts(number_matches(name_matches(rows)), names)
    keys = ["match_id", "kickoff", "home", "away"]
    if rows[keys[1:]].isna().any(axis=None) and not ledger[keys].count().equals(rows[keys].count()):
        # What the order rests on has been filled in, and a snapshot of these rows must sort the same way.
        ledger = number_matches(in_canonical_order(ledger))
    for file in files:
        if file.holds == RESULTS and len(file.rows):
            ledger = with_results(ledger, file.rows, names, same_dates)
    return mark_repeats(ledger, names)


def _quotes(files: list[File], ledger: pd.DataFrame, matches: pd.DataFrame, same_dates: bool) -> pd.DataFrame:
    parts = []
    for index, file in enumerate(files):
        # The first file gives the table its columns, even with no quotes.
        if index and file.quotes.empty:
            continue
        if file.holds == FORECASTS:
            joined = _own_matches(ledger, index, len(file.rows))
        else:
            joined = find_matches(file.rows, matches, same_dates)
        parts.append(_placed(file.quotes.assign(file=index), file.rows, joined))
    return pd.concat(parts, ignore_index=True)


def _own_matches(ledger: pd.DataFrame, file: int, length: int) -> Joined:
    own = (ledger["file"] == file).to_numpy()
    match = np.empty(length, np.intp)
    match[ledger["row"].to_numpy()[own]] = ledger["match"].to_numpy()[own]
    return Joined(match, np.zeros(length, bool))


def _placed(quotes: pd.DataFrame, rows: pd.DataFrame, joined: Joined) -> pd.DataFrame:
    row = quotes["row"].to_numpy()
    keys = {key: rows[key].array.take(row) for key in (*f.MATCH_KEYS, "kickoff_is_date")}
    return quotes.drop(columns="row").assign(**keys, match=joined.match[row], swapped=joined.swapped[row])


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
