"""Bytes to text, for every file that a person may have saved."""

from pathlib import Path

from site_builder.errors import InputError

MAX_PROJECT_FILE_BYTES = 2**20
NAME_THE_CODE_PAGE = (
    "name its code page, as in --encoding windows-1250 (Central European), windows-1251 (Cyrillic) or "
    "windows-1254 (Turkish)."
)


def decode(raw: bytes, name: str, encoding: str | None = None) -> str:
    """As the first of UTF-8, UTF-16 and `encoding` that fits every byte."""
    if raw.isascii():
        return raw.decode()
    from charset_normalizer import from_bytes

    encoding = encoding or "windows-1252"
    # Its guessing is turned off, since it takes UTF-8 with many minus signs or flags for Windows-1252.
    best = from_bytes(
        raw,
        cp_isolation=["utf_8", "utf_16", encoding],
        steps=1,
        chunk_size=1,
        threshold=100,
        preemptive_behaviour=False,
    ).best()
    if best is None:
        line = raw.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise InputError(
            f"{name}, line {line}: this is not text in UTF-8, nor is the file in {encoding}. Mend it, or "
            f"save it as UTF-8. If it is a data file, you may instead {NAME_THE_CODE_PAGE}"
        )
    return str(best)


def read_text(path: Path) -> str:
    """A settings, glossary or page file."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Check the name, and the folder you are in.")
    if path.stat().st_size > MAX_PROJECT_FILE_BYTES:
        raise InputError(f"{path}: the file is past the limit of 1 MiB. Make it shorter.")
    return decode(path.read_bytes(), str(path)).replace("\r\n", "\n").replace("\r", "\n")
