"""One game that a log has twice: under two ids, under two nearby dates, or once with no date.

Each match is compared with the one `before` it between the same teams. A *link* joins two that are one game.
"""

import logging

import numpy as np
import pandas as pd

from site_builder.errors import counted, printable, quoted
from site_builder.ingest.matching.days import DAY, MIN_HABIT_GAMES, TEAMS, ZONE_SLIP, has_time_of_day
from site_builder.ingest.matching.double_headers import chance_of_agreeing, chance_of_one_result, coincidences
from site_builder.schema import fields as f
from site_builder.schema.dataset import one_row_a_match

log = logging.getLogger(__name__)

NEAR, ALL_DAYS = 3 * DAY, 2**18
# Ids and dates are the author's own word, so only results that agree far beyond chance overrule them:
# at this level of significance, and with no more than this share of the links likely to be coincidences.
BEYOND_CHANCE, MAX_COINCIDENCES = 0.01, 0.1
# Across days, results must vary as scores do. Two games of a series often have the same winner.
MAX_CHANCE_OF_ONE_RESULT = 0.15
NEARLY_ALL = 0.9


def with_one_id_a_game(ledger: pd.DataFrame) -> pd.DataFrame:
    """Each such game takes the first id that it was given. With none, the same table comes back."""
    matches = one_row_a_match(ledger)
    games = _near_another(matches)
    if games.empty or _is_copied_on_purpose(games, matches):
        return ledger
    game = _first_of_each(games, chance_of_one_result(matches))
    again = games.assign(game=game)[game.duplicated(keep=False)]
    if again.empty:
        return ledger
    again = again.assign(is_dated=again["kickoff"].notna())
    again = again.sort_values(["id_given", "is_dated", "file", "origin", "line"], ascending=[0, 0, 1, 1, 1])
    first = again.groupby("game")[["match_id", "id_given"]].transform("first").set_axis(again["match"])
    log.info(
        f"Counted once: {counted(again['game'].nunique(), 'game')} logged again under another id or date, "
        f"such as {quoted(first['match_id'].iloc[0])}"
    )
    is_again = ledger["match"].isin(first.index)
    return ledger.assign(
        is_relogged=is_again,
        match_id=ledger["match_id"].mask(is_again, ledger["match"].map(first["match_id"])),
        id_given=ledger["id_given"] | ledger["match"].isin(first.index[first["id_given"]]),
    )


def _first_of_each(games: pd.DataFrame, chance: float) -> pd.Series:
    """For each match, the first that is the same game. Results link them, and then ids and times do."""
    graded = games[f.has_any(games, f.RESULT_FIELDS)]
    pairs = _compared(graded)
    links = [_agree_beyond_chance(pairs[pairs["same_day"] & pairs["has_id"]], chance)]
    if chance <= MAX_CHANCE_OF_ONE_RESULT:
        agrees = _agree_beyond_chance(pairs[~pairs["same_day"]], chance)
        is_rematch = agrees & pairs["forecast_after"][agrees.index]
        _point_out_copied_results(graded.loc[is_rematch.index[is_rematch]])
        links.append(agrees & ~is_rematch)
    game = games["match"].copy()
    game.update(_chained(graded["match"], pd.concat(links)))
    firsts = games[~game.duplicated()]
    graded_at_once, pairs = pairs[pairs["same_time"]], _compared(firsts)
    # Some feeds give a double-header's games one time. Those are forecast together, and end differently.
    is_habit = (
        graded_at_once["agree"].any() or (pairs["same_time"] & pairs["reissued"]).sum() >= MIN_HABIT_GAMES
    )
    trusts_times = is_habit and not graded_at_once["differ"].any()
    is_linked = ~pairs["differ"] & (pairs["lacks_id"] | (pairs["same_time"] & pairs["has_id"] & trusts_times))
    return game.map(_chained(firsts["match"], is_linked).set_axis(firsts["match"]))


