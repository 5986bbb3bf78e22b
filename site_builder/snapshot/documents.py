"""Our own JSON files, which may have been damaged, or written by a later release."""

from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from site_builder.errors import InputError, NewerFormatError, quoted

Shape = TypeVar("Shape")


class Versioned(msgspec.Struct):
    format: Annotated[int, msgspec.Meta(ge=1)]


def decode(content: bytes, shape: type[Shape], newest: int, path: Path, remedy: str) -> Shape:
    try:
        if (number := msgspec.json.decode(content, type=Versioned).format) > newest:
            raise NewerFormatError(
                f"{path}: format {number} is newer than this site-builder reads (format {newest}). "
                "Upgrade site-builder."
            )
        return msgspec.json.decode(content, type=shape)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: the file is damaged ({quoted(error)}). {remedy}") from None


def json_bytes(document: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"
