"""Bytes to text, for every file that a person may have saved."""

from pathlib import Path

from charset_normalizer import from_bytes

from site_builder.errors import InputError

MAX_PROJECT_FILE_BYTES = 2**20


def decode(raw: bytes, name: str) -> str:
    best = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if best is None:
        raise InputError(f"{name}: this is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(best)


def read_text(path: Path) -> str:
    """A settings, glossary or page file."""
    if path.stat().st_size > MAX_PROJECT_FILE_BYTES:
        raise InputError(f"{path}: the file is past the limit of 1 MiB. Make it shorter.")
    return decode(path.read_bytes(), str(path)).replace("\r\n", "\n").replace("\r", "\n")
