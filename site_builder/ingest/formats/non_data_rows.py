"""The rows of a sheet that are not data: empty rows, notes, units, totals and repeated headers."""

import logging
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.formats.sheet import Sheet, as_mask
from site_builder.stats import Bools

log = logging.getLogger(__name__)

NOTE = r"^#|^```|\pL.* .*\pL"
TOTAL = re.compile(r"(grand |season |overall )?(totals?|sum|average|avg|mean|overall):?", re.IGNORECASE)
UNIT = re.compile(r"[(\[]\D*[)\]]|[-=:%$€£]+")
FOOTER_ROWS = 3


def drop_notes(sheet: Sheet) -> Sheet:
    columns = [column for column in range(len(sheet.columns)) if sheet.is_flat(column)]
    if not columns or not len(sheet):
        return sheet
    first = sheet.text(columns[0])
    is_empty = as_mask(first.is_null())
    is_lone = _where_all(sheet, columns[1:], np.ones(len(sheet), bool), None)
    if is_lone.any():
        is_lone &= is_empty | as_mask(pc.match_substring_regex(first, NOTE))
    is_note = is_lone & ~is_empty
    if len(columns) > 1:
        is_note |= _repeats_header(sheet, columns)
        is_note[_units_and_totals(sheet, columns, first)] = True
    if is_note.any():
        log.info(
            f"{is_note.sum():,} rows are notes, totals or repeated headers, and are not read "
            f"(the first is {sheet.where(int(is_note.argmax()))})"
        )
    dropped = (is_lone | is_note) & ~sheet.unreadable()
    return sheet.keep(~dropped) if dropped.any() else sheet


def _where_all(sheet: Sheet, columns: list[int], rows: Bools, value: str | None) -> Bools:
    """Those of `rows` that have `value` in every one of the columns."""
    for column in columns:
        if not rows.any():
            break
        cells = sheet.text(column)
        rows = rows & as_mask(cells.is_null() if value is None else pc.equal(cells, value))
    return rows


def _repeats_header(sheet: Sheet, columns: list[int]) -> Bools:
    labels = [sheet.header[column].strip() for column in columns]
    rows = np.full(len(sheet), any(labels[:2]))
    for column, label in zip(columns[:2], labels, strict=False):
        rows = _where_all(sheet, [column], rows, label or None)
    for column in columns[2:] if rows.any() else ():
        others = pa.array(set(labels) - {sheet.header[column].strip()}, pa.large_string())
        is_moved = rows & as_mask(pc.is_in(sheet.text(column), others))
        sheet.reject(
            is_moved, column, "begins a header in another order. Give the rows below it their own file."
        )
    return rows


def _units_and_totals(sheet: Sheet, columns: list[int], first: pa.ChunkedArray) -> list[int]:
    def filled(row: int) -> list[str]:
        cells = (sheet.columns[column][row].as_py() for column in columns)
        return [text for cell in cells if cell is not None and (text := str(cell).strip())]

    files = sheet.codes
    tops = np.flatnonzero(np.diff(files, prepend=-1))
    tops = tops[~as_mask(pc.match_substring_regex(first.take(tops), r"^[\pL\d]"))]
    found = [row for row in tops.tolist() if filled(row) and all(map(UNIT.fullmatch, filled(row)))]
    labelled = np.flatnonzero(as_mask(first.is_valid()))
    ends = np.flatnonzero(np.diff(files[labelled], append=-1))
    footers = np.unique(labelled[np.maximum(ends[:, None] - np.arange(FOOTER_ROWS), 0)])
    for row, label in zip(footers.tolist(), first.take(footers).to_pylist(), strict=True):
        # A team or a model can be named Average, but then it has an opponent or more than one row.
        if TOTAL.fullmatch(label) and not any(re.search(r"[^\W\d_]{2}", cell) for cell in filled(row)[1:]):
            start, end = np.searchsorted(files, [files[row], files[row] + 1])
            found += [row] * (pc.sum(pc.equal(first[start:end], label)).as_py() == 1)
    return found
