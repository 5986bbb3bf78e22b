"""Which of a log's times is the game's and which the forecast's, where their names leave it open."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from site_builder.errors import InputError
from site_builder.ingest.columns.evidence import Evidence
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.values.times import read_times
from site_builder.schema import fields as f
from site_builder.stats import Bools

# On the day of a game that has no time, a stamp before this hour is more likely a forecast than a grading.
EVENING = 18 * f.HOUR


def place_times(layout: Layout) -> Layout:
    if layout.preset.name or not layout.has("kickoff"):
        return layout
    layout = _with_gaps_filled(layout)
    has_forecasts = layout.forecasts(*f.FORECAST_COLUMNS)
    if not has_forecasts or layout.has("issued_at") or layout.is_switched_off("issued_at"):
        return layout
    if (day := _day_of_the_game(layout)) is not None:
        return layout.reading(layout.columns["kickoff"], "issued_at").reading(day, "kickoff")
    if _is_the_day_of_issue(layout):
        return layout.without("kickoff_time").reading(layout.columns["kickoff"], "issued_at")
    # What says when the odds were saved may say so of the whole row.
    shared = [layout.columns["quoted_at"]] if layout.is_guessed("quoted_at") else []
    for column in (*layout.unknown("time", "stamp", "made", "forecast", "pick"), *shared):
        says = layout.name(column).says
        is_named = says & {"time", "stamp", "made"} and not says & {"other", "market", "odds"}
        if is_named and "stamp" in layout.looks(column) and _comes_before_the_games(layout, column):
            return replace(layout, columns=layout.columns | {"issued_at": column})
    return layout


def _times(layout: Layout, column: int) -> tuple[f.Times, Bools]:
    clock = layout.columns.get("kickoff_time") if column == layout.columns["kickoff"] else None
    try:
        zone = layout.zone_of(clock, column)
        return read_times(layout.sheet.afresh(), column, clock, zone, layout.options.date_order)
    except InputError:
        return np.full(len(layout.sheet), f.NO_TIME), np.zeros(len(layout.sheet), bool)


def _with_gaps_filled(layout: Layout) -> Layout:
    """Where some games have no kickoff, another column that gives the same days fills it in."""
    sheet, kickoff = layout.sheet, layout.columns["kickoff"]
    if not (sheet.is_flat(kickoff) and sheet.text(kickoff).null_count) or layout.is_mapped("kickoff"):
        return layout
    for column in _other_days(layout):
        hours = (_times(layout, kickoff)[0] - _times(layout, column)[0]) / f.HOUR
        is_same_day = np.abs(hours[~np.isnan(hours)] - 12) < 24
        if len(is_same_day) >= 5 and is_same_day.mean() > 0.9:
            cells = pc.coalesce(sheet.text(kickoff), sheet.text(column))
            return replace(layout, sheet=sheet.with_cells(kickoff, cells))
    return layout


def _day_of_the_game(layout: Layout) -> int | None:
    """Beside a bare `date` under which games are logged again, a later day that stays the same for each."""
    if not (layout.has("home") and layout.is_guessed("kickoff")) or layout.says("kickoff") != {"time"}:
        return None
    # The games of a series may share a later day, but not their scores.
    results = [field for field in f.RESULT_COLUMNS if layout.has(field)]
    for column in _other_days(layout):
        games, loggings = (
            len(one.cells("kickoff", "home", "away", *results).drop_duplicates())
            for one in (layout.reading(column, "kickoff"), layout)
        )
        is_earlier = _times(layout, column)[0] + 24 * f.HOUR < _times(layout, layout.columns["kickoff"])[0]
        is_each_games = (
            len(layout.sheet.text(column).unique()) > 1 and not layout.sheet.text(column).null_count
        )
        if is_each_games and games < 0.8 * loggings and is_earlier.mean() < 0.1:
            return column
    return None


def _other_days(layout: Layout) -> list[int]:
    named = [at for at in layout.unknown("time", "game", "result") if "time" in layout.name(at).says]
    return [at for at in named if layout.looks(at) & {"date", "stamp"} == {"date"}]


def _is_the_day_of_issue(layout: Layout) -> bool:
    """Each run logs every fixture to come: a team has several opponents a day, and each pair many days."""
    if layout.has_results or not layout.has("home") or layout.says("kickoff") != {"time"}:
        return False
    if not layout.is_guessed("kickoff") or layout.has("kickoff_time"):
        return False
    games = layout.cells("kickoff", "home", "away").dropna().drop_duplicates()
    teams = games.melt("kickoff", value_name="team")
    is_repeated = games.duplicated(["home", "away"]).mean() > 0.5
    is_crowded = teams.duplicated(["kickoff", "team"], keep=False).mean() > 0.5
    return bool(is_repeated and is_crowded and _times(layout, layout.columns["kickoff"])[1].all())


def _comes_before_the_games(layout: Layout, column: int) -> bool:
    """A stamp of grading comes after them, and that of a whole file is the same in every row."""
    stamps, (kickoffs, is_date) = _times(layout, column)[0], _times(layout, layout.columns["kickoff"])
    is_known, is_settled = ~np.isnat(stamps) & ~np.isnat(kickoffs), ~np.isnan(Evidence(layout).result)
    judged = is_known & is_settled if is_settled.any() else is_known
    is_before = stamps < kickoffs + is_date * EVENING
    return bool(len(np.unique(stamps[is_known])) > 1 and judged.any() and is_before[judged].mean() > 0.5)
