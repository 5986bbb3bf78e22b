"""Recognising columns by their names: first by `--map`, then by preset, then by the common names."""

import shlex
from collections.abc import Sequence

from site_builder.errors import InputError, printable, quoted, suggest
from site_builder.ingest.columns.groups import group_columns
from site_builder.ingest.columns.layout import ZONE_SUFFIX, Layout
from site_builder.ingest.columns.names import field_names, question_named
from site_builder.ingest.columns.preset import Preset, choose_preset, presets
from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.values.times import holds_clock_times
from site_builder.project.settings import Reading
from site_builder.schema import fields as f
from site_builder.schema.spelling import plain

LONG_ODDS_FIELDS = (*f.MATCH_KEYS, "kickoff_time", *f.QUOTE_FIELDS)
ONLY_IN_LONG_ODDS = ("market", "side", "line", "price")

# For each field, the columns that could be it, best first.
Candidates = dict[str, list[int]]


def known_names(options: Reading) -> set[str]:
    """Every plain name that marks a line as a header."""
    common = {name for names in field_names().values() for name in names}
    of_presets = {
        plain(name) for preset in presets().values() for header in preset.headers for name in header
    }
    return (common | of_presets | {plain(label) for _, label in options.map}) - {""}


def map_option(field: str, label: str) -> str:
    return printable("--map " + shlex.quote(f"{field}={label}"))


def check_map(options: Reading, sheets: Sequence[Sheet]) -> None:
    """Each mapped field exists, and some file has a column for it."""
    header = dict.fromkeys(name.strip() for sheet in sheets for name in sheet.header)
    found = {field for field, label in options.map if not label or any(one.find(label) for one in sheets)}
    problems = []
    for field, label in options.map:
        if field not in field_names() and not f.QUESTION_FIELD.fullmatch(field):
            problem = f"there is no field {quoted(field)}. {suggest(field, field_names())}"
        elif field not in found:
            problem = f"no file has a column {quoted(label)}. {suggest(label, header)}"
        else:
            continue
        problems.append(f"{map_option(field, label)}: {problem}")
    if problems:
        raise InputError(*problems)


def recognise(sheet: Sheet, options: Reading) -> Layout:
    preset = choose_preset(sheet.header, options.preset)
    mapped = {
        field: _only(sheet, field, columns)
        for field, label in options.map
        if label and (columns := sheet.find(label))
    }
    switched_off = {field for field, label in options.map if not label}
    found = _by_name(sheet, _spellings(preset), taken=set(mapped.values()))
    found |= {field: [at] for at, label in enumerate(sheet.header) if (field := question_named(label))}
    found = {field: columns for field, columns in found.items() if field not in switched_off}
    found |= {field: [column] for field, column in mapped.items()}

    has_forecasts = bool(found.keys() & f.FORECAST_COLUMNS)
    is_long_odds = not has_forecasts and found.keys() >= {"market", "side"}
    found = _place_timestamp(sheet, _part_day_from_time(sheet, found, mapped), mapped, has_forecasts)
    found = {
        field: columns
        for field, columns in found.items()
        if columns and (field in LONG_ODDS_FIELDS if is_long_odds else field not in ONLY_IN_LONG_ODDS)
    }
    guessed = frozenset(
        field
        for field, (best, *_) in found.items()
        if field not in mapped and field not in preset.fields and _bare_name(sheet, best) != plain(field)
    )
    chosen = {field: _choose(sheet, field, found[field], field in guessed) for field in found}
    chosen |= group_columns(sheet, options)
    return Layout(sheet, preset, options, chosen, guessed, is_long_odds)


def _spellings(preset: Preset) -> dict[str, list[str]]:
    common = field_names()
    if not preset.name:
        return common
    listed = {
        field: [plain(name) for name in (field, *preset.fields.get(field, ()))]
        for field in common
        if field not in f.QUOTE_FIELDS
    }
    # People add their own forecasts to a publisher's results.
    added = () if preset.has_forecasts else (*f.FORECAST_COLUMNS, "model", "issued_at")
    return listed | {field: common[field] for field in added}


def _bare_name(sheet: Sheet, column: int) -> str:
    return plain(ZONE_SUFFIX.sub("", sheet.header[column].strip()))


def _by_name(sheet: Sheet, spellings: dict[str, list[str]], taken: set[int]) -> Candidates:
    named: dict[str, list[int]] = {}
    for column, label in enumerate(sheet.header):
        if column not in taken:
            for name in {plain(label), _bare_name(sheet, column)}:
                named.setdefault(name, []).append(column)
    found = {
        field: [column for name in dict.fromkeys(names) for column in named.get(name, ())]
        for field, names in spellings.items()
    }
    return {field: columns for field, columns in found.items() if columns}


def _part_day_from_time(sheet: Sheet, found: Candidates, mapped: dict[str, int]) -> Candidates:
    """Either may be named "kickoff" or "time", so the values tell them apart."""
    others = _by_name(sheet, {"kickoff": field_names()["kickoff"]}, set(mapped.values()))
    columns = [*found.get("kickoff_time", ()), *found.get("kickoff", ())]
    if "kickoff" in mapped:
        columns += others.get("kickoff", ())
    clocks = [at for at in columns if at == mapped.get("kickoff_time") or holds_clock_times(sheet, at)]
    days = [at for at in columns if at not in clocks]
    if mapped.get("kickoff") in days:
        days = [mapped["kickoff"]]
    return found | {"kickoff": days, "kickoff_time": clocks[:1] if days else []}


def _place_timestamp(
    sheet: Sheet, found: Candidates, mapped: dict[str, int], has_forecasts: bool
) -> Candidates:
    """A bare "timestamp" is the kickoff of a match that has no other, or else when the row was made."""
    stamps = _by_name(sheet, {"stamp": ["timestamp"]}, set(mapped.values())).get("stamp", [])
    is_kickoff = not found["kickoff"] and "home" in found and "market" not in found
    meaning = "kickoff" if is_kickoff else "issued_at" if has_forecasts else "quoted_at"
    return found | {meaning: [*found.get(meaning, ()), *stamps]}


def _choose(sheet: Sheet, field: str, columns: list[int], is_guess: bool) -> int:
    """The best name wins, except that a figure never rests on a choice between two guesses."""
    if not (is_guess and field in (*f.FORECAST_COLUMNS, "home_score", "away_score")):
        columns = [at for at in columns if plain(sheet.header[at]) == plain(sheet.header[columns[0]])]
    return _only(sheet, field, columns)


def _only(sheet: Sheet, field: str, columns: list[int]) -> int:
    first, *others = columns
    for other in others:
        if not sheet.text(other).equals(sheet.text(first)):
            a, b = sheet.header[first].strip(), sheet.header[other].strip()
            fix = "Rename one." if a == b else f"Choose one, as in {map_option(field, a)}."
            raise InputError(
                f"{sheet.name}: columns {quoted(a)} and {quoted(b)} could both be {field}. {fix}"
            )
    return first
