"""Giving each field its column: first by `--map`, then by preset, then by name and values."""

from collections.abc import Mapping
from dataclasses import replace

from site_builder.ingest.columns.candidates import CHANCE, FLAG, Candidate, find_candidates
from site_builder.ingest.columns.chance_sets import with_odds_as_chances
from site_builder.ingest.columns.groups import group_columns
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import looks_of
from site_builder.ingest.columns.mapping import mapped_columns, split_key
from site_builder.ingest.columns.names import Name, field_names
from site_builder.ingest.columns.preset import Preset, find_preset, presets
from site_builder.ingest.columns.quote_rows import QUOTE_COLUMNS
from site_builder.ingest.columns.sides import Sides, find_sides, split_matchup, twin_sides, with_opponents
from site_builder.ingest.columns.team_cells import with_teams_apart
from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.values.times import holds_clock_times
from site_builder.project.settings import Reading
from site_builder.schema import fields as f
from site_builder.schema.spelling import plain

LONG_ODDS_FIELDS = (*f.MATCH_KEYS, "kickoff_time", "matchup", "matchup_away_first", *f.QUOTE_FIELDS)
ONLY_IN_LONG_ODDS = ("market", "side", "line", "price")
# People add their own forecasts to a publisher's results.
ADDED_TO_PRESETS = (*f.FORECAST_COLUMNS, CHANCE, "pick", "model", "issued_at")


def known_names(options: Reading) -> set[str]:
    """Every plain name that marks a line as a header."""
    common = {name for names in field_names().values() for name in names}
    of_presets = {
        plain(name) for preset in presets().values() for header in preset.headers for name in header
    }
    return (common | of_presets | {plain(label) for _, label in options.map} | {"result", "margin"}) - {""}


def recognise(sheet: Sheet, options: Reading) -> Layout:
    """Each field gets the best of its sure candidates. Whether that stands is for the checks to say."""
    preset, sheet = find_preset(sheet, options.preset)
    sheet = sheet if preset.name else with_odds_as_chances(sheet)
    keys = mapped_columns(sheet, options)
    mapped = {key: column for key, column in keys.items() if not split_key(key)[0]}
    models = {name: {preset.model_field: column} for name, column in preset.find_models(sheet).items()}
    for key in keys.keys() - mapped.keys():
        models.setdefault(split_key(key)[0], {})[split_key(key)[1]] = keys[key]
    switched_off = {key for key, label in options.map if not label} - mapped.keys()

    of_preset = _by_preset(sheet, preset, set(keys.values()))
    fixed = {one.field: one.column for one in reversed(of_preset)} | mapped
    sheet, sides, fixed = _with_sides(sheet, fixed, switched_off, preset)
    if not preset.name:
        sheet = with_teams_apart(sheet, sides, keys.values())
    taken = {*keys.values(), *fixed.values(), *preset.purposes(sheet)}
    candidates = [] if preset.has_forecasts else find_candidates(sheet, sides, taken)
    if preset.name:
        added = [one for one in candidates if one.field in ADDED_TO_PRESETS or one.field.startswith("p_")]
        candidates = of_preset + added

    found: dict[str, list[int]] = {}
    for one in candidates:
        if one.is_sure and one.field not in (CHANCE, FLAG, "matchup", *switched_off):
            found.setdefault(one.field, []).append(one.column)
    found |= {field: [column] for field, column in fixed.items() if field not in switched_off}
    forecasts = bool(models or found.keys() & f.FORECAST_COLUMNS)
    is_long_odds = found.keys() >= {"market", "side"} and not forecasts and not _is_bet_log(candidates)
    found |= _times(sheet, found, mapped, candidates, forecasts, switched_off)
    columns = {
        field: _first_filled(sheet, columns)
        for field, columns in found.items()
        if columns and (field in LONG_ODDS_FIELDS if is_long_odds else field not in ONLY_IN_LONG_ODDS)
    }
    columns |= group_columns(sheet, options)
    models = {name: models[name] for name in sorted(models, key=lambda name: min(models[name].values()))}
    return Layout(sheet, preset, options, sides, columns, models, candidates, is_long_odds)


