"""Checking our own JSON files, which may have been damaged, or written by a later release."""

import json
from pathlib import Path
from typing import Any

from site_builder.errors import InputError, NewerFormatError


def check_format(document: Any, newest: int, path: Path) -> None:
    number = document.get("format") if isinstance(document, dict) else None
    if type(number) is not int or number < 1:
        raise InputError(f"{path}: there is no format number, so site-builder did not write this file.")
    if number > newest:
        raise NewerFormatError(
            f"{path}: format {number} is newer than this site-builder reads (format {newest}). "
            "Upgrade site-builder."
        )


def check_shape(document: Any, shape: Any) -> None:
    """Raises ValueError.

    A shape is a type, a list of one shape, or a dict of the keys needed, where `...` stands for any other.
    """
    # NaN and broken Unicode can be read, but not written again.
    json.dumps(document, ensure_ascii=False, allow_nan=False).encode()
    _check(document, shape, "the file")


def _check(value: Any, shape: Any, name: str) -> None:
    if not isinstance(value, type(shape) if isinstance(shape, list | dict) else shape):
        raise ValueError(f"{name} is of the wrong kind")
    if isinstance(shape, list):
        for item in value:
            _check(item, shape[0], name)
    elif isinstance(shape, dict):
        for key in [*shape, *value] if ... in shape else shape:
            if key in value:
                _check(value[key], shape.get(key, shape.get(...)), key)
            elif key is not ...:
                raise ValueError(f"{key} is missing")
