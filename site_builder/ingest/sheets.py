"""All that the user gave for one purpose, as one sheet for each header."""

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from site_builder.errors import InputError, Problems
from site_builder.ingest.formats.folders import expand
from site_builder.ingest.formats.limits import check_rows
from site_builder.ingest.formats.non_data_rows import drop_notes
from site_builder.ingest.formats.opening import read_file, read_frame, report_assumed_encoding
from site_builder.ingest.formats.sheet import Fault, Origin, Sheet
from site_builder.ingest.values.days import days_in_names
from site_builder.project.settings import Reading
from site_builder.schema.spelling import plain

log = logging.getLogger(__name__)

Source: TypeAlias = Path | pd.DataFrame


def read_sheets(
    sources: Sequence[Source], options: Reading, known: Collection[str], max_rows: int, role: str
) -> list[Sheet]:
    """Files, folders, globs and DataFrames, less their notes and totals.

    `known` holds plain column names, by which a header is told from a title. `role` names a DataFrame.
    """
    parts = _read_files([source for source in sources if isinstance(source, Path)], options, known, max_rows)
    frames = [source for source in sources if not isinstance(source, Path)]
    for number, frame in enumerate(frames, 1):
        sheet = read_frame(frame, f"the {role} DataFrame" + f" {number}" * (len(frames) > 1), max_rows)
        parts.append((sheet, Origin(sheet.name, sheet.unit)))

    origins = tuple(origin for _, origin in parts)
    same: dict[tuple[str, ...], list[Sheet]] = {}
    for number, (sheet, _) in enumerate(parts):
        placed = replace(sheet, origins=origins, origin_codes=np.full(len(sheet), number, np.int32))
        same.setdefault(tuple(sheet.header), []).append(placed)
    # Notes are told by their place in the row, so they go before columns are put in one order.
    alike: dict[frozenset[tuple[str, int]], list[Sheet]] = {}
    files: Counter[frozenset[tuple[str, int]]] = Counter()
    for sheets in same.values():
        labels = frozenset(_labels(sheets[0]))
        alike.setdefault(labels, []).append(drop_notes(_stack(sheets)))
        files[labels] += len(sheets)
    return [_named(_in_order(_stack(sheets)), files[labels]) for labels, sheets in alike.items()]


def _read_files(
    sources: list[Path], options: Reading, known: Collection[str], max_rows: int
) -> list[tuple[Sheet, Origin]]:
    """Earliest first: by the dates in their names if all have one, and else as they were given."""
    paths = expand(sources)
    days = days_in_names(paths, options.date_order)
    order = np.arange(len(paths)) if np.isnat(days).any() else np.argsort(days, kind="stable")
    read, problems, rows = {}, Problems(), 0
    for at in order.tolist():
        with problems:
            read[at] = read_file(paths[at], known, max_rows, options.encoding)
            rows += sum(map(len, read[at]))
        check_rows(rows, max_rows, str(sources[0]))
    problems.raise_any()
    report_assumed_encoding(sheet for sheets in read.values() for sheet in sheets)
    if paths and not any(read.values()):
        raise InputError(f"{paths[0]}: the file is empty. It needs a header line, then one line a forecast.")
    # A day with no games leaves an empty file, and a folder may hold a model's settings or statistics.
    tables = {at for at in read if any(plain(label) in known for sheet in read[at] for label in sheet.header)}
    if tables and (others := [at for at in read if at not in tables and paths[at] not in sources]):
        log.info(f"Skipped {len(others):,} files with no column that we know, such as {paths[others[0]]}")
        for at in others:
            del read[at]
    return [(sheet, Origin(sheet.name, sheet.unit, days[at])) for at in read for sheet in read[at]]


def _named(sheet: Sheet, files: int) -> Sheet:
    return replace(sheet, name=f"{sheet.name} and {files - 1:,} more") if files > 1 else sheet


def _in_order(sheet: Sheet) -> Sheet:
    """With the rows of an earlier file first."""
    is_sorted = (np.diff(sheet.codes) >= 0).all()
    return sheet if is_sorted else sheet.take(np.argsort(sheet.codes, kind="stable"))


def _labels(sheet: Sheet) -> dict[tuple[str, int], int]:
    """The position of each column by its plain name, numbered where a name comes twice."""
    seen: Counter[str] = Counter()
    labels = {}
    for column, name in enumerate(plain(label) or label.strip() for label in sheet.header):
        labels[name, seen[name]] = column
        seen[name] += 1
    return labels


def _stack(sheets: list[Sheet]) -> Sheet:
    first, *others = sheets
    if not others:
        return first
    labels = _labels(first)
    positions = [labels if sheet.header == first.header else _labels(sheet) for sheet in sheets]
    columns = [
        _join([(sheet, at[label]) for sheet, at in zip(sheets, positions, strict=True)]) for label in labels
    ]
    starts = np.cumsum([0, *map(len, sheets)])
    return replace(
        first,
        columns=columns,
        lines=np.concatenate([sheet.lines for sheet in sheets]),
        origin_codes=np.concatenate([sheet.codes for sheet in sheets]),
        faults=[
            Fault(fault.rows + start, None, fault.problem)
            for sheet, start in zip(sheets, starts, strict=False)
            for fault in sheet.faults
        ],
    )


def _join(parts: list[tuple[Sheet, int]]) -> pa.ChunkedArray:
    columns = [sheet.columns[at] for sheet, at in parts]
    if len({column.type for column in columns}) > 1:
        columns = [
            sheet.text(at)
            if sheet.is_flat(at)
            else pa.chunked_array([pa.nulls(len(sheet), pa.large_string())])
            for sheet, at in parts
        ]
    chunks = [chunk for column in columns for chunk in column.chunks]
    return pa.chunked_array([pa.chunked_array(chunks, columns[0].type).combine_chunks()])
