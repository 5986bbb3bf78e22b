"""Bytes to text, for every file that a person may have saved."""

import re
from pathlib import Path

from charset_normalizer import from_bytes

from site_builder.errors import InputError

MAX_PROJECT_FILE_BYTES = 2**20
# Nearly any bytes decode as Windows-1252, so that reading is refused where no Western language gives it.
NOT_WESTERN = re.compile(
    r"[Â-ÈÎ-Ñ×-Ù][¡-¿Œ-™]|Ã\xa0|[à-ï][¡-¿Œ-™][\xa0-¿Œ-™]"  # UTF-8 with a stray byte: Ã© for é
    r"|[¡-ÿ]{4}"  # Cyrillic, Greek, Hebrew or Arabic
    r"|[a-zçöü]þ|\bÝ[nsz]|ý[kmnrs]?\b(?<!\bný)"  # Turkish: Beþiktaþ, Ýstanbul, Aydýn
    r"|[A-Za-z][³¹£¿][a-zó]|\x00"  # Polish: Wis³a
)


def decode(raw: bytes, name: str, encoding: str | None = None) -> str:
    """Strictly. `encoding` is for files that are not Unicode, and stands in for Windows-1252."""
    # With so small a sample and no limit on noise, the first encoding that fits every byte wins. Judging by
    # noise takes a short UTF-8 table with a true minus sign for Windows-1252.
    best = from_bytes(
        raw,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    if best is not None and (best.encoding != "cp1252" or not (encoding or NOT_WESTERN.search(str(best)))):
        return str(best)
    try:
        return raw.decode(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = len(raw[: error.start + 1].splitlines())
        raise InputError(
            f"{name}, line {line}: the byte 0x{raw[error.start]:02X} is not text in {encoding or 'UTF-8'}. "
            "Mend it, or save the file as UTF-8. For a data file in another code page, name that, as in "
            "--encoding windows-1251 (Cyrillic), windows-1254 (Turkish) or windows-1252 (Western)."
        ) from None


def read_text(path: Path) -> str:
    """A settings, glossary or page file."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Check the name, and the folder you are in.")
    if path.stat().st_size > MAX_PROJECT_FILE_BYTES:
        raise InputError(f"{path}: the file is past the limit of 1 MiB. Make it shorter.")
    return decode(path.read_bytes(), str(path)).replace("\r\n", "\n").replace("\r", "\n")
