"""Reading each of the user's files, and deciding what it holds."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from site_builder.errors import InputError, Problems, printable
from site_builder.ingest.checks import completeness
from site_builder.ingest.checks.not_scored import check_is_scored
from site_builder.ingest.checks.spreads import without_doubtful_spreads
from site_builder.ingest.columns.class_labels import check_code_is_clear
from site_builder.ingest.columns.groups import check_group_by
from site_builder.ingest.columns.labels import Labels, labels_of
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.ledger_rows import read_ledger_rows
from site_builder.ingest.columns.loose_names import (
    place_loose_names,
    with_ids_of,
    without_results_foretold,
    without_stray_source,
)
from site_builder.ingest.columns.mapping import check_map, without_forecasts
from site_builder.ingest.columns.markets import warn_of_pooled_markets
from site_builder.ingest.columns.quote_rows import read_long_quotes, read_wide_quotes
from site_builder.ingest.columns.recognise import known_names, recognise
from site_builder.ingest.doubt import Way
from site_builder.ingest.formats.limits import MAX_LEDGER_ROWS, MAX_QUOTES, check_rows
from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.sheets import Source as Source
from site_builder.ingest.sheets import read_sheets
from site_builder.project.settings import Reading
from site_builder.schema import fields as f

log = logging.getLogger(__name__)

FORECASTS, RESULTS, ODDS = "forecasts", "results", "odds"
MOST_DESCRIBED = 3


@dataclass(frozen=True)
class Sources:
    ledger: Sequence[Source]
    odds: Sequence[Source] = ()
    results: Sequence[Source] = ()


@dataclass(frozen=True)
class File:
    """All the files with one header. `rows` name the matches, and each quote points to one by `row`."""

    name: str
    holds: str
    rows: pd.DataFrame
    quotes: pd.DataFrame
    # Its times of kickoff name no zone, so they were read in the `timezone` setting.
    zoneless: bool = False
    # For each model with columns of its own, and "" for the others. A preset's forecasts have none.
    labels: Mapping[str, Labels] = field(default_factory=dict)
    # Ways to read ignored columns that look useful.
    unread: Sequence[Way] = ()


@dataclass(frozen=True)
class _Read:
    file: File
    layout: Layout
    role: str


def read_forecast_files(sources: Sources, options: Reading, forecasts_needed: bool = True) -> list[File]:
    read = _read_all(sources, options, may_forecast=True)
    has_forecasts = any(one.file.holds == FORECASTS for one in read)
    if not (has_forecasts or forecasts_needed):
        return [one.file for one in read]
    ledgers = _ledgers(read)
    if not has_forecasts:
        if not (any(one.layout.has_results for one in ledgers) and any(len(one.file.quotes) for one in read)):
            raise completeness.no_forecasts(ledgers[0].layout)
        log.info('No forecasts were recognised, so the odds are scored, as the model "market".')
    # One day's file may have results where the next day's has none yet.
    has_results = any(one.layout.has_results for one in ledgers)
    results_apart = any(one.file.holds == RESULTS for one in ledgers)
    files = []
    for one in read:
        if one.file.holds == FORECASTS and not results_apart and (not has_results or one.layout.ignored()):
            completeness.check_finds_results(one.layout)
        elif has_forecasts and results_apart and one.role == FORECASTS and _needs_a_join(one):
            completeness.check_names_matches(one.layout)
        if one.file.holds == FORECASTS:
            completeness.warn_of_uneven_chances(one.layout)
            warn_of_pooled_markets(one.layout)
        unread = completeness.unread_ways(one.layout, results_apart) if one.file.holds == FORECASTS else ()
        files.append(replace(one.file, unread=unread))
    return files


def _needs_a_join(one: _Read) -> bool:
    """Whether it has only results, or only forecasts whose results are elsewhere."""
    is_unsettled = one.file.holds == FORECASTS and not one.layout.has_results
    return bool(len(one.file.rows)) and (one.file.holds == RESULTS or is_unsettled)


def read_result_files(sources: Sources, options: Reading) -> list[File]:
    """Only the matches and their results."""
    ledgers = _ledgers(_read_all(sources, options, may_forecast=False))
    if ledgers[0].file.rows[["kickoff", "home", "away"]].isna().all().any():
        completeness.check_names_matches(ledgers[0].layout, dated=True)
    completeness.check_has_results(ledgers[0].layout)
    return [File(one.file.name, RESULTS, one.file.rows, one.file.quotes[:0]) for one in ledgers]


def _ledgers(read: list[_Read]) -> list[_Read]:
    ledgers = [one for one in read if one.file.holds != ODDS and len(one.file.rows)]
    if not ledgers:
        raise InputError(
            f"{read[0].file.name}: it holds no forecasts or results, only a header or odds. "
            "Give a file with a row for each match, and name any odds with --odds."
        )
    return ledgers


def _read_all(sources: Sources, options: Reading, may_forecast: bool) -> list[_Read]:
    sheets = _sheets(sources, options)
    check_map(options, [sheet for sheet, _ in sheets])
    ledgers = [sheet for sheet, role in sheets if role == FORECASTS]
    if may_forecast:
        check_group_by(options, ledgers)
    read: list[_Read] = []
    understood: dict[int, tuple[Layout, str]] = {}
    try:
        for number, (sheet, role) in enumerate(sheets):
            layout = recognise(sheet.afresh(), options if role == FORECASTS else without_forecasts(options))
            understood[number] = layout, role
            layout = _placed(layout, may_forecast and role == FORECASTS)
            if role == FORECASTS:
                layout = without_stray_source(layout, ledgers)
                layout = without_results_foretold(layout, len(ledgers) == 1) if sources.results else layout
            elif read:
                layout = with_ids_of(read[0].file.rows["match_id"], layout)
            understood[number] = layout, role
            one = _read(layout, role, may_forecast)
            understood[number] = one.layout, role
            _check_fills_role(one)
            read += [one, *_results_among_odds(one, sheet)]
    finally:
        # A stop is easier to follow beside what had been understood so far.
        _summarise(list(understood.values()))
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


def _placed(layout: Layout, may_forecast: bool) -> Layout:
    if may_forecast:
        check_is_scored(layout)
    else:
        layout = replace(layout.without(*f.FORECAST_COLUMNS, *layout.questions, "pick"), models={})
        layout = replace(layout, candidates=[one for one in layout.candidates if one.field != "chance"])
    return place_loose_names(layout)


def _read(layout: Layout, role: str, may_forecast: bool) -> _Read:
    name, zoneless = layout.sheet.name, layout.is_zoneless()
    if layout.is_long_odds:
        if not layout.has_any("line", "price"):
            raise completeness.no_odds(layout)
        return _Read(File(name, ODDS, *read_long_quotes(layout), zoneless), layout, role)
    completeness.check_no_column_is_missed(layout, may_forecast and role == FORECASTS)
    check_code_is_clear(layout)
    rows = read_ledger_rows(layout)
    is_turned = rows.pop("is_turned").to_numpy() if "is_turned" in rows else None
    if is_turned is None:
        layout = without_doubtful_spreads(layout, rows[: len(layout.sheet)])
    quotes = read_wide_quotes(layout)
    if is_turned is not None:
        # The odds in a turned row are the other side's.
        quotes = quotes[~is_turned[quotes["row"]]]
    if quotes.empty:
        layout = layout.without(*f.QUOTE_FIELDS)
    holds = RESULTS if role == FORECASTS and not f.has_forecast(rows).any() else role
    is_checked = holds == FORECASTS and not layout.preset.has_forecasts
    labels = {one.model: labels_of(one) for one in layout.by_model() if is_checked}
    return _Read(
        File(name, holds, rows, quotes[:0] if role == RESULTS else quotes, zoneless, labels), layout, role
    )


def _results_among_odds(read: _Read, sheet: Sheet) -> list[_Read]:
    """A file with one quote a row may repeat each match's score beside its quotes."""
    if read.role == ODDS or not read.layout.is_long_odds:
        return []
    options = read.layout.options
    as_ledger = recognise(sheet.afresh(), replace(options, map=(*options.map, ("market", ""))))
    kept = {*f.MATCH_KEYS, "kickoff_time", *f.SCORE_FIELDS}
    layout = as_ledger.without(*as_ledger.columns.keys() - kept)
    if not layout.has_results:
        return []
    rows = read_ledger_rows(layout).drop_duplicates([*f.MATCH_KEYS, *f.SCORE_FIELDS], ignore_index=True)
    return [_Read(File(read.file.name, RESULTS, rows, read.file.quotes[:0]), layout, RESULTS)]


def _check_fills_role(read: _Read) -> None:
    if read.role == FORECASTS or not len(read.layout.sheet):
        return
    completeness.check_names_matches(read.layout)
    if read.role == ODDS and read.file.quotes.empty:
        raise completeness.no_odds(read.layout)
    if read.role == RESULTS and not read.layout.is_long_odds:
        completeness.check_has_results(read.layout)


def _summarise(layouts: list[tuple[Layout, str]]) -> None:
    """A few lines for each kind of file, however many there are."""
    for role in (FORECASTS, RESULTS, ODDS):
        alike = [layout for layout, its_role in layouts if its_role == role]
        for layout in alike[:MOST_DESCRIBED]:
            preset = f", preset {layout.preset.name}" if layout.preset.name else ""
            log.info(
                f"{printable(layout.sheet.name)}: {len(layout.sheet):,} rows{preset}\n{layout.describe()}"
            )
        if others := alike[MOST_DESCRIBED:]:
            rows = sum(len(layout.sheet) for layout in others)
            log.info(f"… and {rows:,} rows of {role} under {len(others):,} other headers")
