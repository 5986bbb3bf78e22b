"""What is true of a match, whichever of its rows says it."""

import numpy as np
import pandas as pd

from site_builder.errors import MAX_LISTED, InputError, printable, quoted
from site_builder.ingest.doubt import Doubt
from site_builder.ingest.matching.days import DAY
from site_builder.ingest.matching.kickoffs import with_exact_kickoffs
from site_builder.schema import fields as f
from site_builder.schema.dataset import group_codes
from site_builder.stats import Bools, Ints

MATCH_FACTS = (
    *("season", "kickoff", "stage", "neutral", "home", "away"),
    *(*f.GAMES_PLAYED_FIELDS, *f.RESULT_FIELDS, "overtime", "called_off", "settled_at"),
)
OR_TWO_GAMES = "if they are different games, give them different ids."


def share_match_facts(rows: pd.DataFrame) -> pd.DataFrame:
    """Fill each row from the other rows of its match. Different results are an error."""
    match = rows["match"].to_numpy()
    if match.max() + 1 == len(rows):
        return rows
    rows = _settle_called_off(rows)
    _reject_contradictions(rows)
    filled: dict[str, object] = {}
    for field in MATCH_FACTS:
        known = rows[field].notna().to_numpy()
        if known.any() and not known.all():
            source = np.where(known, np.arange(len(rows)), first_known(match, known))
            filled |= {
                name: rows[name].array.take(source) for name in (field, f"{field}_is_date") if name in rows
            }
    rows = rows.assign(**filled)
    # A shoot-out's winner and a mark of overtime say more than a draw and a plain final do.
    for field, says_more in (("outcome", _has_winner(rows)), ("overtime", rows["overtime"].to_numpy() == 1)):
        if says_more.any():
            rows[field] = rows[field].to_numpy()[first_known(match, says_more)]
    return with_exact_kickoffs(rows, rows, match)


def _has_winner(rows: pd.DataFrame) -> Bools:
    return np.asarray((rows["outcome"] == f.HOME) | (rows["outcome"] == f.AWAY))


def _settle_called_off(rows: pd.DataFrame) -> pd.DataFrame:
    """A game that was called off did not end 0–0. With any other result, it was played in the end."""
    match, is_off = rows["match"].to_numpy(), rows["called_off"].notna().to_numpy()
    if not is_off.any():
        return rows
    is_placeholder = np.isin(match, match[is_off]) & (rows["home_score"] == 0) & (rows["away_score"] == 0)
    # A row under a later date than the one that was called off is the rearranged game.
    is_placeholder &= ~(
        rows["kickoff"] >= rows["kickoff"].where(is_off).groupby(match).transform("max") + DAY
    )
    rows = rows.assign(**{field: rows[field].mask(is_placeholder) for field in f.RESULT_FIELDS})
    was_played = np.isin(match, match[f.has_any(rows, f.RESULT_FIELDS) & ~is_off])
    return rows.assign(called_off=rows["called_off"].mask(was_played))


def _reject_contradictions(rows: pd.DataFrame) -> None:
    match, margin = rows["match"].to_numpy(), f.margin_of(rows)
    by_score = np.where(margin == 0, np.nan, f.outcome_of(rows))
    winner = rows["outcome"].where(_has_winner(rows)).to_numpy()
    for values in (f.total_of(rows), margin, by_score, winner):
        first = first_known(match, ~np.isnan(values))
        differs = np.abs(values - values[first]) > 0
        reject_pairs(rows, first, differs, f"has two different results. Correct one; {OR_TWO_GAMES}")
    home, away = rows["home"].cat.codes.to_numpy(), rows["away"].cat.codes.to_numpy()
    first = first_known(match, home >= 0)
    swapped = (home >= 0) & (home != away) & (home == away[first]) & (away == home[first])
    problem = f"has its home and away sides both ways round. Make them agree; {OR_TWO_GAMES}"
    reject_pairs(rows, first, swapped, problem)
    far_apart = np.abs(rows["kickoff"].to_numpy() - rows["kickoff"].to_numpy()[first]) > 2 * DAY
    other_teams = (home >= 0) & (away >= 0) & (home != home[first]) & (away != away[first])
    problem = f"has two dates and two pairs of teams. Correct one; {OR_TWO_GAMES}"
    reject_pairs(rows, first, far_apart & other_teams, problem)


def first_known(group: Ints, known: Bools) -> Ints:
    """For each row, its group's first row that is `known`, or else itself."""
    first = np.full(group.max(initial=-1) + 1, len(group))
    np.minimum.at(first, group[known], np.flatnonzero(known))
    return np.where(first[group] < len(group), first[group], np.arange(len(group)))


def reject_pairs(rows: pd.DataFrame, other: Ints, bad: Bools, problem: str) -> None:
    """Stop on each `bad` row, naming its line and that of its `other` row."""

    def message(position: int) -> str:
        pair = rows.take([other[position], position])
        places = sorted(zip(pair["origin"], pair["line"], strict=True))
        where = " and ".join(f"{printable(origin)}, line {line}" for origin, line in places)
        row = rows.iloc[position]
        name = f"{row['home']} v {row['away']}" if pd.isna(row["match_id"]) else row["match_id"]
        return f"{where}: match {quoted(name)} {problem}"

    if not bad.any():
        return
    error = InputError(*map(message, np.flatnonzero(bad)[:MAX_LISTED].tolist()), total=int(bad.sum()))
    # Each day's file may number its games from 1, or an id may name only the teams.
    fixture = group_codes(rows.assign(day=rows["kickoff"].dt.floor("D")), ["day", "home", "away"])
    is_turned = rows["home"].array == rows["away"].array.take(other)
    are_other_games = (fixture != fixture[other]) & ~is_turned
    raise Doubt(str(error), {"match_id": ""}) if are_other_games[bad].mean() > 0.5 else error
