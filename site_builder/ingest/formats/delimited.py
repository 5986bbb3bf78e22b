"""CSV and its relatives."""

import csv
import io
from collections.abc import Collection, Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from site_builder.errors import InputError, quoted
from site_builder.ingest.formats.sheet import HEADER_SEARCH_ROWS, Sheet, header_likeness

DELIMITERS = ",;\t|"
HEAD_BYTES = 2**17
BATCH_ROWS = 50_000


def read_delimited(data: bytes, name: str, known: Collection[str]) -> Sheet:
    """`data` is UTF-8. Any lines above the header are a title."""
    head = data[:HEAD_BYTES].splitlines(keepends=True)[:HEADER_SEARCH_ROWS]
    candidates = [
        (index, delimiter, _split(line, delimiter))
        for index, line in enumerate(head)
        for delimiter in DELIMITERS
    ]
    if not candidates:
        raise InputError(f"{name}: the file is empty. It needs a header line, then one line a forecast.")
    index, delimiter, header = max(candidates, key=lambda found: header_likeness(found[2], known))
    start = sum(map(len, head[: index + 1]))
    columns = _read_regular(data, start, delimiter, len(header))
    if columns is not None:
        return Sheet(name, header, columns, np.arange(len(columns[0])) + index + 2)
    records = _records(data[sum(map(len, head[:index])) :], name, delimiter, index)
    return _read_irregular(records, name)


def _split(line: bytes, delimiter: str) -> list[str]:
    text = line.decode(errors="ignore").rstrip("\r\n")
    return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])


def _read_regular(data: bytes, start: int, delimiter: str, width: int) -> list[pa.ChunkedArray] | None:
    """The fast way, for a file in which every line is one row of the header's width."""
    if f'{delimiter} "'.encode() in data[:HEAD_BYTES] or not width:
        return None
    names = [str(position) for position in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data).slice(start)),
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()),
                strings_can_be_null=True,
                null_values=[""],
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    # Only a quote mark can carry a row over a line end.
    quoted_rows = data.find(b'"', start) >= 0
    if quoted_rows and table.num_rows != data.count(b"\n", start) + (not data.endswith(b"\n")):
        return None
    return list(table.columns)


def _records(data: bytes, name: str, delimiter: str, skipped: int) -> Iterator[tuple[int, list[str]]]:
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    trimmed = (line.rstrip(" \r\n") + "\n" for line in text)
    reader = csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line}: a quote mark is not closed where its cell ends ({error}). "
            "Close it, and double any quote mark inside the cell."
        ) from None


def _read_irregular(records: Iterator[tuple[int, list[str]]], name: str) -> Sheet:
    """For rows of uneven length, and cells that span lines."""
    _, header = next(records)
    width = len(header)
    lines: list[int] = []
    chunks: list[list[pa.Array]] = [[] for _ in header]
    while batch := list(islice(records, BATCH_ROWS)):
        for line, cells in batch:
            if cells and cells[0].startswith("# ") and len(cells) != width:
                del cells[1:]
            if surplus := "".join(cells[width:]).strip():
                raise InputError(
                    f"{name}, line {line}: there are {len(cells)} cells under {width} column names, ending "
                    f"in {quoted(surplus)}. Put quotes around any value that holds the separator."
                )
            cells += [""] * (width - len(cells))
            lines.append(line)
        for column, values in zip(chunks, zip(*(cells for _, cells in batch), strict=False), strict=False):
            column.append(pa.array(values, pa.large_string()))
    columns = [pa.chunked_array(column, pa.large_string()) for column in chunks]
    return Sheet(name, header, columns, np.array(lines, dtype=np.intp))
