"""Making one ledger of the files of forecasts.

A *log* is the files that one hand wrote. Within it, an id or a date and two teams name a match exactly.
Another log may number, date and spell the same match in its own way, so it is joined as results are.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from site_builder.ingest.files import File
from site_builder.ingest.matching.competitions import UNNAMED, same_competition, with_shared_competitions
from site_builder.ingest.matching.join import Joined, team_codes, turned
from site_builder.ingest.matching.kickoffs import check_zones
from site_builder.ingest.matching.learned_names import join_learning
from site_builder.ingest.matching.match_facts import share_match_facts
from site_builder.ingest.matching.match_ids import (
    SORT_KEYS,
    in_canonical_order,
    in_order_of_matches,
    name_matches,
    number_matches,
)
from site_builder.ingest.matching.relogged import with_one_id_a_game
from site_builder.ingest.matching.team_names import followed_by, renamed
from site_builder.project.settings import Reading
from site_builder.schema import fields as f
from site_builder.schema.dataset import one_row_a_match
from site_builder.stats import Bools, Ints


def one_ledger(
    rows: pd.DataFrame, files: list[File], options: Reading
) -> tuple[pd.DataFrame, dict[str, str]]:
    """With the spellings that were learned. A row is `swapped` if it was turned to agree with another."""
    log_of_row = _logs(rows)
    if not log_of_row.any():
        return _with_matches(rows), {}
    first, *others = (_with_matches(log) for _, log in rows.groupby(log_of_row))
    logs, matches, names = [first], one_row_a_match(first), dict[str, str]()
    models = set(first["model"].unique())
    for log in others:
        theirs = renamed(one_row_a_match(log), names)
        # One model's games on consecutive days are different games.
        is_same_model = not models.isdisjoint(set(theirs["model"].unique()) - {f.MARKET_MODEL})
        joined, learned = join_learning(theirs, matches, options.same_dates or is_same_model)
        is_joined = _are_the_same_games(theirs, matches, joined)
        match, swapped = np.where(is_joined, joined.match, -1), joined.swapped & is_joined
        check_zones(
            replace(files[theirs["file"].iloc[0]], rows=theirs), match, matches, files, options.timezone
        )
        if is_joined.any():
            names = followed_by(names, learned)
        matches, theirs = with_shared_competitions(renamed(matches, names), renamed(theirs, names), match)
        match[~is_joined] = len(matches) + np.arange(np.count_nonzero(~is_joined))
        matches = pd.concat([matches, theirs[~is_joined]], ignore_index=True)
        own = log["match"].to_numpy()
        logs.append(turned(log, swapped[own]).assign(match=match[own], swapped=log["swapped"] ^ swapped[own]))
        models |= set(log["model"].unique())
    return _under_one_id(renamed(pd.concat(logs, ignore_index=True), names), matches), names


def _logs(rows: pd.DataFrame) -> Ints:
    """Files that share a model are one log, unless only some of them give ids or name competitions."""
    origin = rows["origin"].cat.codes.to_numpy()
    if origin.min() == origin.max():
        return np.zeros(len(rows), np.intp)
    if (rows["model"] == f.MARKET_MODEL).all():
        # Files of results continue one another, unless their dates overlap.
        span = rows["kickoff"].groupby(origin).agg(["min", "max"])
        overlaps = (span["min"] <= span["max"].cummax().shift()) & (
            span["max"] >= span["min"].cummin().shift()
        )
        return np.asarray(overlaps.cumsum()[origin])
    habits = pd.DataFrame({"ids": rows["match_id"].notna(), "named": rows["competition"] != UNNAMED})
    habits = habits.groupby(origin).any()
    written = pd.DataFrame({"origin": origin, "model": rows["model"].cat.codes.to_numpy()}).drop_duplicates()
    written = written.join(habits, on="origin").assign(log=written["origin"])
    while True:
        by_model = written.groupby(["model", "ids", "named"])["log"].transform("min")
        lowest = by_model.groupby(written["origin"]).transform("min")
        if lowest.equals(written["log"]):
            return np.asarray(written.groupby("origin")["log"].min()[origin] - origin.min())
        written["log"] = lowest


def _with_matches(rows: pd.DataFrame) -> pd.DataFrame:
    # Noted before a match's rows share their result.
    rows = rows.assign(is_graded=f.has_any(rows, f.RESULT_FIELDS), is_relogged=False)
    named = number_matches(name_matches(in_canonical_order(_one_way_round(rows))))
    ledger = share_match_facts(named)
    if (merged := with_one_id_a_game(ledger)) is not ledger:
        return in_order_of_matches(share_match_facts(number_matches(merged)))
    # The rows were sorted before their gaps were filled. Ids order double-headers and undated games.
    needs_id = named[["kickoff", "home", "away"]].isna().any(axis=1) | named["match_id"].str.endswith(" #2")
    is_filled = ledger is not named and not ledger[SORT_KEYS].equals(named[SORT_KEYS])
    return in_order_of_matches(ledger) if is_filled or (needs_id & ~named["id_given"]).any() else ledger


def _one_way_round(rows: pd.DataFrame) -> pd.DataFrame:
    """With no side at home, a game that is logged again may name its sides in the other order."""
    swapped = np.zeros(len(rows), bool)
    may_turn = ((rows["neutral"] == 1) & rows["kickoff"].notna() & rows["match_id"].isna()).to_numpy()
    if may_turn.any():
        games = rows[may_turn]
        keys = [games["competition"], games["kickoff"].dt.floor("D"), *team_codes(games).T]
        home = games["home"].cat.codes
        swapped[may_turn] = home != home.groupby(keys, observed=True).transform("first")
    return turned(rows, swapped).assign(swapped=swapped)


def _are_the_same_games(theirs: pd.DataFrame, matches: pd.DataFrame, joined: Joined) -> Bools:
    """Another score makes it another game, unless both logs give it the same id."""
    theirs, ours = turned(theirs, joined.swapped), matches.take(joined.match).reset_index(drop=True)
    differs = np.abs(f.margin_of(theirs) - f.margin_of(ours)) > 0
    differs |= np.abs(theirs["home_score"] - ours["home_score"]).to_numpy() > 0
    is_level = (f.margin_of(theirs) == 0) | (f.margin_of(ours) == 0)
    differs |= ~is_level & (np.abs(f.outcome_of(theirs) - f.outcome_of(ours)) > 0)
    has_same_id = theirs["id_given"] & ours["id_given"] & (theirs["match_id"] == ours["match_id"])
    match = np.where(differs & ~has_same_id, -1, joined.match)
    # A log's two games cannot both be one of ours.
    match[pd.Series(match).duplicated(keep=False)] = -1
    return same_competition(theirs, matches, match)


def _under_one_id(ledger: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    """Each row takes its match's id and competition. Two logs may have given one id to different games."""
    clash = matches.groupby(["competition", "match_id"], observed=True).cumcount()
    ids = matches["match_id"].mask(clash > 0, matches["match_id"] + " (" + (clash + 1).astype("str") + ")")
    match = ledger["match"].to_numpy()
    shared = {"match_id": ids, "competition": matches["competition"], "id_given": matches["id_given"]}
    ledger = ledger.assign(**{field: values.array.take(match) for field, values in shared.items()})
    return in_order_of_matches(share_match_facts(in_order_of_matches(ledger)))
