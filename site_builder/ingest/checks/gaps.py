"""Stopping, with a `--map` line to paste, where the files lack something that a site needs."""

import logging
from collections.abc import Sequence

from site_builder.errors import InputError, printable
from site_builder.ingest.columns.hints import likely_columns
from site_builder.ingest.columns.layout import Layout, some_of
from site_builder.ingest.columns.recognise import map_option
from site_builder.schema import fields as f

log = logging.getLogger(__name__)

FIXTURE = ("kickoff", "home", "away")
# What a forecast can be made from.
FORECASTS = ("pred_margin", "p_home", "p_away", "pred_home_score", "pred_away_score", "p_pick", "pick_margin")
WANTED_RESULT = "home_score and away_score, or actual_margin, or outcome"
WANTED_FORECAST = "pred_margin (home minus away) or p_home, and margin_sigma if you have it"
WANTED_ODDS = (
    "market, side, and line or price; or home_price, draw_price, away_price, spread_line, total_line"
)


def has_results(layout: Layout) -> bool:
    return layout.has_any(*f.RESULT_COLUMNS) or bool(layout.preset.outcome_from)


def check_names_matches(layout: Layout, by_id: bool = True) -> None:
    if not (layout.has(*FIXTURE) or (by_id and layout.has("match_id"))):
        wanted = "match_id; or " * by_id + "kickoff, home and away"
        raise InputError(_missing(layout, "naming a match", wanted, FIXTURE))


def check_has_results(layout: Layout) -> None:
    if not has_results(layout):
        raise InputError(_missing(layout, "a result", WANTED_RESULT, _result_fields(layout)))


def no_odds(layout: Layout) -> InputError:
    needed = ("price",) if layout.is_long_odds else ("market", "side", "price")
    return InputError(_missing(layout, "odds", WANTED_ODDS, needed))


def no_forecasts(layout: Layout) -> InputError:
    name = layout.sheet.name
    if layout.has_any("pred_margin", "p_home", "p_away"):
        return InputError(f"{name} holds no forecasts: the columns for them are empty. Fill them in.")
    if not has_results(layout):
        return InputError(_missing_forecast(layout))
    only_results = (
        f"{name} holds no forecasts, only results. `site-builder replay` makes baseline forecasts from them."
    )
    if likely_columns(layout).keys() & FORECASTS:
        return InputError(_missing_forecast(layout), f"Failing that, {only_results}")
    return InputError(only_results)


def check_no_forecast_is_missed(layout: Layout) -> None:
    """For a file that is about to be taken for bare results, or for the market's forecasts."""
    if layout.preset.has_forecasts or layout.is_switched_off(*FORECASTS):
        return
    if likely_columns(layout, sure=True).keys() & FORECASTS:
        raise InputError(_missing_forecast(layout) + _or_else("forecasts", "pred_margin"))


def check_nothing_is_missed(layout: Layout, results_elsewhere: bool) -> None:
    """For a file of forecasts: stop where a missed column would falsify the site, and else point it out."""
    if layout.preset.has_forecasts or not layout.ignored():
        return
    likely = likely_columns(layout, sure=True)
    if not (results_elsewhere or has_results(layout) or layout.is_switched_off(*f.RESULT_COLUMNS)):
        message = _missing(layout, "a result", WANTED_RESULT, _result_fields(layout))
        if likely.keys() & f.RESULT_COLUMNS:
            raise InputError(message + _or_else("results", "outcome"))
        log.warning(f"{message}\n  If the results are in another file, add --results FILE.")
    elif "p_draw" in likely and layout.has("p_home") and not layout.has("p_away"):
        raise InputError(
            _missing(layout, "the chance of a draw", "p_draw", ()) + _or_else("such column", "p_draw")
        )
    elif options := _options(layout, likely):
        log.warning(
            f"{layout.sheet.name}: some ignored columns look useful. To read them, add:\n    {options}"
        )


def _result_fields(layout: Layout) -> tuple[str, ...]:
    is_covered = has_results(layout) or likely_columns(layout).keys() & {"actual_margin", "score", "outcome"}
    return () if is_covered else ("home_score", "away_score")


def _missing_forecast(layout: Layout) -> str:
    needed = () if likely_columns(layout).keys() & FORECASTS else ("pred_margin",)
    wanted = WANTED_FORECAST if has_results(layout) else f"{WANTED_FORECAST}; and {WANTED_RESULT}"
    return _missing(layout, "a forecast", wanted, (*needed, *_result_fields(layout)))


def _missing(layout: Layout, what: str, wanted: str, needed: Sequence[str]) -> str:
    """The line holds every likely column, and a blank for each `needed` field that has none."""
    likely = likely_columns(layout, sure=True)
    covered = {*layout.columns, *likely}
    for field, label in likely_columns(layout).items():
        group = FORECASTS if field in FORECASTS else f.RESULT_COLUMNS if field in f.RESULT_COLUMNS else ()
        if covered.isdisjoint(group):
            likely.setdefault(field, label)
    blanks = {field: "COLUMN" for field in needed if field not in likely and not layout.has(field)}
    found = some_of([name.strip() for name in layout.sheet.header if name.strip()], 60)
    task = "Put your column's name for COLUMN" if blanks else "Check this line"
    return (
        f"{layout.sheet.name}: no column was recognised as {what}.\n"
        f"  Columns found: {printable(found)}\n"
        f"  Fields wanted: {wanted}\n"
        f"  {task}, and add it to the command:\n    {_options(layout, likely | blanks)}"
    )


def _options(layout: Layout, columns: dict[str, str]) -> str:
    """Without the fields that would only say again what another does."""
    present = {*layout.columns, *columns}
    spare = (
        set(f.RESULT_COLUMNS) if has_results(layout) or layout.is_switched_off(*f.RESULT_COLUMNS) else set()
    )
    if present >= {"home_score", "away_score"}:
        spare |= {"score", "actual_margin", "outcome"}
    if layout.has("pred_margin"):
        spare |= {"pred_home_score", "pred_away_score", "pick_margin"}
    if layout.has_any("p_home", "p_pick"):
        spare |= {"p_home", "p_pick"}
    if layout.has("pred_home_score") or layout.has("pick_margin"):
        spare.add("pred_margin")
    return " ".join(map_option(field, label) for field, label in columns.items() if field not in spare)


def _or_else(what: str, field: str) -> str:
    return f"\n  If the file has no {what}, say so with --map {field}="
