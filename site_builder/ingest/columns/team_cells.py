"""Cells that name a team beside a number: `Owls -3.5`, `Owls (61%)`, `Owls 2-1 Rams`, `Rams 1, Owls 2`."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.columns.looks import LETTER, MOST, filled_rows
from site_builder.ingest.columns.names import parse_name
from site_builder.ingest.columns.sides import Sides, parse_side
from site_builder.ingest.formats.sheet import Sheet, as_mask
from site_builder.schema import fields as f
from site_builder.stats import Floats

TEAM, NUMBER = rf"^(?P<team>.*?{LETTER}.*?)", r"\d+(?:\.\d+)?"
LINE = rf"{TEAM} +\(?(?P<sign>[-+−]|by )(?P<size>{NUMBER})\)?$"
CHANCE = rf"{TEAM}[ :,(-]+(?P<chance>{NUMBER} ?%)\)?$"
SCORES = (
    rf"{TEAM} (?P<own>{NUMBER}) ?[-–:] ?(?P<other>{NUMBER})(?: \D.*)?$",
    rf"{TEAM} (?P<own>{NUMBER}) ?[-–,@] .*{LETTER}.* (?P<other>{NUMBER})$",
)


def with_teams_apart(sheet: Sheet, sides: Sides, mapped: Collection[int]) -> Sheet:
    """A line becomes a number in the home side's view. A chance or a score gains columns of its own."""
    if not sides.columns:
        return sheet
    sheet = _with_keys_gathered(sheet, sides)
    for column, label in enumerate(sheet.header):
        says = parse_name(label, sides.words).says
        is_forecast = bool(says & {"forecast", "guess"})
        if not sheet.is_flat(column) or says & {"home", "away", "other", "likeliest", "bet"}:
            continue
        if says & {"spread", "margin"} and "pick" not in says:
            sheet = _with_line(sheet, column, sides, as_margin=is_forecast or "margin" in says)
        elif column not in mapped and (is_forecast or says & {"pick", "score", "result", "actual"}):
            sheet = _with_scores(_with_chance(sheet, column, sides), column, sides)
    return sheet


def _with_keys_gathered(sheet: Sheet, sides: Sides) -> Sheet:
    """JSON keyed by team has `probs.Owls` and `probs.Rams`. They become `probs.home` and `probs.away`."""
    if not any("." in label for label in sheet.header):
        return sheet
    teams = {side: sheet.text(columns[0]) for side, columns in sides.columns.items()}
    names = {name for cells in teams.values() for name in cells.unique().to_pylist()}
    gathered: dict[str, pa.ChunkedArray] = {}
    header = list(sheet.header)
    for column, label in enumerate(sheet.header):
        splits = [(label[:at], label[at + 1 :]) for at, letter in enumerate(label) if letter == "."]
        for parent, team in [one for one in splits if one[1] in names and sheet.is_flat(column)][:1]:
            # A column with no name is neither read nor listed.
            header[column] = ""
            for side, cells in teams.items():
                own = pc.if_else(pc.equal(cells, team), sheet.text(column), None)
                gathered[f"{parent}.{side}"] = pc.coalesce(own, gathered.get(f"{parent}.{side}", own))
    return replace(sheet, header=header).with_columns(gathered)


def _with_line(sheet: Sheet, column: int, sides: Sides, as_margin: bool) -> Sheet:
    if not (found := _split(sheet, column, sides, LINE)):
        return sheet
    parts, for_home = found
    is_getting_points = as_mask(pc.equal(pc.struct_field(parts, "sign"), "+"))
    # A lone plus for every team is a margin of victory, and no handicap.
    sign = np.where(is_getting_points & ~(as_margin & is_getting_points[~np.isnan(for_home)].all()), -1, 1)
    margin = for_home * sign * np.asarray(pc.struct_field(parts, "size").cast(pa.float64()))
    numbers = pa.array(margin + 0 if as_margin else 0 - margin, from_pandas=True).cast(pa.large_string())
    return sheet.with_cells(column, pc.coalesce(numbers, sheet.text(column)))


def _with_chance(sheet: Sheet, column: int, sides: Sides) -> Sheet:
    if not (found := _split(sheet, column, sides, CHANCE)):
        return sheet
    teams, chances = (pc.struct_field(found[0], part) for part in ("team", "chance"))
    picks = sheet.with_cells(column, pc.coalesce(teams, sheet.text(column)))
    return picks.with_columns({"pick chance": chances})


def _with_scores(sheet: Sheet, column: int, sides: Sides) -> Sheet:
    for parts, for_home in filter(None, (_split(sheet, column, sides, shape) for shape in SCORES)):
        own, other = (pc.struct_field(parts, part) for part in ("own", "other"))
        is_home = pa.array(for_home > 0, mask=np.isnan(for_home))
        label = sheet.header[column].strip()
        home, away = pc.if_else(is_home, own, other), pc.if_else(is_home, other, own)
        return sheet.with_columns({f"{label} (home score)": home, f"{label} (away score)": away})
    return sheet


def _split(sheet: Sheet, column: int, sides: Sides, shape: str) -> tuple[pa.ChunkedArray, Floats] | None:
    """The parts of each cell, with 1 where its team is the home side and −1 where it is the visitor."""
    if not pa.types.is_large_string(sheet.columns[column].type) or not _has_shape(sheet, column, shape):
        return None
    parts = pc.extract_regex(sheet.text(column), shape)
    teams = sheet.with_cells(column, pc.struct_field(parts, "team"))
    side, unknown = parse_side(teams, column, sides)
    is_known = unknown.sum() <= (1 - MOST) * as_mask(parts.is_valid()).sum()
    return (parts, np.where(side == f.DRAW, np.nan, f.DRAW - side)) if is_known else None


def _has_shape(sheet: Sheet, column: int, shape: str) -> bool:
    cells = filled_rows(sheet.head(2000), column).text(column)
    return bool(len(cells)) and np.mean(pc.match_substring_regex(cells, shape)) >= MOST
