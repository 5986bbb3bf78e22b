"""Reading each of the user's files, and deciding what it holds."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from site_builder.errors import InputError, Problems
from site_builder.ingest.checks import gaps
from site_builder.ingest.columns.doubts import settle_doubts, settle_lines
from site_builder.ingest.columns.groups import check_group_by
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.ledger_rows import read_ledger_rows
from site_builder.ingest.columns.quote_rows import read_long_quotes, read_wide_quotes
from site_builder.ingest.columns.recognise import check_map, known_names, recognise
from site_builder.ingest.formats.opening import MAX_LEDGER_ROWS, MAX_QUOTES, check_rows
from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.sheets import Source as Source
from site_builder.ingest.sheets import read_sheets
from site_builder.project.settings import Reading
from site_builder.schema import fields as f

log = logging.getLogger(__name__)

FORECASTS, RESULTS, ODDS = "forecasts", "results", "odds"


@dataclass(frozen=True)
class Sources:
    ledger: Sequence[Source]
    odds: Sequence[Source] = ()
    results: Sequence[Source] = ()


@dataclass(frozen=True)
class File:
    """`rows` name the matches, and each quote points to one of them by `row`."""

    name: str
    holds: str
    rows: pd.DataFrame
    quotes: pd.DataFrame
    # A preset settles which way its own margins point.
    margins_are_known: bool = False
    # Its times of kickoff name no zone, so they were read in the `timezone` setting.
    zoneless: bool = False


@dataclass(frozen=True)
class _Read:
    file: File
    layout: Layout
    role: str


def read_forecast_files(sources: Sources, options: Reading, forecasts_needed: bool = True) -> list[File]:
    read = _read_all(sources, options)
    if not forecasts_needed and not any(one.file.holds == FORECASTS for one in read):
        return [one.file for one in read]
    ledgers = _ledgers(read)
    has_forecasts = any(one.file.holds == FORECASTS for one in ledgers)
    has_results = any(gaps.has_results(one.layout) for one in ledgers)
    if not has_forecasts and not (has_results and any(len(one.file.quotes) for one in read)):
        raise gaps.no_forecasts(ledgers[0].layout)
    results_elsewhere = any(one.file.holds == RESULTS for one in ledgers)
    problems = Problems()
    for one in ledgers:
        with problems:
            if one.file.holds == FORECASTS:
                gaps.check_nothing_is_missed(one.layout, results_elsewhere)
            elif one.role == FORECASTS:
                gaps.check_no_forecast_is_missed(one.layout)
                if has_forecasts:
                    gaps.check_names_matches(one.layout)
    problems.raise_any()
    if not has_forecasts:
        log.info('No forecasts were recognised, so the odds are scored, as the model "market".')
    return [one.file for one in read]


def read_result_files(sources: Sources, options: Reading) -> list[File]:
    """Only the matches and their results."""
    ledgers = _ledgers(_read_all(sources, options))
    gaps.check_names_matches(ledgers[0].layout, by_id=False)
    gaps.check_has_results(ledgers[0].layout)
    blank = dict.fromkeys(f.FORECAST_FIELDS, np.nan)
    return [
        File(one.file.name, RESULTS, one.file.rows.assign(**blank), one.file.quotes[:0]) for one in ledgers
    ]


def _ledgers(read: list[_Read]) -> list[_Read]:
    ledgers = [one for one in read if one.file.holds != ODDS and len(one.file.rows)]
    if not ledgers:
        raise InputError(
            f"{read[0].file.name}: it holds no forecasts or results, only a header or odds. "
            "Give a file with a row for each match, and name any odds with --odds."
        )
    return ledgers


def _read_all(sources: Sources, options: Reading) -> list[_Read]:
    sheets = _sheets(sources, options)
    check_map(options, [sheet for sheet, _ in sheets])
    check_group_by(options, [sheet for sheet, role in sheets if role == FORECASTS])
    read, problems = [], Problems()
    for sheet, role in sheets:
        with problems:
            read.append(_read(settle_doubts(recognise(sheet, options)), role))
            log.info(read[-1].layout.describe())
            _check_fills_role(read[-1])
            read += _results_among_odds(read[-1])
    problems.raise_any()
    files = [one.file for one in read]
    check_rows(sum(len(file.rows) for file in files if file.holds != ODDS), MAX_LEDGER_ROWS, "The ledger")
    check_rows(sum(len(file.quotes) for file in files), MAX_QUOTES, "The odds")
    return read


def _sheets(sources: Sources, options: Reading) -> list[tuple[Sheet, str]]:
    known, problems = known_names(options), Problems()
    sheets = []
    for role, group in ((FORECASTS, sources.ledger), (RESULTS, sources.results), (ODDS, sources.odds)):
        limit = MAX_QUOTES if role == ODDS else MAX_LEDGER_ROWS
        with problems:
            sheets += [(sheet, role) for sheet in read_sheets(group, options, known, limit, role)]
    problems.raise_any()
    if not sheets:
        raise InputError("There is nothing to read. Give at least one file.")
    return sheets


def _read(layout: Layout, role: str) -> _Read:
    name = layout.sheet.name
    if layout.is_long_odds:
        if not layout.has_any("line", "price"):
            raise gaps.no_odds(layout)
        return _Read(File(name, ODDS, *read_long_quotes(layout), zoneless=layout.is_zoneless()), layout, role)
    if role != FORECASTS:
        layout = layout.without(*f.FORECAST_COLUMNS, *layout.questions)
    rows = read_ledger_rows(layout, with_models=role == FORECASTS)
    layout = settle_lines(layout, rows[: len(layout.sheet)])
    quotes = read_wide_quotes(layout)
    if quotes.empty:
        layout = layout.without(*f.QUOTE_FIELDS)
    holds = RESULTS if role == FORECASTS and not f.has_forecast(rows).any() else role
    quotes = quotes[:0] if role == RESULTS else quotes
    file = File(name, holds, rows, quotes, layout.preset.has_forecasts, layout.is_zoneless())
    return _Read(file, layout, role)


def _results_among_odds(read: _Read) -> list[_Read]:
    """A file with one quote a row may repeat each match's score beside its quotes."""
    if read.role == ODDS or not read.layout.is_long_odds:
        return []
    options = read.layout.options
    as_ledger = recognise(read.layout.sheet, replace(options, map=(*options.map, ("market", ""))))
    layout = as_ledger.without(*as_ledger.columns.keys() - {*f.MATCH_KEYS, "kickoff_time", *f.SCORE_FIELDS})
    if not gaps.has_results(layout):
        return []
    log.info(layout.describe())
    rows = read_ledger_rows(layout, with_models=False).drop_duplicates(
        [*f.MATCH_KEYS, *f.SCORE_FIELDS], ignore_index=True
    )
    return [_Read(File(read.file.name, RESULTS, rows, read.file.quotes[:0]), layout, RESULTS)]


def _check_fills_role(read: _Read) -> None:
    if read.role == FORECASTS or not len(read.layout.sheet):
        return
    gaps.check_names_matches(read.layout)
    if read.role == ODDS and read.file.quotes.empty:
        raise gaps.no_odds(read.layout)
    if read.role == RESULTS and not read.layout.is_long_odds:
        gaps.check_has_results(read.layout)
