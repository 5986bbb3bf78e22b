"""From a path or a DataFrame to sheets, by the format that the content shows."""

import gzip
import io
import logging
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from site_builder.errors import InputError, printable, quoted
from site_builder.ingest.formats.delimited import read_delimited
from site_builder.ingest.formats.json_text import read_json
from site_builder.ingest.formats.limits import (
    CHUNK_BYTES,
    LineCounter,
    RecordCounter,
    check_columns,
    check_rows,
    check_size,
)
from site_builder.ingest.formats.sheet import Sheet, table_sheet
from site_builder.project.text import NAME_THE_CODE_PAGE, decode
from site_builder.schema.spelling import whole_letters

log = logging.getLogger(__name__)

PARQUET, WORKBOOKS = b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
DATABASES = (b"SQLite format 3", b"\x80\x04\x95", b"\x80\x05\x95")
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
JSON_START = re.compile(rb'\s*(\[\s*)?\{\s*"')
CONFLICT = b"<<<<<<< "
NOT_ASCII_WORD = re.compile(r"[A-Za-z]{0,20}[^\0-\x7f][^\0-@]{0,20}")
SAMPLE_WORDS, SHOWN_WORDS = 200, 5
DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, pa.ArrowException, RecursionError, UnicodeError)


def read_file(path: Path, known: Collection[str], max_rows: int, encoding: str | None = None) -> list[Sheet]:
    """`known` holds plain column names, by which a header is told from a title."""
    name = str(path)
    try:
        size = path.stat().st_size
        check_size(size, size, name)
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            raw = _load(stream, size, name, max_rows)
        if len(raw) < CHUNK_BYTES and not raw.strip(b'\xef\xbb\xbf \t\r\n"[]{}'):
            return []
        if raw.startswith(DATABASES):
            raise InputError(
                f"{name}: a database or a pickle is not read. Export its table as CSV or Parquet."
            )
        if raw.startswith(PARQUET):
            from site_builder.ingest.formats.parquet import read_parquet

            sheets = [read_parquet(raw, name, known, max_rows)]
        elif raw.startswith(WORKBOOKS):
            from site_builder.ingest.formats.workbook import read_workbook

            sheets = read_workbook(raw, name, known)
        else:
            raw, words = _as_utf8(raw, name, encoding)
            _check_is_merged(raw, name)
            is_json = JSON_SUFFIXES.intersection(map(str.lower, path.suffixes)) or JSON_START.match(raw)
            sheet = read_json(raw, name, known, max_rows) if is_json else read_delimited(raw, name, known)
            sheets = [replace(sheet, assumed_words=words)]
    except DAMAGE as error:
        raise InputError(f"{name}: the file cannot be read ({error}). Export it again.") from None
    check_rows(sum(map(len, sheets)), max_rows, name)
    return sheets


def _as_utf8(raw: bytes, name: str, encoding: str | None) -> tuple[bytes, tuple[str, ...]]:
    if raw.isascii():
        return raw, ()
    text = decode(raw, name, encoding)
    # Only a code page has one byte for each character.
    is_assumed = encoding is None and len(text) == len(raw)
    words = islice(NOT_ASCII_WORD.finditer(text), SAMPLE_WORDS) if is_assumed else ()
    return text.encode(), tuple(word[0] for word in words)


def _check_is_merged(raw: bytes, name: str) -> None:
    """Only the author knows which of the two versions of those lines is right."""
    start = raw.find(b"\n" + CONFLICT) + 1
    if start or raw.startswith(CONFLICT):
        line = 1 if raw.startswith(CONFLICT) else raw.count(b"\n", 0, start) + 1
        raise InputError(
            f"{name}, line {line}: a git merge conflict begins here, so the file holds two versions of some "
            "lines. In each conflict, keep one version and delete the lines of <<<<<<<, ======= and >>>>>>>."
        )


def report_assumed_encoding(sheets: Iterable[Sheet]) -> None:
    """No rule can tell Plzeò from Niccolò, so the author is shown what was read."""
    assumed = [sheet for sheet in sheets if sheet.assumed_words]
    if assumed:
        words = dict.fromkeys(whole_letters(word) for sheet in assumed for word in sheet.assumed_words)
        log.warning(
            f"{printable(assumed[0].name)} is not in UTF-8, so it is read as Windows-1252: "
            f"{', '.join(map(quoted, islice(words, SHOWN_WORDS)))}. If that is misspelt, {NAME_THE_CODE_PAGE}"
        )


def read_frame(frame: pd.DataFrame, name: str, max_rows: int) -> Sheet:
    check_rows(len(frame), max_rows, name)
    check_columns(frame.shape[1], name)
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    columns = [
        pa.array(column if _is_plain(column.dtype) else column.astype("str")) for _, column in frame.items()
    ]
    return table_sheet(pa.table(columns, names=[str(label) for label in frame.columns]), name, "row")


def _is_plain(kind: Any) -> bool:
    """Numbers, flags and times, which Arrow takes as they are."""
    return kind.kind in "biufM" and not isinstance(kind, pd.SparseDtype)


def _load(stream: io.BufferedIOBase, packed: int, name: str, max_rows: int) -> bytes:
    """All of it, once a first pass that keeps nothing has found it within the limits."""
    first = stream.read(CHUNK_BYTES)
    if len(first) < CHUNK_BYTES:
        return first
    start = first[:64].translate(None, b"\xef\xbb\xbf\xfe\xff\0 \t\r\n")
    is_json = start.startswith((b"[", b'{"'))
    counter = RecordCounter() if is_json else LineCounter(name, b"\n" if b"\n" in first else b"\r")
    size = 0
    for chunk in chain([first], iter(lambda: stream.read(CHUNK_BYTES), b"")):
        size += len(chunk)
        if not first.startswith((PARQUET, *WORKBOOKS)):
            check_rows(counter.add(chunk), max_rows, name)
        check_size(size, packed, name)
    stream.seek(0)
    return stream.read(size)
