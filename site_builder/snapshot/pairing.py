"""Which match in one ledger is which in another.

Ids, names, dates and forecasts can all be edited, so none is trusted alone. Each round proposes the pairs
that agree in some traits, the surest first, and one rule accepts or rejects them.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from site_builder.ingest.matching.assemble import DEFAULT_NAMES
from site_builder.schema import fields as f
from site_builder.snapshot.likeness import (
    DAY,
    UNKNOWN,
    Likeness,
    is_rescheduled,
    is_same,
    is_same_elsewhere,
    likeness,
    traits_of,
)
from site_builder.stats import Bools, Ints

Keys = tuple[str, ...]
SURE: tuple[Keys, ...] = (
    ("id", "day", "teams"),
    ("time", "teams", "forecast", "result"),
    ("day", "teams", "forecast"),
)
LIKELY = (
    *(("time", "teams", "result"), ("day", "teams"), ("id",), ("teams", "forecast", "result")),
    *(("teams", "forecast"), ("day", "forecast", "result"), ("day", "forecast"), ("teams", "result")),
    *(("day", "home"), ("day", "away"), ("forecast", "result"), ("forecast",), ("teams",)),
)
# A pair may agree in lacking a date, teams or a result, but not in lacking one of these.
NEEDED = {"id", "forecast", "home", "away"}
SERIES_SHARE = 0.05


def pair_matches(before: pd.DataFrame, after: pd.DataFrame, settled_since: Ints | None = None) -> Ints:
    """For each match of `after`, its number in `before`, or −1. The ledgers share their categories.

    `settled_since` are matches of `before` whose results are now known from elsewhere.
    """
    rounds = _Rounds(before, after)
    for keys in SURE:
        rounds.pair(("competition", *keys), is_same)
    for keys in (*SURE, ("teams", "forecast")):
        rounds.pair(keys, is_same_elsewhere)
    rounds.join_competitions(before["competition"].cat.categories.get_indexer([DEFAULT_NAMES["competition"]]))
    for keys in (*SURE, *LIKELY):
        rounds.pair(("competition", *keys), is_same)
    old = rounds.old
    is_waiting = (old["result"] == UNKNOWN) & ~old["match"].isin(
        [] if settled_since is None else settled_since
    )
    in_series = _plays_series(old) or _plays_series(rounds.new)
    rounds.pair(("competition", "home", "away"), lambda pair: is_rescheduled(pair, in_series), is_waiting)
    return rounds.partner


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

    def pair(
        self, keys: tuple[str, ...], accept: Callable[[Likeness], Bools], among: pd.Series | bool = True
    ) -> None:
        old = self.old[~self.is_taken[self.old["match"]] & among]
        new = self.new[self.partner[self.new["match"]] < 0]
        if old.empty or new.empty or (proposed := _proposals(old, new, keys)).empty:
            return
        ours, theirs = self.old.loc[proposed["row_old"]], self.new.loc[proposed["row_new"]]
        pairs = likeness(ours, theirs, proposed["is_unique"].to_numpy(), self._is_covered(ours))
        found = pd.DataFrame(
            {"old": ours["match"].to_numpy(), "new": theirs["match"].to_numpy(), "gap": pairs.gap}
        )[accept(pairs)]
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


def _proposals(old: pd.DataFrame, new: pd.DataFrame, keys: tuple[str, ...]) -> pd.DataFrame:
    """For each new row, the old one nearest in time that agrees in `keys`. Rows alike in all go in turn."""

    def keyed(rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows[(rows[list(NEEDED.intersection(keys))] != UNKNOWN).all(axis=1)]
        key = pd.util.hash_pandas_object(rows[list(keys)], index=False)
        table = pd.DataFrame({"row": rows.index, "match": rows["match"], "key": key})
        return table.assign(time=rows["time"].to_numpy().view(np.int64) // 2).drop_duplicates(
            ["key", "match"]
        )

    def in_turn(rows: pd.DataFrame) -> pd.DataFrame:
        alike = rows.groupby(["key", "time"], sort=False)
        rows = rows.assign(turn=alike.cumcount(), is_alone=alike["row"].transform("size") == 1)
        return rows.sort_values("time", kind="stable")

    old, new = keyed(old), keyed(new)
    old, new = in_turn(old[old["key"].isin(new["key"])]), in_turn(new[new["key"].isin(old["key"])])
    both = pd.merge_asof(
        new, old, on="time", by=["key", "turn"], direction="nearest", suffixes=("_new", "_old")
    ).dropna(subset="row_old")
    return both.assign(is_unique=both["is_alone_new"] & both["is_alone_old"].astype(bool))


def _plays_series(rows: pd.DataFrame) -> bool:
    """Whether the same teams often meet at the same ground on consecutive days, as in baseball."""
    matches = rows[rows["home"] != UNKNOWN].drop_duplicates("match").sort_values("time")
    is_rematch = matches.groupby(["home", "away"])["time"].diff() <= 1.5 * DAY
    return bool(is_rematch.sum() > max(1, SERIES_SHARE * len(matches)))
