"""Presets: the layouts of well-known publishers, described in `presets/*.yaml`."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from site_builder.errors import InputError, quoted, suggest
from site_builder.ingest.columns.reshapes import RESHAPES
from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.values.numbers import parse_numbers
from site_builder.project.yaml_nodes import Node, read_yaml
from site_builder.schema.spelling import plain

# A book's draw price, with a C for the close. The codes are in capitals.
DRAW_PRICE = re.compile(r"(?!MAX|BBMX)([A-Z0-9]{2,6}?)C?D")
SAMPLE_ROWS = 20


@dataclass(frozen=True)
class QuoteColumns:
    """Where a row holds one market's quote. `{book}` in a column's name stands for a book's prefix."""

    market: str
    prices: Mapping[str, str]
    line: tuple[str, ...] = ()
    fixed_line: float | None = None
    phase: str | None = None


@dataclass(frozen=True)
class FoundQuote:
    """Those columns in one sheet, for one book."""

    rule: QuoteColumns
    book: str | None
    prices: dict[str, int]
    line: int | None


@dataclass(frozen=True)
class Preset:
    name: str = ""
    about: str = ""
    headers: tuple[tuple[str, ...], ...] = ()
    cells: Mapping[str, str] = field(default_factory=dict)
    unread: tuple[str, ...] = ()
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
    model_field: str = "pred_margin"
    leave_out: str | None = None
    books: Mapping[str, str] = field(default_factory=dict)
    quotes: tuple[QuoteColumns, ...] = ()

    @property
    def has_forecasts(self) -> bool:
        return bool(self.model_columns or "p_home" in self.fields)

    def find_models(self, sheet: Sheet) -> dict[str, int]:
        """The column of each model, where a file has one a model."""
        matches = (re.fullmatch(self.model_columns or "(?!)", plain(name)) for name in sheet.header)
        return {match[1]: column for column, match in enumerate(matches) if match}

    def find_quotes(self, sheet: Sheet) -> Iterator[FoundQuote]:
        position = {plain(name): column for column, name in enumerate(sheet.header)}
        books = self._books(sheet) if self.quotes else {}
        for rule in self.quotes:
            for prefix, book in books.items():
                names = {side: plain(name.format(book=prefix)) for side, name in rule.prices.items()}
                lines = [plain(name.format(book=prefix)) for name in rule.line]
                line = next((position[name] for name in lines if name in position), None)
                if position.keys() >= set(names.values()) and (line is not None or not lines):
                    yield FoundQuote(rule, book, {side: position[name] for side, name in names.items()}, line)

    def _books(self, sheet: Sheet) -> dict[str, str]:
        """Those that are listed, and any other code whose draw column holds prices and not chances."""
        listed = {plain(prefix + draw) for prefix in self.books for draw in ("D", "CD")}
        newer = {
            match[1]: match[1]
            for column, name in enumerate(sheet.header)
            if (match := DRAW_PRICE.fullmatch(name.strip())) and plain(name) not in listed
            if _holds_prices(sheet, column)
        }
        return {**self.books, **newer}

    def purposes(self, sheet: Sheet) -> dict[int, str]:
        """What each column that is read under this preset's own rules is for."""
        named = {self.competition_prefix or "": "competition"} | dict.fromkeys(self.only, "a filter")
        named |= dict.fromkeys(self.outcome_from, "outcome")
        purposes = {column: purpose for name, purpose in named.items() if name for column in sheet.find(name)}
        for quote in self.find_quotes(sheet):
            purposes |= {at: "odds" for at in (*quote.prices.values(), quote.line) if at is not None}
        return purposes | dict.fromkeys(self.find_models(sheet).values(), "one model each")


def _holds_prices(sheet: Sheet, column: int) -> bool:
    values = parse_numbers(sheet, column)[0]
    values = values[~np.isnan(values)]
    return bool(len(values)) and bool(1 < np.median(values) < 10)


@cache
def presets() -> dict[str, Preset]:
    paths = sorted((Path(__file__).parent / "presets").glob("*.yaml"))
    return {path.stem: _load(path) for path in paths}


def find_preset(sheet: Sheet, wanted: str | None) -> tuple[Preset, Sheet]:
    """The sheet's preset, if any, and the sheet as the preset reads it."""
    preset = _by_header(sheet.header, wanted)
    for name, pattern in preset.cells.items():
        cells = [
            cell for at in sheet.find(name) for cell in sheet.text(at).drop_null()[:SAMPLE_ROWS].to_pylist()
        ]
        if not any(re.fullmatch(pattern, cell) for cell in cells):
            return Preset(), sheet
    if preset.name in RESHAPES and all(map(sheet.find, preset.headers[0])):
        sheet = RESHAPES[preset.name](sheet)
    read = [at for at, name in enumerate(sheet.header) if plain(name) not in map(plain, preset.unread)]
    return preset, replace(
        sheet, header=[sheet.header[at] for at in read], columns=[sheet.columns[at] for at in read]
    )


def _by_header(header: Collection[str], wanted: str | None) -> Preset:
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
            case "outcome_from" | "unread":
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
