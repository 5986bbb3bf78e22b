"""Which match in one ledger is which in another.

Ids, names, dates and forecasts can all be edited, so none is trusted alone. Each round proposes the pairs
that agree in some traits, the surest first, and one rule accepts or rejects them.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from site_builder.ingest.matching.assemble import DEFAULT_NAMES
from site_builder.schema import fields as f
from site_builder.snapshot.pairing.likeness import (
    DAY,
    UNKNOWN,
    Likeness,
    codes_of,
    is_moved_and_turned,
    is_played_after_all,
    is_recent,
    is_rescheduled,
    is_same,
    is_same_elsewhere,
    traits_of,
)
from site_builder.stats import Bools, Ints

Keys = tuple[str, ...]
# The traits that each round proposes pairs by, in order.
SURE: tuple[Keys, ...] = (
    ("id", "day", "teams"),
    ("day", "teams", "number"),
    ("time", "teams", "forecast", "result"),
    ("day", "teams", "forecast"),
)
LIKELY = (
    *(("time", "teams", "result"), ("day", "teams"), ("id",), ("teams", "forecast", "result")),
    *(("teams", "forecast"), ("day", "forecast", "result"), ("day", "forecast"), ("teams", "result")),
    *(("day", "home"), ("day", "away"), ("forecast", "result"), ("forecast",), ("teams",)),
)
# A pair may agree in lacking a date, teams or a result, but not in lacking one of these.
NEEDED = {"id", "number", "forecast", "home", "away"}
SERIES_SHARE = 0.05


def pair_matches(
    before: pd.DataFrame,
    after: pd.DataFrame,
    settled_since: Ints | None = None,
    now: np.datetime64 = f.NO_TIME,
) -> Ints:
    """For each match of `after`, its number in `before`, or −1. The ledgers share their categories.

    `settled_since` are matches of `before` whose results are now known from elsewhere.
    """
    rounds = _Rounds(before, after)
    # A row that was superseded may turn out to be the other game of a double-header, so it has no say yet.
    for keys in SURE:
        rounds.pair(("competition", *keys), is_same, rounds.old["counts"])
    if rounds.old["is_called_off"].any():
        rounds.pair(("competition", "teams"), is_played_after_all)
    for keys in (*SURE, ("teams", "forecast")):
        rounds.pair(keys, is_same_elsewhere)
    rounds.join_competitions(before["competition"].cat.categories.get_indexer([DEFAULT_NAMES["competition"]]))
    for keys in (*SURE, *LIKELY):
        rounds.pair(("competition", *keys), is_same)
    _pair_rescheduled(rounds, np.empty(0, np.intp) if settled_since is None else settled_since, now)
    return rounds.partner


def _pair_rescheduled(rounds: "_Rounds", settled_since: Ints, now: np.datetime64) -> None:
    """Matches with no result, whose teams meet again under a new date."""
    old, new, fixture = rounds.old, rounds.new, ("competition", "home", "away")
    is_waiting = (old["result"] == UNKNOWN) & ~old["match"].isin(settled_since)
    if not (is_waiting & ~rounds.is_taken[old["match"]]).any():
        return
    last_played = pd.concat([old["time"][~is_waiting], new["time"][new["result"] != UNKNOWN]]).max()
    # Even in a series, a game that later results have passed by was not played on its day.
    is_passed_by = is_waiting & (old["time"] + DAY < last_played)
    rounds.pair((*fixture, "forecast"), is_recent, is_passed_by)
    # One that the results have not yet reached may well have been played, as in a playoff.
    # With no result at all to go by, a game is taken to be put off once, but not twice.
    is_ahead = old["was_moved"] if pd.isna(last_played) else old["time"] - DAY / 2 > last_played
    is_unreached = is_ahead & ~(old["time"] > now) & ~old["is_called_off"]
    in_series = _plays_series(old) or _plays_series(new)
    rounds.pair(fixture, lambda pair: is_rescheduled(pair, in_series), is_waiting & ~is_unreached)
    rounds.pair(fixture, lambda pair: is_rescheduled(pair, in_series | ~pair.same_forecast), is_waiting)
    # At the other ground it may be the return leg, so something must show that the first was not played.
    teams, is_unplayed = ("competition", "teams"), (is_waiting & old["is_called_off"]) | is_passed_by
    rounds.pair(teams, lambda pair: is_moved_and_turned(pair) & pair.is_covered, is_waiting)
    if not in_series:
        rounds.pair(teams, is_moved_and_turned, is_unplayed)


def numbered_after(before: pd.DataFrame, partner: Ints) -> Ints:
    """A match with a partner takes its number, and the others follow those of `before`."""
    return np.where(partner >= 0, partner, before["match"].max() + (partner < 0).cumsum())


def turned_matches(old: pd.DataFrame, new: pd.DataFrame, size: int) -> Bools:
    """Which matches have home and away the other way round, in ledgers that number them alike."""
    sides = np.full((2, 2, size), UNKNOWN)
    for place, rows in enumerate((old, new)):
        sides[place][:, rows["match"]] = [rows[side].cat.codes for side in ("home", "away")]
    was, now = sides
    return np.asarray(((was != UNKNOWN) & (was == now[::-1])).any(axis=0) & (was[0] != now[0]))


class _Rounds:
    def __init__(self, before: pd.DataFrame, after: pd.DataFrame) -> None:
        self.old, self.new = traits_of(before, after)
        self.partner: Ints = np.full(after["match"].to_numpy().max(initial=-1) + 1, -1)
        self.is_taken = np.zeros(before["match"].to_numpy().max(initial=-1) + 1, bool)

    def pair(self, keys: Keys, accept: Callable[[Likeness], Bools], among: pd.Series | bool = True) -> None:
        old_is_free = ~self.is_taken[self.old["match"]] & np.asarray(among)
        new_is_free = self.partner[self.new["match"]] < 0
        if not (old_is_free.any() and new_is_free.any()):
            return
        old_keys, new_keys = _keyed(self.old, old_is_free, keys), _keyed(self.new, new_is_free, keys)
        if not (is_shared := old_keys.isin(new_keys)).any():
            return
        proposed = _nearest(_in_turn(self.old, old_keys[is_shared]), _in_turn(self.new, new_keys))
        ours, theirs = self.old.take(proposed["row_old"].astype(np.intp)), self.new.take(proposed["row_new"])
        pairs = Likeness(ours, theirs, proposed["is_unique"].to_numpy(), self._is_covered(ours))
        found = pd.DataFrame(
            {"old": ours["match"].to_numpy(), "new": theirs["match"].to_numpy(), "gap": pairs.gap}
        )[accept(pairs) & (pairs.same_id | ~pairs.is_double_header)]
        found = found.sort_values("gap", kind="stable").drop_duplicates("old").drop_duplicates("new")
        self.partner[found["new"]], self.is_taken[found["old"]] = found["old"], True

    def _is_covered(self, proposed: pd.DataFrame) -> Bools:
        """Whether the later ledger repeats the earlier one for these dates, and so should hold them."""
        start = self.new["time"].min() - 14 * f.HOUR
        in_span = self.old["match"][~(self.old["time"] < start)].unique()
        is_repeated = self.is_taken[in_span] | np.isin(in_span, proposed["match"])
        return np.asarray(~(proposed["time"] < start) & (2 * is_repeated.sum() > len(in_span)))

    def join_competitions(self, unnamed: Ints) -> None:
        """Those that have exchanged matches count as one from here on, since one was renamed or split."""
        old, new = self.old["competition"], self.new["competition"]
        was = old.groupby(self.old["match"]).first().reindex(self.partner[self.new["match"]]).to_numpy()
        moved = ~np.isnan(was) & (was != new)
        in_flux = np.union1d(was[moved], new[moved])
        if old.isin(unnamed).any() != new.isin(unnamed).any():
            in_flux = np.union1d(old, new)
        self.old["competition"] = old.mask(old.isin(in_flux), UNKNOWN)
        self.new["competition"] = new.mask(new.isin(in_flux), UNKNOWN)


def _keyed(traits: pd.DataFrame, is_free: Bools, keys: Keys) -> pd.Series:
    """By position, a code for each free row that is equal where the rows agree in `keys`."""
    rows = np.flatnonzero(is_free)
    for name in NEEDED.intersection(keys):
        rows = rows[traits[name].to_numpy()[rows] != UNKNOWN]
    return pd.Series(codes_of(traits[name].to_numpy()[rows] for name in keys), rows)


def _in_turn(traits: pd.DataFrame, key: pd.Series) -> pd.DataFrame:
    """In order of time. Matches that are alike in key and time are numbered, so that they pair in turn."""
    match, time = (traits[name].to_numpy()[key.index] for name in ("match", "time"))
    # Halved, so that the distance from a missing time does not overflow.
    columns = {"row": key.index, "match": match, "key": key.to_numpy(), "time": time.view(np.int64) // 2}
    rows = pd.DataFrame(columns).drop_duplicates(["key", "match"])
    alike = rows.groupby(["key", "time"], sort=False)
    rows = rows.assign(turn=alike.cumcount(), is_alone=alike["row"].transform("size") == 1)
    return rows.sort_values("time", kind="stable")


def _nearest(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """For each new row, the old one with its key that is nearest in time."""
    both = pd.merge_asof(
        new, old, on="time", by=["key", "turn"], direction="nearest", suffixes=("_new", "_old")
    ).dropna(subset="row_old")
    return both.assign(is_unique=both["is_alone_new"] & both["is_alone_old"].astype(bool))


def _plays_series(rows: pd.DataFrame) -> bool:
    """Whether the same teams often meet at the same ground on consecutive days, as in baseball."""
    matches = rows[rows["home"] != UNKNOWN].drop_duplicates("match").sort_values("time")
    is_rematch = matches.groupby(["home", "away"])["time"].diff() <= 1.5 * DAY
    return bool(is_rematch.sum() > max(1, SERIES_SHARE * len(matches)))
