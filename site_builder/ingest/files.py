"""Reading each of the user's files, and deciding what it holds."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from site_builder.config import Reading
from site_builder.errors import InputError, Problems, printable, quoted, suggest
from site_builder.ingest import fields as f
from site_builder.ingest.formats import MAX_LEDGER_ROWS, MAX_QUOTES, read_file, read_frame
from site_builder.ingest.layout import RESULT_COLUMNS, Layout, known_names, mapped_column, understand
from site_builder.ingest.ledger import read_ledger_rows
from site_builder.ingest.quotes import read_long_quotes, read_wide_quotes
from site_builder.ingest.sheet import Sheet, drop_non_data

log = logging.getLogger(__name__)

Source = Path | pd.DataFrame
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


def read_files(sources: Sources, options: Reading, sealed: bool, needs_forecasts: bool) -> list[File]:
    known, problems = known_names(options), Problems()
    given = [
        (source, role)
        for role, group in ((FORECASTS, sources.ledger), (RESULTS, sources.results), (ODDS, sources.odds))
        for source in group
    ]
    layouts: list[tuple[Layout, str]] = []
    for source, role in given:
        with problems:
            limit = MAX_QUOTES if role == ODDS else MAX_LEDGER_ROWS
            sheets = (
                read_file(source, known, limit)
                if isinstance(source, Path)
                else [read_frame(source, f"the {role} DataFrame", limit)]
            )
            layouts += [(understand(_data_rows(sheet), options, sealed), role) for sheet in sheets]
    problems.raise_any()
    _check_map(options, [layout.sheet for layout, _ in layouts])
    files = []
    for layout, role in layouts:
        with problems:
            files.append(_read(layout, role, sealed))
            if not sealed:
                log.info(layout.describe())
    problems.raise_any()
    if not sealed:
        _check_enough(files, [layout for layout, _ in layouts], needs_forecasts)
    return files


def _data_rows(sheet: Sheet) -> Sheet:
    sheet, notes = drop_non_data(sheet)
    if notes:
        log.info(f"{sheet.name}: {notes:,} rows are notes, totals or repeated headers, and are not read")
    return sheet


def _check_map(options: Reading, sheets: list[Sheet]) -> None:
    found = {
        (name, label)
        for name, label in options.map
        if not label or any(mapped_column(sheet, label) for sheet in sheets)
    }
    for name, label in options.map:
        if name not in {mapped for mapped, _ in found}:
            header = dict.fromkeys(column.strip() for sheet in sheets for column in sheet.header)
            raise InputError(
                f"--map {name}={printable(label)}: no file has a column {quoted(label)}. {suggest(label, header)}"
            )


def _read(layout: Layout, role: str, sealed: bool) -> File:
    name, fields = layout.sheet.name, layout.columns.keys()
    if layout.is_long_odds:
        file = File(name, ODDS, *read_long_quotes(layout))
    else:
        rows = read_ledger_rows(layout)
        quotes = read_wide_quotes(layout, rows)
        has_forecasts = sealed or f.has_forecast(rows).any()
        holds = role if role != FORECASTS or has_forecasts else RESULTS
        file = File(name, holds, rows, quotes[:0] if role == RESULTS else quotes)
    if sealed or role == FORECASTS:
        return file
    if not ("match_id" in fields or fields >= {"kickoff", "home", "away"}):
        raise _no_keys(layout)
    if role == ODDS and len(layout.sheet) and file.quotes.empty:
        wanted = (
            "market, side, and line or price; or home_price, draw_price, away_price, spread_line, total_line"
        )
        raise layout.missing(
            "odds",
            wanted,
            tuple(field for field in ("market", "side", "line", "price") if field not in fields),
        )
    return file


def _no_keys(layout: Layout) -> InputError:
    lacking = tuple(field for field in ("kickoff", "home", "away") if field not in layout.columns)
    return layout.missing("naming a match", "match_id; or kickoff, home and away", lacking)


def _check_enough(files: list[File], layouts: list[Layout], needs_forecasts: bool) -> None:
    """Stop, or warn, where the files lack something that an unrecognised column may hold."""
    first = layouts[0]
    has_results = any(
        layout.columns.keys() & set(RESULT_COLUMNS) or layout.preset.outcome_from for layout in layouts
    )
    no_results = () if has_results else ("home_score", "away_score")
    if not any(len(file.rows) for file in files if file.holds != ODDS):
        raise InputError(
            f"{first.sheet.name}: it holds no forecasts or results, only a header or odds. Add a row for each match."
        )
    if not needs_forecasts:
        if not first.columns.keys() >= {"kickoff", "home", "away"}:
            raise _no_keys(first)
        if not has_results:
            raise first.missing("a score", "home_score and away_score", no_results)
        return
    if not any(file.holds == FORECASTS for file in files):
        if has_results and any(len(file.quotes) for file in files):
            log.info('No forecasts were recognised, so the odds are scored, as the model "market".')
            return
        error = first.missing(
            "a forecast",
            "pred_margin (home minus away) or p_home, and margin_sigma if you have it; and for the result "
            "home_score and away_score, or actual_margin, or outcome",
            (*first.likely(("pred_margin", "margin_sigma", "p_home", "p_draw", "p_away")), *no_results),
        )
        if has_results:
            raise InputError(
                f"{first.sheet.name} holds no forecasts, only results. `site-builder replay` makes baseline forecasts from them.",
                *([str(error)] if first.ignored() and not first.preset.name else []),
            )
        raise error
    if not has_results and first.ignored():
        log.warning(
            str(
                first.missing(
                    "a result", "home_score and away_score, or actual_margin, or outcome", no_results
                )
            )
        )
    for file, layout in zip(files, layouts, strict=True):
        if (
            file.holds == RESULTS
            and file.quotes.empty
            and not layout.columns.keys() & {*RESULT_COLUMNS, "kickoff"}
            and len(file.rows)
        ):
            raise layout.missing(
                "a forecast or a result",
                "pred_margin or p_home; or home_score and away_score",
                ("pred_margin",),
            )
