"""Kinds of forecast that are not scored yet. Their rows are not games, and must never be counted as games."""

import re

import pandas as pd

from site_builder.errors import InputError, quoted
from site_builder.ingest.columns.forecast_ways import CHANCES, MARGINS
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import looks_of
from site_builder.ingest.columns.names import words_of

# Each is matched against the words of a column's name.
QUANTILE = re.compile(
    r"\b(q|p|pct|quantile|percentile) (0 )?(\d\d|0\d+|\d\d 5|975)\b|\b(q|quantile) (0 )?\d$"
    r"|^(0 \d+|\d+ (5 )?%)$|\d (th|st) (percentile|pct)"
)
QUANTILE_LEVEL = re.compile(r"(quantile|percentile|q|tau)( level)?|output type id")
DRAW = re.compile(r"\b(draw|sample|sim|simulation|iter|iteration|run) \d+$")
DRAW_NUMBER = re.compile(
    r"(draw|sample|sim|simulation|iter|iteration|trial|replicate|rep)( (id|no|num|number|index|idx))?"
)
PRIZE = re.compile(
    r"champ|title|playoff|postseason|releg|promot|\bmake|\bmade|advance|qualif|\btop \d|\brd \d"
    r"|final (four|4|rank)|\bwin (the )?(league|div|conf|cup|series|tourn|final|super|world|ws|sb)"
    r"|outright|\bmvp|semi|\b(sf|qf)$"
)
ENTRANT = re.compile(r"(team|club|school|player|driver|country|candidate)( name| id)?|name")


def check_is_scored(layout: Layout) -> None:
    if layout.preset.name or layout.is_long_odds:
        return
    names = {at: " ".join(words_of(label)) for at, label in enumerate(layout.sheet.header)}
    kinds = (
        (_season_odds, "season-long odds", "one forecast for each game"),
        (_quantiles, "quantiles", "each game's mean margin and its standard deviation"),
        (_draws, "simulation draws", "each game's mean margin and its standard deviation, or its chances"),
    )
    for find, kind, instead in kinds:
        if columns := find(layout, names):
            raise InputError(
                f"{layout.sheet.name}: it holds {kind}, as column {quoted(layout.name_of(columns[0]))} "
                f"shows. Season-long odds, quantiles and simulation draws are not scored yet. "
                f"Give {instead}."
            )


def _season_odds(layout: Layout, names: dict[int, str]) -> list[int]:
    """A team with no opponent, and a chance of some prize or the same question asked again and again."""
    entrants = [at for at, name in names.items() if ENTRANT.fullmatch(name)]
    if not entrants or layout.has("home") or any("opp" in name for name in names.values()):
        return []
    looks = {at: looks_of(layout.sheet, at) for at in names}
    chances = [at for at in names if looks[at] & {"fraction", "chance"}]
    if prizes := [at for at in chances if PRIZE.search(names[at])]:
        return prizes
    keys = [entrants[0], *(at for at, name in names.items() if name in ("season", "year"))]
    outcomes = [at for at in names if "flag" in looks[at]]
    questions = len(_cells(layout, keys).drop_duplicates())
    never_changes = len(_cells(layout, keys + outcomes).drop_duplicates()) == questions
    return chances if outcomes and never_changes and len(layout.sheet) >= 3 * questions > 3 else []


def _quantiles(layout: Layout, names: dict[int, str]) -> list[int]:
    levels = [
        at for at, name in names.items() if QUANTILE_LEVEL.fullmatch(name) and _repeats_games(layout, 2)
    ]
    wide = [at for at, name in names.items() if QUANTILE.search(name) and "over" not in name]
    wide = [at for at in wide if looks_of(layout.sheet, at) & {"signed", "positive"}]
    return levels or (wide if len(wide) > 1 and not _has_another_forecast(layout, wide) else [])


def _draws(layout: Layout, names: dict[int, str]) -> list[int]:
    numbers = [at for at, name in names.items() if DRAW_NUMBER.fullmatch(name)]
    numbers = [at for at in numbers if looks_of(layout.sheet, at) & {"count", "flag"} == {"count"}]
    wide = [at for at, name in names.items() if DRAW.search(name)]
    if numbers and _repeats_games(layout, 3):
        return numbers
    return wide if len(wide) >= 3 and not _has_another_forecast(layout, wide) else []


def _has_another_forecast(layout: Layout, columns: list[int]) -> bool:
    """A mean or a chance beside them is scored, and they are ignored."""
    forecasts = [
        one.columns[field] for one in layout.by_model() for field in (*CHANCES, *MARGINS) if one.has(field)
    ]
    return bool(forecasts) and not set(forecasts) & set(columns)


def _repeats_games(layout: Layout, times: int) -> bool:
    keys = [
        layout.columns[field]
        for field in ("match_id", "kickoff", "home", "away", "model")
        if layout.has(field)
    ]
    return not keys or len(layout.sheet) >= times * len(_cells(layout, keys).drop_duplicates())


def _cells(layout: Layout, columns: list[int]) -> pd.DataFrame:
    return pd.DataFrame({at: layout.sheet.text(at).to_pandas() for at in columns})
