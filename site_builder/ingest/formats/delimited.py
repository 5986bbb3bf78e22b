"""CSV and its relatives."""

import csv
import io
from collections.abc import Collection, Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from site_builder.errors import InputError
from site_builder.ingest.formats.limits import MOST_EMPTY, check_columns, is_filled_enough
from site_builder.ingest.formats.sheet import HEADER_SEARCH_ROWS, Fault, Sheet, header_likeness
from site_builder.schema.spelling import plain

DELIMITERS = ",;\t|"
HEAD_BYTES = 2**17
BATCH_ROWS = 50_000


def read_delimited(data: bytes, name: str, known: Collection[str]) -> Sheet:
    """`data` is UTF-8. Any lines above the header are a title."""
    head = data[:HEAD_BYTES].splitlines(keepends=True)[:HEADER_SEARCH_ROWS]
    if not head or len(head[0]) == HEAD_BYTES:
        raise InputError(f"{name}: line 1 is empty, or too long for a header. Write one line a row.")
    index, delimiter, header = _best_header(head[:1], known)
    if not _is_plain_header(header, known):
        index, delimiter, header = _best_header(head, known)
    check_columns(len(header), name)
    if len(header) > MOST_EMPTY and not is_filled_enough(len(header) * data.count(b"\n"), len(data)):
        raise InputError(
            f"{name}: most lines are far shorter than the header. Delete the unused columns or lines."
        )
    start = sum(map(len, head[: index + 1]))
    columns = _read_regular(data, start, delimiter, len(header))
    if columns is not None:
        return Sheet(name, header, columns, np.arange(len(columns[0])) + index + 2)
    records = _records(data[sum(map(len, head[:index])) :], name, delimiter, index)
    return _read_irregular(records, name)


def _best_header(lines: list[bytes], known: Collection[str]) -> tuple[int, str, list[str]]:
    candidates = [
        (index, delimiter, _split(line, delimiter))
        for index, line in enumerate(lines)
        for delimiter in [one for one in DELIMITERS if one.encode() in line] or ","
    ]
    return max(candidates, key=lambda found: header_likeness(found[2], known))


def _is_plain_header(cells: list[str], known: Collection[str]) -> bool:
    """Names from end to end, several of which we know. No later line need be tried."""
    return all(cell[:1].isalpha() for cell in cells[1:]) and sum(plain(cell) in known for cell in cells) > 2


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
            pyarrow.csv.ReadOptions(column_names=names, use_threads=len(data) > HEAD_BYTES),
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
    too_long: dict[int, list[int]] = {}
    chunks: list[list[pa.Array]] = [[] for _ in header]
    while batch := list(islice(records, BATCH_ROWS)):
        for line, cells in batch:
            if cells and cells[0].startswith("# ") and len(cells) != width:
                del cells[1:]
            if "".join(cells[width:]).strip():
                too_long.setdefault(len(cells), []).append(len(lines))
                cells.clear()
            cells += [""] * (width - len(cells))
            lines.append(line)
        for column, values in zip(chunks, zip(*(cells for _, cells in batch), strict=False), strict=False):
            column.append(pa.array(values, pa.large_string()))
    columns = [pa.chunked_array(column, pa.large_string()) for column in chunks]
    problem = (
        "there are {} cells under {} column names. "
        "Name every column in the header, and put quotes around any value that holds the separator."
    )
    faults = [Fault(np.array(rows), None, problem.format(cells, width)) for cells, rows in too_long.items()]
    return Sheet(name, header, columns, np.array(lines, dtype=np.intp), faults=faults)
