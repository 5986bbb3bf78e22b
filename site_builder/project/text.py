"""Bytes to text, for every file that a person may have saved."""

from pathlib import Path

from charset_normalizer import from_bytes

from site_builder.errors import InputError

MAX_PROJECT_FILE_BYTES = 2**20
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(raw: bytes, name: str) -> str:
    # With so small a sample and no limit on noise, the first encoding that fits every byte wins. Judging by
    # noise takes a short UTF-8 table with a true minus sign for Windows-1252.
    best = from_bytes(
        raw, steps=1, chunk_size=1, threshold=100, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if best is None:
        raise InputError(f"{name}: this is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(best)


def read_text(path: Path) -> str:
    """A settings, glossary or page file."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Check the name, and the folder you are in.")
    if path.stat().st_size > MAX_PROJECT_FILE_BYTES:
        raise InputError(f"{path}: the file is past the limit of 1 MiB. Make it shorter.")
    return decode(path.read_bytes(), str(path)).replace("\r\n", "\n").replace("\r", "\n")
