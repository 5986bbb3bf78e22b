"""JSON and JSON Lines."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.json

from site_builder.errors import InputError
from site_builder.ingest.formats.json_records import Records, records_sheet
from site_builder.ingest.formats.sheet import Sheet, table_sheet

# Below this size the slow way is the quicker.
FAST_WAY_BYTES = 2**18
SAMPLES, SAMPLE_BYTES, SAMPLE_KEYS = 300, 2**12, 300
BATCH_RECORDS = 50_000
STRING = r'"(?:[^"\\\n]|\\.)*"'
# A comma after the last item, and a line that is a comment or a code fence.
LEFT_BY_HAND = r",(?=\s*[}\]])|(?:\A|(?<=\n))[ \t]*(?:```|//|#).*"
NEXT_VALUE = re.compile(r"\S")
# Numbers stay as written, so that they are read by the same rules as in a CSV file.
DECODER = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=lambda word: word.replace("NaN", "")
)


def read_json(data: bytes, name: str, known: Collection[str], max_rows: int) -> Sheet:
    """`data` is UTF-8."""
    if len(data) > FAST_WAY_BYTES and (sheet := _read_uniform(data, name)):
        return sheet
    text = data.decode()
    if re.search(LEFT_BY_HAND, text):
        text = re.sub(f"({STRING})|{LEFT_BY_HAND}", lambda found: found[1] or "", text)
    documents = _by_line(text) if _is_lines(text) else _whole(text, name)
    return records_sheet(documents, name, known, max_rows)


def _read_uniform(data: bytes, name: str) -> Sheet | None:
    """The fast way, for records with no lists, whose keys and types a sample shows."""
    is_array = data[:64].lstrip().startswith(b"[")
    try:
        sample, rows, batches = _array_in_batches(data) if is_array else _lines_in_one_batch(data)
        if (schema := _schema(sample)) is None:
            return None
        options = pyarrow.json.ParseOptions(schema, is_array, unexpected_field_behavior="error")
        table = pa.concat_tables(
            pyarrow.json.read_json(pa.BufferReader(batch), parse_options=options) for batch in batches
        )
        table.validate(full=True)
    except (pa.ArrowException, msgspec.DecodeError, UnicodeError):
        return None
    return table_sheet(table, name, "record" if is_array else "line") if table.num_rows == rows else None


def _array_in_batches(data: bytes) -> tuple[list[bytes], int, Iterable[bytes]]:
    """Arrow reads only JSON Lines, and rewriting the whole array at once would double its memory."""
    records = msgspec.json.decode(data, type=list[msgspec.Raw])
    sample = [bytes(one) for one in records[:: 1 + len(records) // SAMPLES]]
    starts = range(0, len(records), BATCH_RECORDS)
    return sample, len(records), (b"\n".join(records[start : start + BATCH_RECORDS]) for start in starts)


def _lines_in_one_batch(data: bytes) -> tuple[list[bytes], int, Iterable[bytes]]:
    starts = (data.rfind(b"\n", 0, at) + 1 for at in range(0, len(data), len(data) // SAMPLES))
    sample = [data[start : start + SAMPLE_BYTES].partition(b"\n")[0] for start in starts]
    return sample, data.count(b"\n") + (not data.endswith(b"\n")), [data]


def _schema(sample: list[bytes]) -> pa.Schema | None:
    text = b"\n".join(sample)
    if max(map(len, sample), default=SAMPLE_BYTES) >= SAMPLE_BYTES:
        return None
    if len(set(re.findall(rb'"([^"]*)"\s*:', text))) > SAMPLE_KEYS:
        return None
    found = pyarrow.json.read_json(
        pa.BufferReader(text),
        pyarrow.json.ReadOptions(block_size=SAMPLES * SAMPLE_BYTES * 2),
        pyarrow.json.ParseOptions(newlines_in_values=True),
    ).schema
    return None if "list<" in str(pa.struct(found)) else pa.schema(_times_as_text(pa.struct(found)))


def _times_as_text(kind: pa.DataType) -> pa.DataType:
    """Arrow would parse times itself, and lose which had an offset and which were bare dates."""
    if pa.types.is_struct(kind):
        return pa.struct([(field.name, _times_as_text(field.type)) for field in kind])
    return pa.string() if pa.types.is_timestamp(kind) else kind


def _is_lines(text: str) -> bool:
    head = [line.strip() for line in text[:FAST_WAY_BYTES].split("\n", 20)[:20] if line.strip()]
    whole = sum(line.startswith("{") and line.endswith(("}", "},")) for line in head)
    is_open = not head or head[0].startswith("[") or head[0].count("[") > head[0].count("]") or head[0] == "{"
    return len(head) > 1 and not is_open and 2 * whole > len(head)


def _by_line(text: str) -> Records:
    """A line that is broken is None: a script may have stopped while writing it."""
    found = Records([], [])
    for number, line in enumerate(text.split("\n"), 1):
        try:
            values = [value for _, value in _values(line.rstrip(", \r"))]
        except json.JSONDecodeError:
            values = [None]
        found.lines.extend([number] * len(values))
        found.values.extend(values)
    return found


def _whole(text: str, name: str) -> Records:
    found, line, counted = Records([], []), 1, 0
    try:
        for start, value in _values(text):
            line, counted = line + text.count("\n", counted, start), start
            found.lines.append(line)
            found.values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {error.lineno}, column {error.colno}: this is not valid JSON ({error.msg}). "
            "Mend it, or export the file again."
        ) from None
    return found


def _values(text: str) -> Iterator[tuple[int, Any]]:
    position = 0
    while match := NEXT_VALUE.search(text, position):
        value, position = DECODER.raw_decode(text, match.start())
        yield match.start(), value
