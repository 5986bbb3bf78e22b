"""All that the user gave for one purpose, as one sheet for each header."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from site_builder.errors import Problems
from site_builder.ingest.formats.folders import expand
from site_builder.ingest.formats.non_data_rows import drop_notes
from site_builder.ingest.formats.opening import check_rows, read_file, read_frame
from site_builder.ingest.formats.sheet import Fault, Origin, Sheet
from site_builder.ingest.values.days import days_in_names
from site_builder.project.settings import Reading
from site_builder.schema.spelling import plain

Source: TypeAlias = Path | pd.DataFrame


def read_sheets(
    sources: Sequence[Source], options: Reading, known: Collection[str], max_rows: int, role: str
) -> list[Sheet]:
    """Files, folders, globs and DataFrames, less their notes and totals.

    `known` holds plain column names, by which a header is told from a title. `role` names a DataFrame.
    """
    paths = expand(source for source in sources if isinstance(source, Path))
    days = days_in_names(paths, options.date_order)
    order = np.arange(len(paths)) if np.isnat(days).any() else np.argsort(days, kind="stable")
    parts: list[tuple[Sheet, Origin]] = []
    problems, rows = Problems(), 0
    for at in order:
        with problems:
            sheets = read_file(paths[at], known, max_rows)
            parts += [(sheet, Origin(sheet.name, sheet.unit, days[at])) for sheet in sheets]
            rows += sum(map(len, sheets))
        check_rows(rows, max_rows, f"The {role}")
    problems.raise_any()
    frames = [source for source in sources if not isinstance(source, Path)]
    for number, frame in enumerate(frames, 1):
        sheet = read_frame(frame, f"the {role} DataFrame" + f" {number}" * (len(frames) > 1), max_rows)
        parts.append((sheet, Origin(sheet.name, sheet.unit)))

    origins = tuple(origin for _, origin in parts)
    alike: dict[frozenset[tuple[str, int]], list[Sheet]] = {}
    for number, (sheet, _) in enumerate(parts):
        placed = replace(sheet, origins=origins, origin_codes=np.full(len(sheet), number, np.int32))
        alike.setdefault(frozenset(_labels(sheet)), []).append(drop_notes(placed))
    return [_stack(sheets) for sheets in alike.values()]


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
    positions = [_labels(sheet) for sheet in sheets]
    columns = [
        _join([(sheet, at[label]) for sheet, at in zip(sheets, positions, strict=True)])
        for label in positions[0]
    ]
    starts = np.cumsum([0, *map(len, sheets)])
    return replace(
        first,
        name=f"{first.name} and {len(others):,} more",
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
