"""Reading each recognised column as its field's type."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from site_builder.errors import Problems
from site_builder.ingest.columns.groups import read_group
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.values.numbers import NOT_PLAYED_WORDS, read_numbers, read_volumes
from site_builder.ingest.values.times import read_times
from site_builder.ingest.values.words import (
    parse_words,
    read_ids,
    read_outcomes,
    read_seasons,
    read_text,
    read_words,
)
from site_builder.schema.fields import (
    GROUP_PREFIX,
    OTHER_MARKET,
    RESULT_COLUMNS,
    TEXT_FIELDS,
    TIME_FIELDS,
    WORDS,
)

THREADS = 2


def read_fields(layout: Layout, fields: Iterable[str], problems: Problems) -> dict[str, Any]:
    """Those of `fields` that the file has. A column with a problem is left out, and the problem kept."""
    columns: dict[str, Any] = {}
    # Arrow converts without the GIL.
    with ThreadPoolExecutor(THREADS) as pool:
        reads = [
            pool.submit(_read, layout, field, layout.columns[field]) for field in fields if layout.has(field)
        ]
    for read in reads:
        with problems:
            columns |= read.result()
    return columns


def _read(layout: Layout, field: str, column: int) -> dict[str, Any]:
    sheet = layout.sheet
    if field in TIME_FIELDS:
        clock = layout.columns.get("kickoff_time") if field == "kickoff" else None
        order = layout.preset.date_order or layout.options.date_order
        times, is_date = read_times(sheet, column, clock, layout.zone_of(clock, column), order)
        return {field: times, f"{field}_is_date": is_date}
    if field == "season":
        return {field: read_seasons(sheet, column)}
    if field == "match_id":
        return {field: read_ids(sheet, column)}
    if field.startswith(GROUP_PREFIX):
        return {field: read_group(sheet, column)}
    if field in TEXT_FIELDS:
        return {field: read_text(sheet, column, layout.preset.stages if field == "stage" else {})}
    if field in ("outcome", "pick"):
        has_teams = {"home", "away"} <= layout.columns.keys()
        teams = {side: layout.columns[side] for side in ("home", "away") if has_teams}
        return {field: read_outcomes(sheet, column, teams)}
    if field == "market":
        return {field: np.nan_to_num(parse_words(sheet, column, field)[0], nan=OTHER_MARKET)}
    if field in WORDS:
        return {field: read_words(sheet, column, field)}
    if field == "volume":
        return {field: read_volumes(sheet, column)}
    return {field: read_numbers(sheet, column, NOT_PLAYED_WORDS if field in RESULT_COLUMNS else ())}
