"""Stopping where a file lacks what a site needs, or where an ignored column would change a figure."""

import logging
from collections.abc import Sequence

from site_builder.errors import InputError, printable, quoted
from site_builder.ingest.columns.candidates import CHANCE
from site_builder.ingest.columns.chance_ways import draw_ways
from site_builder.ingest.columns.forecast_ways import (
    CHANCES,
    MARGINS,
    forecast_ways,
    further_ways,
    sigma_ways,
)
from site_builder.ingest.columns.key_ways import day_ways, model_ways, team_ways
from site_builder.ingest.columns.layout import Layout, some_of
from site_builder.ingest.columns.looks import are_near_one, filled_rows, sums_to_one
from site_builder.ingest.columns.markets import market_ways
from site_builder.ingest.columns.quote_rows import QUOTE_COLUMNS
from site_builder.ingest.columns.result_ways import exact_ways, result_ways
from site_builder.ingest.doubt import Doubt, Way, show_columns
from site_builder.schema import fields as f

log = logging.getLogger(__name__)

WANTED_RESULT = "home_score and away_score, or actual_margin, or outcome"
WANTED_FORECAST = "pred_margin (home minus away) or p_home, and margin_sigma if you have it"
WANTED_ODDS = (
    "market, side, and line or price; or home_price, draw_price, away_price, spread_line, total_line"
)
OF_WHAT_HAPPENED = ("actual", "result", "correct", "winner", "win", "score", "margin", "game", "home", "away")
TWINS = (("home_score", "away_score"), ("pred_home_score", "pred_away_score"))


def check_no_column_is_missed(layout: Layout, may_forecast: bool) -> None:
    """Before the rows are read. Without this, a file of forecasts could pass for bare results."""
    if layout.preset.has_forecasts or layout.is_long_odds:
        return
    for field, twin in (*TWINS, *(pair[::-1] for pair in TWINS)):
        if layout.has(twin) and not layout.has(field) and (ways := _each(layout, field)):
            raise _missing(layout, field, f"{field}, to go with {twin}", ways)
    if not may_forecast:
        return
    forecasts = (*CHANCES, *MARGINS)
    has_forecast = layout.models or layout.has_any(*forecasts) or layout.is_switched_off(*forecasts)
    if not has_forecast:
        chances = [one.column for one in layout.spare(CHANCE, *CHANCES) if "chance" in one.name.says]
        if (ways := forecast_ways(layout)) or (chances and not layout.has("pred_total")):
            ways = _teams_first(layout, ways)
            raise _missing(layout, "a forecast", WANTED_FORECAST, ways, "pred_margin", chances)
    if ways := model_ways(layout):
        raise _missing(layout, "the model, though games have several forecasts", "model", ways, "model")
    is_lone = layout.has("p_home") != layout.has("p_away") and not layout.has("p_draw")
    if is_lone and (ways := draw_ways(layout)):
        raise _missing(layout, "the chance of a draw", "p_draw", ways, "p_draw")


def check_finds_results(layout: Layout) -> None:
    """For a file of forecasts, where no other file has results."""
    if layout.has_results or layout.preset.has_forecasts or layout.is_switched_off(*f.RESULT_COLUMNS):
        return
    ways = result_ways(layout)
    told = [at for at in layout.unknown(*OF_WHAT_HAPPENED) if _says_what_happened(layout, at)]
    if ways or told:
        raise _missing(layout, "a result", WANTED_RESULT, _teams_first(layout, ways), "outcome", told)
    if layout.ignored():
        log.warning(
            f"{layout.sheet.name}: no column was recognised as a result. Name it with --map, as "
            f"{WANTED_RESULT}; or, if the results are in another file, add --results FILE."
        )


def unread_ways(layout: Layout, results_elsewhere: bool) -> list[Way]:
    """What a file of forecasts could add to a site that is sound without it."""
    if layout.preset.has_forecasts or not layout.ignored():
        return []
    if layout.has("p_yes"):
        return market_ways(layout)
    ways = [*team_ways(layout)[:1], *day_ways(layout), *further_ways(layout), *sigma_ways(layout)[:1]]
    return [*ways, *(exact_ways(layout) if layout.has_results and not results_elsewhere else [])]


