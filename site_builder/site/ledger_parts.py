"""The ledger's download, cut into files that a host will take."""

import io
import os
from collections.abc import Callable, Iterator
from typing import IO

from site_builder.project.disk import writing
from site_builder.schema.csv_form import Sink
from site_builder.site import LEDGER_DOWNLOAD

# GitHub refuses a file of over 100 MiB.
PART_BYTES = 90_000_000
BLOCK_BYTES = 2**20


def ledger_parts(whole: Sink, new_file: Callable[[], Sink]) -> dict[str, Sink]:
    """`data/ledger.csv`, then `data/ledger-2.csv` and so on if need be. Each has a header and whole rows."""
    size = whole.seek(0, os.SEEK_END)
    if size <= PART_BYTES:
        return {LEDGER_DOWNLOAD: whole}
    whole.seek(0)
    header = b"".join(_rows(whole, 0))
    parts: dict[str, Sink] = {}
    while whole.tell() < size:
        name = LEDGER_DOWNLOAD.replace(".csv", f"-{len(parts) + 1}.csv") if parts else LEDGER_DOWNLOAD
        parts[name] = part = new_file()
        with writing(f"A temporary copy of {name}"):
            part.write(header)
            part.writelines(_rows(whole, PART_BYTES))
            part.flush()
    return parts


def in_memory(whole: bytes) -> dict[str, bytes]:
    parts = ledger_parts(io.BytesIO(whole), io.BytesIO)
    return {name: part.getvalue() for name, part in parts.items()}


def _rows(file: IO[bytes], size: int) -> Iterator[bytes]:
    """That many bytes, and on to the end of a row. A line break between quotes ends none."""
    quotes = 0
    for start in range(0, size, BLOCK_BYTES):
        yield (block := file.read(min(BLOCK_BYTES, size - start)))
        quotes += block.count(b'"')
    for line in iter(file.readline, b""):
        yield line
        quotes += line.count(b'"')
        if quotes % 2 == 0:
            break
