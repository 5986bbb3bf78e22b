"""The ways to divide the scored table: each gives its groups' labels, in order, with their games."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from site_builder.errors import InputError, quoted, suggest
from site_builder.schema import fields as f
from site_builder.scoring.scored import Scored
from site_builder.stats import Bools, Ints, scores
from site_builder.stats.statistics import root_mean_square

Groups = Mapping[Any, Ints | Bools | slice]
# Each game's place among the labels, or −1, and the labels.
Coded = tuple[Ints, Sequence[Any]]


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


def _by_field(scored: Scored, field: str) -> Coded:
    return scored.field(field).astype(np.intp), scored.labels(field)


def _by_team(scored: Scored) -> Groups:
    """Each game is in both its teams' groups."""
    sides = np.column_stack([scored.home, scored.away]).ravel().astype(np.intp)
    return {team: places // 2 for team, places in by_code(sides, scored.labels("home")).items()}


def _by_month(scored: Scored) -> Coded:
    """Of the year, so that each season's November is one group. They start from the first game's."""
    day, distinct = pd.factorize(local_days(scored))
    months = distinct.astype("datetime64[M]").astype(np.intp) % 12
    first = int(months[0]) if len(months) else 0
    return np.append((months - first) % 12, -1)[day], MONTHS[first:] + MONTHS[:first]


def _by_games_played(scored: Scored) -> Coded:
    codes, counts = pd.factorize(scored.games_played, sort=True)
    return codes, counts.astype(int).tolist()


def _by_favourite(scored: Scored) -> Coded:
    """By the model's own forecast. The market's would pick out the games that an honest model gets wrong.

    The two sides' favourites are kept apart, since their errors would cancel if the model over-rated both.
    """
    share = 0.5 + scores.home_lead(scored.chances)
    if (unknown := np.isnan(share)).any() and (typical := root_mean_square(scored.error)) > 0:
        share[unknown] = ndtr(scored.spread.predicted[unknown] / typical)
    lead = np.round(share - 0.5, 9)
    size = np.add(*(np.abs(lead) >= round(least - 0.5, 9) for least in FAVOURITE_SHARES), dtype=np.intp)
    first, second = (
        ("first-named", "second-named") if 2 * scored.is_neutral.sum() > len(scored) else ("home", "away")
    )
    labels = (
        *(f"big {first} favourite", f"{first} favourite", "close game"),
        *(f"{second} favourite", f"big {second} favourite"),
    )
    return np.where(np.isnan(lead), -1, np.where(lead > 0, 2 - size, 2 + size)), labels


def _by_venue(scored: Scored) -> Coded:
    return scored.is_neutral.astype(np.intp), ("home ground", "neutral ground")


def _by_timing(scored: Scored) -> Coded:
    codes = np.select([scored.sealed_in_time, scored.issued_in_time], [0, 1], 2)
    return codes, ("sealed before kickoff", "stated to be before kickoff", "not shown to be before kickoff")


MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
# The chance of winning, with a draw as half, from which a side is a favourite and a big one.
FAVOURITE_SHARES = (0.6, 0.8)
# Those that put each game in at most one group.
PARTITIONS: dict[str, Callable[[Scored], Coded]] = {
    "season": lambda scored: _by_field(scored, "season"),
    "stage": lambda scored: _by_field(scored, "stage"),
    "month": _by_month,
    "games_played": _by_games_played,
    "favourite": _by_favourite,
    "venue": _by_venue,
    "timing": _by_timing,
}


def chosen_groupings(scored: Scored) -> list[str]:
    """The user's `group_by` columns."""
    return [field.removeprefix(f.GROUP_PREFIX) for field in f.group_fields(scored.ledger)]


def partition(scored: Scored, name: str) -> Coded:
    """A column that the user chose to group by comes before a built-in grouping of its name."""
    if name in (chosen := chosen_groupings(scored)):
        return _by_field(scored, f.GROUP_PREFIX + name)
    if name not in PARTITIONS:
        known = [*PARTITIONS, "team", *chosen]
        raise InputError(f"There is no grouping {quoted(name)}. {suggest(name, known)}")
    return PARTITIONS[name](scored)


def is_by_team(scored: Scored, by: str | Groups) -> bool:
    return by == "team" and "team" not in chosen_groupings(scored)


def groups_of(scored: Scored, name: str) -> Groups:
    return _by_team(scored) if is_by_team(scored, name) else by_code(*partition(scored, name))
