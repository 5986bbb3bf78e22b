"""Deciding which column is which field: by `--map`, then by preset, then by name."""

import difflib
import re
import shlex
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from site_builder.config import Reading
from site_builder.errors import InputError, printable, quoted, suggest
from site_builder.ingest.fields import FORECAST_FIELDS, MATCH_KEYS, QUOTE_FIELDS, SCORE_FIELDS
from site_builder.ingest.preset import Preset, choose_preset, presets
from site_builder.ingest.sheet import Sheet, plain
from site_builder.ingest.times import ZONES, holds_clock_times
from site_builder.yamlfile import read_yaml

FORECAST_COLUMNS = (*FORECAST_FIELDS, "pred_home_score", "pred_away_score")
RESULT_COLUMNS = (*SCORE_FIELDS, "score", "outcome")
# What only our own files say. A user's file cannot claim that it was sealed before.
SEALED_FIELDS = ("first_sealed", "left_out")
LONG_ODDS_FIELDS = (*MATCH_KEYS, "kickoff_time", *QUOTE_FIELDS)
ZONE_SUFFIX = re.compile(rf"[ _(]+(utc|{'|'.join(ZONES)})\)?(?:[ _]24h)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    preset: Preset
    columns: dict[str, int]
    guessed: frozenset[str]
    is_long_odds: bool
    options: Reading
    # Columns read under a preset's own rules, by what they became.
    extra: dict[int, str] = field(default_factory=dict)

    def find(self, name: str, purpose: str = "") -> int | None:
        """The column of that name; with a purpose, it is reported as read."""
        column = next(
            (index for index, label in enumerate(self.sheet.header) if plain(label) == plain(name)), None
        )
        if column is not None and purpose:
            self.extra[column] = purpose
        return column

    def zone_of(self, *columns: int | None) -> str:
        for column in columns:
            if column is not None and (suffix := ZONE_SUFFIX.search(self.sheet.header[column].strip())):
                return ZONES.get(suffix[1].lower(), "UTC")
        return self.preset.timezone or self.options.timezone

    def ignored(self) -> list[str]:
        used = {*self.columns.values(), *self.extra}
        return [
            name.strip() for index, name in enumerate(self.sheet.header) if index not in used and name.strip()
        ]

    def describe(self) -> str:
        header = [name.strip() for name in self.sheet.header]
        read = [
            name if header[column] == name else f"{header[column]} → {name}"
            for name, column in sorted(self.columns.items(), key=lambda pair: pair[1])
        ]
        for purpose in dict.fromkeys(self.extra.values()):
            read.append(
                f"{_some([header[at] for at, use in self.extra.items() if use == purpose], 4, ' ')} → {purpose}"
            )
        preset = f", preset {self.preset.name}" if self.preset.name else ""
        lines = [f"{self.sheet.name}: {len(self.sheet):,} rows{preset}", f"  read: {', '.join(read)}"]
        if ignored := self.ignored():
            lines.append(f"  ignored: {_some(ignored, 30, ', ')}")
        return "\n".join(map(printable, lines))

    def likely(self, fields: tuple[str, ...]) -> tuple[str, ...]:
        """Those fields that an ignored column resembles, or else the first."""
        guesses = _guesses(fields, self.ignored())
        return tuple(name for name in fields if name in guesses) or fields[:1]

    def missing(self, what: str, wanted: str, fields: tuple[str, ...]) -> InputError:
        """Say what was found and what is wanted, with a `--map` line to paste."""
        guesses = _guesses(fields, self.ignored())
        options = ["--map " + shlex.quote(f"{name}={guesses.get(name, 'COLUMN')}") for name in fields]
        found = _some([name.strip() for name in self.sheet.header if name.strip()], 60, ", ")
        return InputError(
            f"{self.sheet.name}: no column was recognised as {what}.\n"
            f"  Columns found: {printable(found)}\n"
            f"  Fields wanted: {wanted}\n"
            f"  Check this line, and add it to the command:\n    {printable(' '.join(options))}"
        )


@cache
def field_names() -> dict[str, list[str]]:
    listed = read_yaml(Path(__file__).with_name("names.yaml")).mapping()
    return {
        name: [plain(spelling) for spelling in (name, *others.texts())] for name, others in listed.items()
    }


def known_names(options: Reading) -> set[str]:
    for name, _ in options.map:
        if name not in field_names():
            raise InputError(
                f"--map {printable(name)}: there is no such field. {suggest(name, field_names())}"
            )
    of_presets = {
        plain(name) for preset in presets().values() for header in preset.headers for name in header
    }
    mapped = {plain(column) for _, column in options.map}
    return ({name for names in field_names().values() for name in names} | of_presets | mapped) - {""}


def mapped_column(sheet: Sheet, name: str) -> list[int]:
    exact = [index for index, label in enumerate(sheet.header) if label.strip() == name.strip()]
    return exact or [
        index for index, label in enumerate(sheet.header) if plain(name) and plain(label) == plain(name)
    ]


def understand(sheet: Sheet, options: Reading, sealed: bool) -> Layout:
    preset = choose_preset(sheet.header, options.preset)
    mapped = {
        name: _only(sheet, name, found)
        for name, label in options.map
        if label and (found := mapped_column(sheet, label))
    }
    switched_off = {name for name, label in options.map if not label}
    labels = [plain(ZONE_SUFFIX.sub("", label.strip())) for label in sheet.header]

    def candidates(spellings: list[str]) -> list[int]:
        return [
            index
            for spelling in dict.fromkeys(spellings)
            for index, label in enumerate(labels)
            if spelling in (label, plain(sheet.header[index])) and index not in mapped.values()
        ]

    names = field_names()
    if preset.name:
        names = {
            name: [plain(name), *map(plain, preset.fields.get(name, ()))]
            for name in names
            if name not in QUOTE_FIELDS
        }
    if sealed:
        names = names | {name: [plain(name)] for name in SEALED_FIELDS}
    found = {name: candidates(spellings) for name, spellings in names.items() if name not in switched_off}
    found |= {name: [column] for name, column in mapped.items()}
    has_forecasts = any(found.get(name) for name in FORECAST_COLUMNS)
    is_long_odds = not has_forecasts and all(found.get(name) for name in ("market", "side"))
    if is_long_odds:
        found = {name: found.get(name, []) for name in LONG_ODDS_FIELDS}
    else:
        found = {
            name: found[name]
            for name in found
            if name not in QUOTE_FIELDS or name in ("book", "quoted_at", "phase", "volume")
        }
    _sort_out_times(sheet, found, labels, mapped, has_forecasts)
    # A preset's layout is known, so a column is not a guess there.
    guessed = {
        name
        for name, columns in found.items()
        if columns and name not in mapped and not preset.name and labels[columns[0]] != plain(name)
    }
    if any(found.get(name) for name in ("home_score", "score", "actual_margin")):
        # Beside a score, "result" is as likely a bet's, and "margin" the model's.
        for name in {"outcome", "actual_margin"} & guessed:
            if name == "outcome" or found.get("home_score") or found.get("score"):
                del found[name]
    columns = {}
    for name, options_found in found.items():
        if options_found:
            rivals = name in guessed and name in (*FORECAST_COLUMNS, *SCORE_FIELDS)
            same_name = [
                index
                for index in options_found
                if plain(sheet.header[index]) == plain(sheet.header[options_found[0]])
            ]
            columns[name] = _only(sheet, name, options_found if rivals else same_name)
    return Layout(sheet, preset, columns, frozenset(guessed), is_long_odds, options)


def _sort_out_times(
    sheet: Sheet, found: dict[str, list[int]], labels: list[str], mapped: dict[str, int], has_forecasts: bool
) -> None:
    """Part the day of kickoff from its time of day, and settle what "timestamp" means."""
    clocks = [column for column in found.get("kickoff", []) if holds_clock_times(sheet, column)]
    found["kickoff"] = [column for column in found.get("kickoff", []) if column not in clocks]
    named_time = found.get("kickoff_time", [])
    if "kickoff_time" not in mapped and named_time and not holds_clock_times(sheet, named_time[0]):
        found["kickoff"], named_time = (
            found["kickoff"] if "kickoff" in mapped else named_time + found["kickoff"],
            [],
        )
    if "kickoff" in mapped:
        clocks += [
            column
            for column, label in enumerate(labels)
            if label in field_names()["kickoff"] and holds_clock_times(sheet, column)
        ]
    found["kickoff_time"] = (named_time + clocks)[:1] if found["kickoff"] else []
    stamp = [
        column
        for column, label in enumerate(labels)
        if label == "timestamp" and column not in mapped.values()
    ]
    is_kickoff = stamp and not found["kickoff"] and found.get("home") and not found.get("market")
    for name in ("issued_at", "quoted_at"):
        if is_kickoff or (name == "issued_at") != has_forecasts:
            found[name] = [column for column in found.get(name, []) if column not in stamp]
    if is_kickoff:
        found["kickoff"] = stamp


def _only(sheet: Sheet, name: str, columns: list[int]) -> int:
    """The one column for a field. Two that differ are never chosen between."""
    first = columns[0]
    for other in columns[1:]:
        if not sheet.text(other).equals(sheet.text(first)):
            a, b = sheet.header[first].strip(), sheet.header[other].strip()
            fix = (
                "Rename one."
                if a == b
                else f"Choose one, as in --map {printable(shlex.quote(f'{name}={a}'))}."
            )
            raise InputError(f"{sheet.name}: columns {quoted(a)} and {quoted(b)} could both be {name}. {fix}")
    return first


def _guesses(fields: tuple[str, ...], columns: list[str]) -> dict[str, str]:
    """A column for each field whose names one resembles, the closest pairs first."""
    pairs = [
        (difflib.SequenceMatcher(None, plain(column), spelling).ratio(), name, column)
        for name in fields
        for spelling in field_names()[name]
        for column in columns[:200]
    ]
    guesses: dict[str, str] = {}
    for likeness, name, column in sorted(pairs, reverse=True):
        if likeness >= 0.78 and name not in guesses and column not in guesses.values():
            guesses[name] = column
    return guesses


def _some(names: list[str], most: int, separator: str) -> str:
    return separator.join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
