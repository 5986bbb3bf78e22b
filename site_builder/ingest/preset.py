"""Presets: the layouts of well-known publishers, described in `presets/*.yaml`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from site_builder.errors import InputError, quoted, suggest
from site_builder.ingest.sheet import plain
from site_builder.yamlfile import Node, read_yaml


@dataclass(frozen=True)
class QuoteColumns:
    """Where a row holds one market's quote. `{book}` in a column's name stands for a book's prefix."""

    market: str
    prices: Mapping[str, str]
    line: tuple[str, ...] = ()
    fixed_line: float | None = None
    phase: str | None = None


@dataclass(frozen=True)
class Preset:
    name: str = ""
    about: str = ""
    headers: tuple[tuple[str, ...], ...] = ()
    fields: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    defaults: Mapping[str, str] = field(default_factory=dict)
    stages: Mapping[str, str] = field(default_factory=dict)
    only: Mapping[str, str] = field(default_factory=dict)
    date_order: str | None = None
    timezone: str | None = None
    spread_sign: str | None = None
    competition_prefix: str | None = None
    outcome_from: tuple[str, ...] = ()
    model_columns: str | None = None
    leave_out: str | None = None
    books: Mapping[str, str] = field(default_factory=dict)
    quotes: tuple[QuoteColumns, ...] = ()


@cache
def presets() -> dict[str, Preset]:
    paths = sorted((Path(__file__).parent / "presets").glob("*.yaml"))
    return {path.stem: _load(path) for path in paths}


def choose_preset(header: Collection[str], wanted: str | None) -> Preset:
    """The preset that a header shows; or the one asked for, where the file has most of its columns."""
    present = set(map(plain, header))
    if wanted is not None and wanted not in presets():
        raise InputError(f"There is no preset {quoted(wanted)}. {suggest(wanted, presets())}")
    for preset in presets().values():
        if any(present.issuperset(map(plain, names)) for names in preset.headers):
            return preset
    if wanted and any(
        2 * len(present & set(map(plain, names))) > len(names) for names in presets()[wanted].headers
    ):
        return presets()[wanted]
    return Preset()


def _load(path: Path) -> Preset:
    values: dict[str, Any] = {}
    for key, node in read_yaml(path).mapping(Preset.__annotations__).items():
        match key:
            case "headers":
                values[key] = tuple(header.texts() for header in node.items())
            case "fields":
                values[key] = {name: columns.texts() for name, columns in node.mapping().items()}
            case "quotes":
                values[key] = tuple(map(_quote_columns, node.items()))
            case "outcome_from":
                values[key] = node.texts()
            case _:
                values[key] = node.text_mapping() if isinstance(node.value, dict) else node.text()
    return Preset(path.stem, **values)


def _quote_columns(node: Node) -> QuoteColumns:
    entries = node.mapping(QuoteColumns.__annotations__)
    return QuoteColumns(
        entries["market"].text(),
        entries["prices"].text_mapping(),
        entries["line"].texts() if "line" in entries else (),
        entries["fixed_line"].number() if "fixed_line" in entries else None,
        entries["phase"].text(),
    )