def warn_of_uneven_chances(layout: Layout) -> None:
    """No line can offer such a model, so its author is told why."""
    for columns in layout.spare_by_tag(*f.PROBABILITY_FIELDS).values():
        three = list(columns.values())
        if len(three) == 3 and are_near_one(layout.sheet, three) and not sums_to_one(layout.sheet, three):
            log.warning(
                f"{layout.sheet.name}: columns {', '.join(quoted(layout.name_of(at)) for at in three)} look "
                "like a model's chances, but in some rows they do not sum to within 0.02 of 1. "
                "Correct those to have them scored."
            )


def check_names_matches(layout: Layout, dated: bool = False) -> None:
    """Teams alone can join a forecast to its result, but only dates put the games in order."""
    has_teams = layout.has("home", "away")
    if (has_teams and layout.has("kickoff")) if dated else (has_teams or layout.has("match_id")):
        return
    ways = day_ways(layout) if has_teams else team_ways(layout)
    wanted = "kickoff, home and away" if dated else "match_id; or home and away, with kickoff if you have it"
    raise _missing(layout, "naming a match", wanted, ways)


def check_has_results(layout: Layout) -> None:
    if not layout.has_results:
        raise _missing(layout, "a result", WANTED_RESULT, result_ways(layout))


def no_odds(layout: Layout) -> InputError:
    return _missing(layout, "odds", WANTED_ODDS, [])


def no_forecasts(layout: Layout) -> InputError:
    name = layout.sheet.name
    if layout.models or layout.has_any("pred_margin", "p_home", "p_away"):
        return InputError(f"{name} holds no forecasts: the columns for them are empty. Fill them in.")
    # Once the results are known, the odds can be scored.
    has_odds = layout.has_any(*QUOTE_COLUMNS) and not layout.has_results
    ways = _teams_first(layout, result_ways(layout) if has_odds else [])
    only_results = (
        f"{name} holds no forecasts, only results. `site-builder replay` makes baseline forecasts from them."
    )
    if layout.has_results and (layout.preset.name or not layout.ignored()):
        return InputError(only_results)
    missing = _missing(layout, "a forecast", WANTED_FORECAST, ways)
    return Doubt(f"{missing}\nFailing that, {only_results}", *ways) if layout.has_results else missing


def _teams_first(layout: Layout, ways: list[Way]) -> list[Way]:
    """A pick or a winner can be known only once the teams are."""
    return [*team_ways(layout), *ways]


def _says_what_happened(layout: Layout, column: int) -> bool:
    says = layout.name(column).says
    is_named = says & {"actual", "result", "correct"} or says == {"win"}
    # Words that differ from row to row under a plain name are results too, if in a code of their own.
    is_coded = "" not in says and "text" in layout.looks(column) and _varies(layout, column)
    return bool(is_named and (is_coded or layout.looks(column) & {"number", "flag", "score"}))


def _varies(layout: Layout, column: int) -> bool:
    return len(filled_rows(layout.sheet, column).text(column).unique()) > 1


def _each(layout: Layout, field: str) -> list[Way]:
    return [{field: layout.name_of(one.column)} for one in layout.spare(field)]


def _missing(
    layout: Layout, what: str, wanted: str, ways: Sequence[Way], waiver: str = "", shown: Sequence[int] = ()
) -> Doubt:
    sheet = layout.sheet
    found = some_of([name.strip() for name in dict.fromkeys(sheet.header) if name.strip()], 60)
    likely = [*(sheet.find(label)[0] for way in ways for label in way.values()), *shown]
    return Doubt(
        f"{sheet.name}: no column was recognised as {what}.\n"
        f"  Columns found: {printable(found)}\n"
        f"  Fields wanted, each with --map FIELD=COLUMN: {wanted}"
        + (f"\n  If the file has none, say so with --map {waiver}=" if waiver else "")
        + show_columns(sheet, likely or layout.ignored()),
        *ways,
    )
