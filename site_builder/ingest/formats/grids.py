"""Measuring a workbook's tabs before they are loaded, each as a full grid from A1 to its last cell."""

import io
import re
import zipfile

from site_builder.errors import InputError
from site_builder.ingest.formats.limits import check_size, is_filled_enough

XML_BYTES_A_CELL = 30
DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^>]*? r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
MOST_REPEATED_ROWS = 10_000


def check_grids(raw: bytes, name: str) -> None:
    archive = zipfile.ZipFile(io.BytesIO(raw))
    check_size(sum(part.file_size for part in archive.infolist()), len(raw), name)
    for part in archive.infolist():
        reach = None
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part.filename):
            reach = _excel_strays(archive, part)
        elif part.filename == "content.xml":
            reach = _open_document_strays(archive.read(part))
        if reach:
            raise InputError(
                f"{name}: a tab is nearly empty, but its cells reach to {reach}. Delete what lies far "
                "from the table (Ctrl+End goes to it), or save the table as CSV."
            )


def _excel_strays(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> str | None:
    with archive.open(part) as xml:
        stated = DIMENSION.search(xml.read(2**12))
    if stated and _fits(stated[1], stated[2], part.file_size // XML_BYTES_A_CELL):
        return None
    # The stated size also counts cells that are only coloured in.
    cells = FILLED_CELL.findall(archive.read(part)) or [(b"A", b"1")]
    rightmost = max(cells, key=lambda cell: (len(cell[0]), cell[0]))
    lowest = max(cells, key=lambda cell: int(cell[1]))
    if _fits(rightmost[0], lowest[1], len(cells)):
        return None
    return " and ".join(dict.fromkeys(b"".join(cell).decode() for cell in (lowest, rightmost)))


def _fits(column: bytes, row: bytes, filled: int) -> bool:
    width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(column)))
    return is_filled_enough(width * int(row), filled)


def _open_document_strays(xml: bytes) -> str | None:
    """Empty rows are stored as one that repeats, which costs nothing after the last value."""
    for tab in xml.split(b"</table:table>"):
        used = tab.rpartition(b"office:value-type")[0]
        repeats = [int(times) - 1 for times in re.findall(rb'number-rows-repeated="(\d+)"', used)]
        if sum(repeats) > MOST_REPEATED_ROWS:
            return f"row {sum(repeats) + used.count(b'<table:table-row')}"
    return None
