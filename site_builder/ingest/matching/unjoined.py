"""Telling the user, in a few lines, what was learned and which games joined nothing."""

import logging
from collections.abc import Mapping

import numpy as np
import pandas as pd

from site_builder.errors import printable, quoted
from site_builder.ingest.matching.days import days_of
from site_builder.ingest.matching.team_names import alias_lines
from site_builder.schema import fields as f
from site_builder.stats import Bools

log = logging.getLogger(__name__)

MAX_NAMED_GAMES, MAX_PROPOSALS = 3, 10


def report_names(learned: Mapping[str, str], proposed: Mapping[str, str]) -> None:
    if learned:
        other, ours = next(iter(learned.items()))
        log.info(
            f"Learned {len(learned):,} spelling{'s' * (len(learned) > 1)} of teams from the schedule, "
            f"such as {quoted(other)} for {quoted(ours)}"
        )
    if proposed:
        shown = dict(list(proposed.items())[:MAX_PROPOSALS])
        rest = f" ({len(shown)} of {len(proposed):,} are shown)" if len(shown) < len(proposed) else ""
        log.warning(
            f"These names meet the same opponents on the same days{rest}. "
            f"If they are the same teams, paste this into site.yaml:\n{alias_lines(shown)}"
        )


def report_results(name: str, results: pd.DataFrame, found: int, matches: pd.DataFrame) -> None:
    summary = f"{printable(name)}: {found:,} of {len(results):,} rows join a forecast"
    waiting = matches[~f.has_any(matches, f.RESULT_FIELDS) & matches["called_off"].isna()]
    missed = waiting[_within_dates_of(waiting, results[f.has_any(results, f.RESULT_FIELDS)])]
    log.info(f"{summary}. No result was found for {_some_games(missed)}" if len(missed) else summary)


def report_quotes(missed: pd.DataFrame, matches: pd.DataFrame, summary: str) -> None:
    if len(missed):
        expected = missed[_within_dates_of(missed, matches)]
        log.info(
            f"{summary}: {_some_games(expected)}" if len(expected) else f"{summary}, being for other dates"
        )


def _within_dates_of(table: pd.DataFrame, other: pd.DataFrame) -> Bools:
    """Games before or after all of the other file's are not expected in it."""
    days, other_days = pd.Series(days_of(table)), pd.Series(days_of(other))
    return np.asarray(~(days < other_days.min()) & ~(days > other_days.max()))


def _some_games(rows: pd.DataFrame) -> str:
    """The latest few, by name."""
    games = rows[["home", "away", "match_id"]].assign(day=days_of(rows))
    games = games.drop_duplicates().sort_values(["day", "home"])
    names = [
        str(game.match_id)
        if pd.isna(game.home)
        else f"{game.home} v {game.away}" + ("" if pd.isna(game.day) else f" ({game.day:%Y-%m-%d})")
        for game in games.tail(MAX_NAMED_GAMES).itertuples()
    ]
    rest = [f"and {len(games) - len(names):,} more"] if len(games) > len(names) else []
    return printable("; ".join([*names, *rest]))
