"""Reading each recognised column as its field's type."""

import logging
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.errors import Problems, quoted
from site_builder.ingest.columns.groups import read_group
from site_builder.ingest.columns.layout import Layout, some_of
from site_builder.ingest.columns.looks import looks_of, parse_flags, says_something
from site_builder.ingest.columns.sides import parse_side
from site_builder.ingest.formats.sheet import as_mask
from site_builder.ingest.values.numbers import NOT_PLAYED_WORDS, parse_numbers, read_numbers, read_volumes
from site_builder.ingest.values.times import read_times
from site_builder.ingest.values.words import parse_words, read_ids, read_seasons, read_text, read_words
from site_builder.schema import fields as f
from site_builder.stats import Bools, Floats

log = logging.getLogger(__name__)

THREADS = 2


def read_fields(layout: Layout, fields: Iterable[str]) -> dict[str, Any]:
    """Those of `fields` that the file has. A cell that cannot be read is empty, and noted in the sheet."""
    columns: dict[str, Any] = {}
    # Arrow converts without the GIL.
    with ThreadPoolExecutor(THREADS) as pool:
        reads = [
            pool.submit(_read, layout, field, layout.columns[field]) for field in fields if layout.has(field)
        ]
    problems = Problems()
    for read in reads:
        with problems:
            columns |= read.result()
    problems.raise_any()
    return columns


def _read(layout: Layout, field: str, column: int) -> dict[str, Any]:
    sheet = layout.sheet
    if field in f.TIME_FIELDS:
        clock = layout.columns.get("kickoff_time") if field == "kickoff" else None
        order = layout.preset.date_order or layout.options.date_order
        times, is_date = read_times(sheet, column, clock, layout.zone_of(clock, column), order)
        return {field: times, f"{field}_is_date": is_date}
    if field == "season":
        return {field: read_seasons(sheet, column)}
    if field == "match_id":
        return {field: read_ids(sheet, column)}
    if field.startswith(f.GROUP_PREFIX):
        return {field: read_group(sheet, column)}
    if field in f.TEXT_FIELDS:
        return {field: read_text(sheet, column, layout.preset.stages if field == "stage" else {})}
    if field in ("outcome", "pick"):
        return {field: _read_side(layout, field, column)}
    if field in ("pick_won", "away_won"):
        flags = parse_flags(sheet, column)
        sheet.mark_unreadable(
            np.isnan(flags) & says_something(sheet, column), column, "is neither yes nor no."
        )
        return {field: flags}
    if field == "market":
        return {field: np.nan_to_num(parse_words(sheet, column, field)[0], nan=f.OTHER_MARKET)}
    if field in f.WORDS:
        return {field: read_words(sheet, column, field)}
    if field == "volume":
        return {field: read_volumes(sheet, column)}
    return {field: read_numbers(sheet, column, NOT_PLAYED_WORDS if field in f.RESULT_COLUMNS else ())}


def _read_side(layout: Layout, field: str, column: int) -> Floats:
    sheet = layout.sheet
    if "sign" in looks_of(sheet, column):
        return f.DRAW - parse_numbers(sheet, column)[0]
    sides, unknown = parse_side(sheet, column, layout.sides)
    # An unknown word may be the draw's, unless that has another.
    may_be_draws = field != "pick" and layout.mentions("draw") and not (sides == f.DRAW).any()
    if unknown.any() and layout.has("home") and not may_be_draws:
        unknown &= ~_are_remarks(layout, column, unknown)
    problem = "is not an outcome. Use home, draw or away, or the name of one of the teams."
    # Beside the scores, a word such as "undecided" costs nothing.
    if not (field == "outcome" and layout.has("home_score") and layout.is_guessed(field)):
        sheet.mark_unreadable(unknown, column, problem)
    return sides


def _are_remarks(layout: Layout, column: int, unknown: Bools) -> Bools:
    """Among winners' names, a word found in unrelated games is no team, but "rained off" or "pass"."""
    rows = layout.cells("home", "away").assign(cell=layout.sheet.text(column).to_pandas())[unknown]
    remarks = [
        cell
        for cell, games in rows.groupby("cell")
        if not (
            re.search(r"\d", str(cell)) or set.intersection(*map(set, games[["home", "away"]].to_numpy()))
        )
    ]
    if not remarks or not layout.names_sides(column):
        return np.zeros(len(unknown), bool)
    words = some_of(list(map(quoted, remarks)), 3)
    log.info(
        f"{layout.sheet.name}: in column {quoted(layout.name_of(column))}, {words} is read as naming no side"
    )
    return as_mask(pc.is_in(layout.sheet.text(column), pa.array(remarks)))
