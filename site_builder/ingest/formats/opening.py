"""From a path or a DataFrame to sheets, refusing what is past the limits before loading it."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from site_builder.errors import InputError
from site_builder.ingest.formats.delimited import read_delimited
from site_builder.ingest.formats.json_records import read_json, read_uniform_lines, table_sheet
from site_builder.ingest.formats.sheet import Sheet
from site_builder.project.text import decode

MAX_BYTES = 2 * 2**30
MAX_LEDGER_ROWS = 5_000_000
MAX_QUOTES = 20_000_000
CHUNK_BYTES = 2**20
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, pa.ArrowException, RecursionError, UnicodeError)


def read_file(path: Path, known: Collection[str], max_rows: int) -> list[Sheet]:
    """`known` holds plain column names, by which a header is told from a title."""
    name = str(path)
    if not path.is_file():
        raise InputError(f"{name}: there is no such file. Check the name, and the folder you are in.")
    _check_size(path.stat().st_size, name)
    try:
        with path.open("rb") as file:
            if file.peek(2).startswith(b"\x1f\x8b"):
                # Gzip's last four bytes give its unpacked size, modulo 4 GiB.
                file.seek(-4, io.SEEK_END)
                _check_size(int.from_bytes(file.read(), "little"), name, "is cut short, or unpacks")
                file.seek(0)
                sheets = _read_stream(gzip.GzipFile(fileobj=file), path, known, max_rows)
            else:
                sheets = _read_stream(file, path, known, max_rows)
    except DAMAGE as error:
        raise InputError(f"{name}: the file cannot be read ({error}). Export it again.") from None
    check_rows(sum(map(len, sheets)), max_rows, name)
    return sheets


def read_frame(frame: pd.DataFrame, name: str, max_rows: int) -> Sheet:
    check_rows(len(frame), max_rows, name)
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    columns = [
        pa.array(column if _is_plain(column.dtype) else column.astype("str")) for _, column in frame.items()
    ]
    return table_sheet(pa.table(columns, names=[str(label) for label in frame.columns]), name, "row")


def _is_plain(kind: Any) -> bool:
    """Numbers, flags and times, which Arrow takes as they are."""
    return kind.kind in "biufM" and not isinstance(kind, pd.SparseDtype)


def check_rows(rows: int, max_rows: int, name: str) -> None:
    if rows > max_rows:
        raise InputError(f"{name}: it is past the limit of {max_rows:,} rows. Split it into separate sites.")


def _check_size(size: int, name: str, verb: str = "is") -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name}: the file {verb} past the limit of 2 GiB. Export fewer rows or columns.")


def _read_stream(stream: io.BufferedIOBase, path: Path, known: Collection[str], max_rows: int) -> list[Sheet]:
    name = str(path)
    start = stream.read(64)
    stream.seek(0)
    if start.startswith(b"PAR1"):
        from pyarrow.parquet import ParquetFile

        parquet = ParquetFile(stream)
        check_rows(parquet.metadata.num_rows, max_rows, name)
        return [table_sheet(parquet.read(), name, "row")]
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from site_builder.ingest.formats.workbook import read_workbook

        if start.startswith(b"PK"):
            _check_size(sum(part.file_size for part in zipfile.ZipFile(stream).infolist()), name, "unpacks")
            stream.seek(0)
        return read_workbook(stream.read(), name, known)
    # An indented JSON document has many lines a row.
    indented = start.lstrip().startswith((b"[", b"{\n", b"{\r"))
    lines = _count_lines(stream, name, MAX_BYTES if indented else max_rows)
    if start.startswith(b"{") and (sheet := read_uniform_lines(stream, name, lines)):
        return [sheet]
    stream.seek(0)
    text = decode(stream.read(), name)
    if JSON_SUFFIXES & {suffix.lower() for suffix in path.suffixes} or JSON_START.match(text):
        return [read_json(text, name)]
    data = text.encode()
    del text
    return [read_delimited(data, name, known)]


def _count_lines(stream: io.BufferedIOBase, name: str, max_rows: int) -> int:
    lines, size, last = 0, 0, b"\n"
    while chunk := stream.read(CHUNK_BYTES):
        lines += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
        size, last = size + len(chunk), chunk[-1:]
        _check_size(size, name, "unpacks")
        check_rows(lines - 1, max_rows, name)
    stream.seek(0)
    return lines + (last != b"\n")
