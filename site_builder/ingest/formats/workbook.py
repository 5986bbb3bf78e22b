"""Spreadsheets."""

import io
import logging
from collections.abc import Collection, Sequence
from datetime import date, datetime
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from site_builder.errors import InputError
from site_builder.ingest.formats.grids import check_grids
from site_builder.ingest.formats.limits import check_columns
from site_builder.ingest.formats.sheet import HEADER_SEARCH_ROWS, Sheet, header_likeness
from site_builder.schema.spelling import plain

log = logging.getLogger(__name__)


def read_workbook(raw: bytes, name: str, known: Collection[str]) -> list[Sheet]:
    """The visible tab whose header is most like a ledger's, and any others with the same columns."""
    is_excel = b"opendocument" not in raw[:200]
    if raw.startswith(b"PK"):
        check_grids(raw, name)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        tabs = {
            tab.name: _cells(book.get_sheet_by_name(tab.name, load_merged_cells=is_excel), is_excel)
            for tab in book.sheets_metadata
            if tab.visible == SheetVisibleEnum.Visible
        }
    except CalamineError as error:
        raise InputError(
            f"{name}: the workbook cannot be read ({error}). Save it again as .xlsx or CSV."
        ) from None
    sheets = [_sheet(rows, f"{name} (tab {tab})", known) for tab, rows in tabs.items() if rows]
    if not sheets:
        raise InputError(f"{name}: the workbook is empty. It needs a header row, then one row a forecast.")
    best = max(sheets, key=lambda sheet: header_likeness(sheet.header, known))
    chosen = [sheet for sheet in sheets if set(map(plain, sheet.header)) == set(map(plain, best.header))]
    if len(chosen) < len(sheets):
        passed_over = ", ".join(sheet.name for sheet in sheets if not any(sheet is one for one in chosen))
        log.info(f"Not read, since the columns differ from those of {best.name}: {passed_over}")
    return chosen


def _cells(tab: CalamineSheet, has_merges: bool) -> list[list[Any]]:
    """A cell that is merged downward, such as one date for a day's games, belongs to each of its rows."""
    rows: list[list[Any]] = tab.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, column), (bottom, right) in tab.merged_cell_ranges if has_merges else ():
        if column == right:
            for row in rows[top + 1 : bottom + 1]:
                row[column : column + 1] = rows[top][column : column + 1]
    return rows


def _sheet(rows: list[list[Any]], name: str, known: Collection[str]) -> Sheet:
    head = [[str(cell) for cell in row] for row in rows[:HEADER_SEARCH_ROWS]]
    index = max(range(len(head)), key=lambda row: header_likeness(head[row], known))
    check_columns(len(head[index]), name)
    body = rows[index + 1 :]
    columns = [_column(cells) for cells in zip(*body, strict=True)] or [_column([])] * len(head[index])
    header = [cell.removesuffix(".0") for cell in head[index]]
    return Sheet(name, header, columns, np.arange(len(body)) + index + 2, "row")


def _column(cells: Sequence[Any]) -> pa.ChunkedArray:
    kinds = set(map(type, cells))
    if kinds == {float}:
        return pa.chunked_array([pa.array(cells, pa.float64())])
    if CellError in kinds:
        cells = [cell.value if isinstance(cell, CellError) else cell for cell in cells]
    if {date, datetime} <= kinds:
        # A time of exactly midnight comes back as a date.
        cells = [f"{cell} 00:00:00" if type(cell) is date else cell for cell in cells]
    text = [str(cell).removesuffix(".0") if type(cell) is float else str(cell) for cell in cells]
    return pa.chunked_array([pa.array(text, pa.large_string())])
