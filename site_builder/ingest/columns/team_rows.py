"""Rows from one team's point of view, or the winner's, turned into rows about games."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from site_builder.errors import InputError
from site_builder.ingest.checks.agreement import MIN_GAMES
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import parse_flags
from site_builder.ingest.doubt import show_rows
from site_builder.ingest.formats.sheet import as_mask
from site_builder.ingest.matching.join import turned
from site_builder.schema import fields as f
from site_builder.stats import Bools, Floats

# How far a game's two rows may differ, through rounding.
TOLERANCES = {"p_home": 0.02 + 1e-9, "pred_margin": 0.51}


def is_from_one_side(layout: Layout, rows: pd.DataFrame) -> bool:
    """Tennis results, for one, call the winner player 1."""
    if layout.sides.scheme in ("home", "favourite"):
        return False
    lead = f.lead_of(rows)
    return layout.sides.scheme in ("team", "winner") or bool(
        np.sum(lead > 0) >= MIN_GAMES and not np.any(lead < 0)
    )


def as_games(layout: Layout, rows: pd.DataFrame) -> pd.DataFrame:
    """The home side comes first. Where both teams have a row, the turned one is a duplicate."""
    at_home = _at_home(layout)
    is_second = (rows["home"] > rows["away"]).to_numpy()
    by_name = _turned(rows, is_second)
    games = by_name.assign(
        day=rows["kickoff"].dt.floor("D"), lead=np.where(rows["kickoff"].isna(), f.lead_of(by_name), 0)
    )
    game = games.groupby(["home", "away", "day", "lead", "season", "model"], dropna=False).ngroup()
    readable = pd.Series(is_second).where(rows["left_out"].isna())
    has_mirror = (readable.groupby(game).transform("nunique") == 2).to_numpy()
    if layout.sides.scheme != "team":
        # The winner must not always be the first side, or every forecast would be of a win.
        has_mirror, is_turned = (
            np.zeros(len(rows), bool),
            np.where(np.isnan(at_home), is_second, at_home == 0),
        )
    else:
        _check_mirrors_agree(layout, by_name, game, is_second)
        is_turned = np.where(np.isnan(at_home), is_second & has_mirror.any(), at_home == 0)
    rows = _turned(rows, is_turned)
    return rows.assign(
        neutral=rows["neutral"].fillna(pd.Series(np.isnan(at_home), dtype=float)),
        left_out=rows["left_out"].mask(is_turned & has_mirror & readable.notna(), f.DUPLICATE),
        is_turned=is_turned,
    )


def _at_home(layout: Layout) -> Floats:
    """1 where the row's team is at home, 0 where it is away, and NaN where neither side is."""
    if not layout.has("at_home"):
        return np.full(len(layout.sheet), np.nan)
    cells = pc.utf8_lower(layout.sheet.text(layout.columns["at_home"]))
    home, away = (
        as_mask(pc.match_substring_regex(cells, words))
        for words in (r"^(h|home|vs?\.?)$", "^(a|away|road|@|at)$")
    )
    if not (home | away).any():
        return parse_flags(layout.sheet, layout.columns["at_home"])
    # Schedules that mark away games with @ leave the home games blank.
    return np.select([home | (as_mask(cells.is_null()) & ~home.any()), away], [1, 0], np.nan)


def _turned(rows: pd.DataFrame, where: Bools) -> pd.DataFrame:
    # A lone chance stays a lone p_home, so that a game's two rows can be compared.
    is_lone = rows["p_away"].isna()
    rows = rows.assign(
        p_away=rows["p_away"].fillna((1 - rows["p_home"] - rows["p_draw"].fillna(0)).round(15))
    )
    rows = turned(rows, where)
    return rows.assign(p_away=rows["p_away"].mask(is_lone))


def _check_mirrors_agree(
    layout: Layout, rows: pd.DataFrame, game: "pd.Series[int]", is_second: Bools
) -> None:
    figures = rows[list(TOLERANCES)].assign(result=f.lead_of(rows))
    first, second = (
        figures[side].groupby(game[side]).mean().reindex(game) for side in (~is_second, is_second)
    )
    differs = ((first - second).abs() > [*TOLERANCES.values(), 0]).any(axis=1).to_numpy()
    if differs.any():
        fields = ("home", "away", *f.FORECAST_COLUMNS, *f.RESULT_COLUMNS)
        raise InputError(
            f"{layout.sheet.name}: the two teams' rows for a game disagree. Make them mirror each other, or "
            "keep one row a game."
            + show_rows(layout.sheet, differs, [layout.columns[name] for name in fields if layout.has(name)])
        )
