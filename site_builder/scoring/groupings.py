"""The ways to divide the scored table: each gives its groups' labels, in order, with their games."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from site_builder.errors import InputError, quoted, suggest
from site_builder.schema import fields as f
from site_builder.scoring.scored import Scored
from site_builder.stats import Bools, Ints

Groups = Mapping[Any, Ints | Bools | slice]


def by_code(codes: Ints, labels: Sequence[Any]) -> dict[Any, Ints]:
    """A game whose code is −1 is in no group."""
    # NumPy sorts 16-bit numbers in linear time.
    order = np.argsort(codes.astype(np.int16) if len(labels) < 2**15 else codes, kind="stable")
    ends = np.cumsum(np.bincount(codes + 1, minlength=len(labels) + 1)).tolist()
    return {
        label: order[start:end]
        for label, start, end in zip(labels, ends, ends[1:], strict=False)
        if end > start
    }


def local_days(scored: Scored) -> f.Times:
    """The day of each game in `timezone`. A bare date is that day everywhere."""
    times = scored.time
    if (zone := scored.scoring.timezone) != "UTC":
        local = pd.DatetimeIndex(times, tz="UTC").tz_convert(zone).tz_localize(None).to_numpy()
        is_bare = np.where(
            np.isnat(scored.field("kickoff")),
            scored.field("settled_at_is_date"),
            scored.field("kickoff_is_date"),
        )
        times = np.where(is_bare, times, local)
    return times.astype("datetime64[D]")


def _by_field(scored: Scored, field: str) -> Groups:
    return by_code(scored.field(field).astype(np.intp), scored.labels(field))


def _by_team(scored: Scored) -> Groups:
    """Each game is in both its teams' groups."""
    sides = np.column_stack([scored.home, scored.away]).ravel().astype(np.intp)
    return {team: places // 2 for team, places in by_code(sides, scored.labels("home")).items()}


def _by_month(scored: Scored) -> Groups:
    """Of the year, so that each season's November is one group."""
    days = local_days(scored)
    day, distinct = pd.factorize(days)
    months = np.append(distinct.astype("datetime64[M]").astype(np.intp) % 12, -1)
    return by_code(months[day], MONTHS)


def _by_games_played(scored: Scored) -> Groups:
    codes, counts = pd.factorize(scored.games_played, sort=True)
    return by_code(codes, counts.astype(int).tolist())


MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
GROUPINGS: dict[str, Callable[[Scored], Groups]] = {
    "season": lambda scored: _by_field(scored, "season"),
    "stage": lambda scored: _by_field(scored, "stage"),
    "month": _by_month,
    "team": _by_team,
    "games_played": _by_games_played,
}


def groups_of(scored: Scored, name: str) -> Groups:
    """A column that the user chose to group by comes before a built-in grouping of its name."""
    chosen = {field.removeprefix(f.GROUP_PREFIX): field for field in f.group_fields(scored.ledger)}
    if name in chosen:
        return _by_field(scored, chosen[name])
    if name not in GROUPINGS:
        raise InputError(f"There is no grouping {quoted(name)}. {suggest(name, [*GROUPINGS, *chosen])}")
    return GROUPINGS[name](scored)
