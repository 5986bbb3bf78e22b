"""JSON and JSON Lines. A nested value becomes a column named `outer.inner`."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.json

from site_builder.errors import InputError
from site_builder.ingest.formats.sheet import Sheet

SAMPLE_BYTES = 2**20
_NEXT_VALUE = re.compile(r"\S")


def read_uniform_lines(stream: io.BufferedIOBase, name: str, lines: int) -> Sheet | None:
    """The fast way, for JSON Lines in UTF-8 in which each key keeps one type."""
    try:
        sample = stream.read(SAMPLE_BYTES)
        sample = sample if len(sample) < SAMPLE_BYTES else sample.rpartition(b"\n")[0]
        # Arrow would parse times itself, and lose which had an offset and which were bare dates.
        schema = pyarrow.json.read_json(pa.BufferReader(sample)).schema
        as_text = pa.schema(
            [(field.name, pa.string()) for field in schema if pa.types.is_timestamp(field.type)]
        )
        stream.seek(0)
        table = pyarrow.json.read_json(
            stream, parse_options=pyarrow.json.ParseOptions(explicit_schema=as_text)
        )
        table.validate(full=True)
    except (pa.ArrowException, UnicodeError):
        return None
    if lines < 2 or table.num_rows != lines or any(map(pa.types.is_timestamp, table.schema.types)):
        return None
    return table_sheet(table, name, "line")


def table_sheet(table: pa.Table, name: str, unit: str) -> Sheet:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return Sheet(name, table.column_names, table.columns, np.arange(table.num_rows) + 1, unit)


def read_json(text: str, name: str) -> Sheet:
    documents = list(_documents(text, name))
    if len(documents) == 1:
        records, unit = _find_records(documents[0][1]), "record"
        lines = list(range(1, len(records) + 1))
    else:
        records, unit = [record for _, record in documents], "line"
        lines = [line for line, _ in documents]
    for line, record in zip(lines, records, strict=True):
        if not isinstance(record, dict):
            raise InputError(
                f'{name}, {unit} {line}: this is not an object. Write each row as {{"key": value}}.'
            )
    columns = dict(_columns(records))
    return Sheet(name, list(columns), list(columns.values()), np.array(lines, dtype=np.intp), unit)


def _documents(text: str, name: str) -> Iterator[tuple[int, Any]]:
    # Numbers stay as written, so that they are read by the same rules as in a CSV file.
    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=lambda word: word.replace("NaN", "")
    )
    line, counted, position = 1, 0, 0
    while match := _NEXT_VALUE.search(text, position):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        try:
            value, position = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{name}, line {error.lineno}, column {error.colno}: this is not valid JSON ({error.msg}). "
                "Mend it, or export the file again."
            ) from None
        yield line, value


def _find_records(document: Any) -> list[Any]:
    """The rows of a list, of a wrapper around a list, or of the shapes that pandas writes."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [
            dict(zip(map(str, document["columns"]), row, strict=False)) if isinstance(row, list) else row
            for row in document["data"]
        ]
    lists = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    if lists:
        return max(lists, key=len)
    if values and all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) for value in values):
        if all(key.isdigit() for key in values[0]):
            return [{name: column.get(key) for name, column in document.items()} for key in values[0]]
        return values
    return [document]


def _columns(records: list[dict[str, Any]], prefix: str = "") -> Iterator[tuple[str, pa.ChunkedArray]]:
    for key in dict.fromkeys(key for record in records for key in record):
        values = [record.get(key) for record in records]
        kinds = set(map(type, values))
        if dict in kinds:
            yield from _columns(
                [value if isinstance(value, dict) else {} for value in values], f"{prefix}{key}."
            )
            continue
        if not kinds <= {str, type(None)}:
            values = list(map(_as_text, values))
        yield prefix + key, pa.chunked_array([pa.array(values, pa.large_string())])


def _as_text(value: Any) -> str | None:
    """A pair of counts is a score, as openfootball writes it."""
    if isinstance(value, list) and len(value) == 2 and all(str(item).isdigit() for item in value):
        return f"{value[0]}-{value[1]}"
    return None if value is None else str(value)