def _point_out_copied_results(rematches: pd.DataFrame) -> None:
    if len(rematches):
        first = rematches.iloc[0]
        log.warning(
            f"{printable(first['origin'])}, line {first['line']}: {quoted(first['match_id'])} has the very "
            f"score of its teams' game just before ({counted(len(rematches), 'game')} in all). "
            "Each counts as a game of its own, so check that the score was not copied."
        )


def _near_another(matches: pd.DataFrame) -> pd.DataFrame:
    """The matches of each `pair` of teams that may meet twice within days, in order of `time`."""
    time = matches["kickoff"].fillna(matches["issued_at"])
    competition, home, away = (matches[key].cat.codes.to_numpy().astype(np.int64) for key in TEAMS)
    teams = len(matches["home"].cat.categories)
    pair = np.where((home >= 0) & (away >= 0), (competition * teams + home) * teams + away, -1)
    # Sorting one number for a pair and a day is several times as fast as grouping.
    day = time.to_numpy().astype("datetime64[D]")
    dated = np.sort((pair * ALL_DAYS + day.view(np.int64) % ALL_DAYS)[~np.isnat(day)])
    near = dated[1:][np.diff(dated) <= NEAR / DAY] // ALL_DAYS
    wanted = (pair >= 0) & pd.Index(pair).isin(np.append(near, pair[np.isnat(day)]))
    games = matches.assign(pair=pair, time=time, number=matches.get("game_number", np.nan))[wanted]
    return games.sort_values(["pair", "time", "file", "origin", "line"])


def _is_copied_on_purpose(games: pd.DataFrame, matches: pd.DataFrame) -> bool:
    """A log that has every forecast again, word for word but for its id, means its ids."""
    is_copy = games.duplicated(["pair", "time", "model", *f.FORECAST_FIELDS], keep=False) & games["id_given"]
    return bool(is_copy.sum() > NEARLY_ALL * len(matches))


def _compared(games: pd.DataFrame) -> pd.DataFrame:
    """For each game that no number, date or time of day tells from the one before: how the two compare."""
    before = games.shift()
    gap = games["time"] - before["time"]
    same_day = games["kickoff"].dt.floor("D") == before["kickoff"].dt.floor("D")
    is_timed = pd.Series(has_time_of_day(games), games.index)
    both_timed = is_timed & is_timed.shift(fill_value=False)
    is_told_apart = (gap > NEAR) | (same_day & both_timed & (gap >= f.SAME_KICKOFF))
    is_told_apart |= games["number"].fillna(1).clip(lower=1).diff() != 0
    changes = pd.DataFrame(
        {"margin": f.margin_of(games), "total": f.total_of(games), "outcome": f.outcome_of(games)},
        games.index,
    ).diff()
    ids = games["id_given"].astype(int).rolling(2).sum()
    pairs = {
        "same_day": same_day,
        "same_time": both_timed & (gap == 0 * DAY) & f.has_forecast(games),
        "reissued": games["issued_at"].diff().abs() >= f.HOUR,
        # Forecast once the other had begun, for a kickoff of its own that no slip of zone explains.
        "forecast_after": both_timed
        & (gap > ZONE_SLIP)
        & games["issued_at"].between(before["kickoff"], games["kickoff"], inclusive="neither"),
        "has_id": ids > 0,
        "lacks_id": same_day & (ids == 1),
        "differ": (changes.abs() > 0).any(axis=1),
        "agree": (changes == 0).any(axis=1) & ~(changes.abs() > 0).any(axis=1),
    }
    return pd.DataFrame(pairs)[(games["pair"] == before["pair"]) & ~is_told_apart]


def _agree_beyond_chance(pairs: pd.DataFrame, chance: float) -> pd.Series:
    agrees = pairs["agree"][pairs["agree"] | pairs["differ"]]
    are_few = coincidences(agrees, chance) <= MAX_COINCIDENCES * agrees.sum()
    return agrees & (are_few and chance_of_agreeing(agrees, chance) < BEYOND_CHANCE)


def _chained(match: pd.Series, is_linked: pd.Series) -> pd.Series:
    """For each match, the first of its chain of links."""
    return match.groupby((~is_linked.reindex(match.index, fill_value=False)).cumsum()).transform("first")