def _by_preset(sheet: Sheet, preset: Preset, taken: set[int]) -> list[Candidate]:
    """A column with one of our own names comes before the publisher's."""
    own = [
        field
        for field in (*f.LEDGER_FIELDS, "game_number", *QUOTE_COLUMNS)
        if preset.name and field in field_names()
    ]
    names = [(field, field) for field in own]
    names += [(field, name) for field, spellings in preset.fields.items() for name in spellings]
    return [
        Candidate(field, column, Name(()), True)
        for field, name in names
        for column in sheet.find(name)
        if column not in taken
    ]


def _with_sides(
    sheet: Sheet, fixed: dict[str, int], switched_off: set[str], preset: Preset
) -> tuple[Sheet, Sides, dict[str, int]]:
    """The teams come first, since a winner or a pick is known by naming one of them."""
    if switched_off & {"home", "away"}:
        return sheet, Sides(), fixed
    if preset.name:
        teams = {side: [fixed[side]] for side in ("home", "away") if {"home", "away"} <= fixed.keys()}
        return sheet, Sides("home", teams), fixed
    sides = find_sides(sheet, fixed)
    if not sides.columns and (paired := with_opponents(sheet)):
        sheet, sides = paired, find_sides(paired, fixed)
    matchups: dict[str, int] = {
        field: fixed[field] for field in ("matchup", "matchup_away_first") if field in fixed
    }
    if not (matchups or "matchup" in switched_off) and (not sides.columns or sides.scheme == "favourite"):
        candidates = find_candidates(sheet, sides, set(fixed.values()))
        matchups = {one.field: one.column for one in candidates[::-1] if one.field == "matchup"}
    if matchups:
        field, column = max(matchups.items())
        sheet, columns = split_matchup(sheet, column, field == "matchup_away_first")
        sides = replace(sides, columns=columns, scheme="home")
    elif not sides.columns and (twins := twin_sides(sheet, fixed.values())).columns:
        sides = twins
    return sheet, sides, fixed | matchups | {side: columns[0] for side, columns in sides.columns.items()}


def _is_bet_log(candidates: list[Candidate]) -> bool:
    """A market and a selection in each row are odds, unless the row also has a chance and says how it did."""
    fields = {one.field for one in candidates}
    is_a_models = any(one.field == CHANCE and "forecast" in one.name.says for one in candidates)
    results = {FLAG, "pick_won", "outcome", "score", *(["home_score"] if is_a_models else [])}
    return CHANCE in fields and bool(fields & results)


def _times(
    sheet: Sheet,
    found: Mapping[str, list[int]],
    mapped: Mapping[str, int],
    candidates: list[Candidate],
    forecasts: bool,
    switched_off: set[str],
) -> dict[str, list[int]]:
    """A day and a time of day may each be named "kickoff" or "time", so the values tell them apart."""
    named = [one.column for one in candidates if one.field == "kickoff" and one.is_sure]
    columns = list(dict.fromkeys([*found.get("kickoff_time", ()), *found.get("kickoff", ()), *named]))
    clocks = [at for at in columns if at == mapped.get("kickoff_time") or holds_clock_times(sheet, at)]
    days = [at for at in columns if at not in clocks and "kickoff" not in switched_off]
    if mapped.get("kickoff") in days:
        days = [mapped["kickoff"]]
    elif len(days) > 1:
        # Beside `fixture_date`, a bare `date` is as likely to be the day of the run.
        days.sort(key=lambda at: ("date" not in looks_of(sheet, at), plain(sheet.header[at]) == "date"))
    times = {
        "kickoff": days,
        "kickoff_time": clocks[:1] if days and "kickoff_time" not in switched_off else [],
    }

    # A bare "timestamp" is the kickoff of a match that has no other, or else when the row was made.
    stamps = [at for at in sheet.find("timestamp") if at not in mapped.values()]
    is_kickoff = not days and "home" in found and "market" not in found
    is_issue = forecasts or any(one.field == CHANCE for one in candidates)
    meaning = "kickoff" if is_kickoff else "issued_at" if is_issue else "quoted_at"
    return times | (
        {} if meaning in switched_off else {meaning: [*times.get(meaning, found.get(meaning, ())), *stamps]}
    )


def _first_filled(sheet: Sheet, columns: list[int]) -> int:
    filled = (at for at in columns if len(columns) > 1 and "empty" not in looks_of(sheet, at))
    return next(filled, columns[0])
