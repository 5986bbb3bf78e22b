"""Split a schedule into pools of teams that can be compared, and find each pool's seasons.

Teams are linked by playing each other or in one competition. A link counts only from its day, so a cup
that joins two leagues in 2020 changes no forecast of 2019.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from site_builder.baselines.schedule import NO_COMPETITION, SLOTS_A_DAY, Schedule, runs_of
from site_builder.stats import Bools, Ints

# A pool made by a merger learns afresh from this much of its parts' past; all of it would be quadratic.
WARM_UP_SLOTS = 8 * 365 * SLOTS_A_DAY


@dataclass(eq=False)
class _Pool:
    since: int  # the slot from which this pool gives the forecasts
    members: set[tuple[str, int]] = field(default_factory=set)
    matches: list[int] = field(default_factory=list)


def pools_of(schedule: Schedule) -> Iterator[tuple[Schedule, Bools]]:
    """Each pool's matches, and which of them it forecasts; the rest are there to learn from."""
    for pool in _grow_pools(schedule):
        matches = schedule[np.sort(pool.matches)]
        matches = matches[matches.slot >= pool.since - WARM_UP_SLOTS]
        yield replace(matches.renumbered(), season=_shared_seasons(matches)), matches.slot >= pool.since


def _grow_pools(schedule: Schedule) -> list[_Pool]:
    pools: list[_Pool] = []
    pool_of: dict[tuple[str, int], _Pool] = {}
    links = np.column_stack([schedule.slot, schedule.competition, schedule.home, schedule.away]).tolist()
    for match, (slot, competition, home, away) in enumerate(links):
        members = [("competition", competition), ("team", home), ("team", away)]
        linked = {pool_of[member] for member in members if member in pool_of}
        established = [pool for pool in linked if schedule.slot[pool.matches[0]] < slot]
        if len(linked) == 1 or len(established) == 1:
            pool = (established or list(linked))[0]
        else:
            pool = _Pool(since=slot)
            pools.append(pool)
        for part in linked - {pool}:
            pool.matches = sorted(pool.matches + part.matches)
            members += part.members
            part.matches = [earlier for earlier in part.matches if schedule.slot[earlier] < slot]
        pool.matches.append(match)
        pool.members.update(members)
        pool_of.update(dict.fromkeys(members, pool))
    return [pool for pool in pools if pool.matches and schedule.slot[pool.matches[-1]] >= pool.since]


def _shared_seasons(pool: Schedule) -> Ints:
    """Seasons from 0. They turn with those of the competition that has had the most matches so far."""
    turns = np.zeros(len(pool), dtype=np.int64)
    played: Counter[int] = Counter()
    seen: set[tuple[int, int]] = set()
    labels = list(zip(pool.competition.tolist(), pool.season.tolist(), strict=True))
    for start, stop in runs_of(pool.slot):
        begun = {competition for competition, _ in set(labels[start:stop]) - seen}
        turns[start] = bool(begun and played and played.most_common(1)[0][0] in begun)
        seen.update(labels[start:stop])
        played.update(competition for competition, _ in labels[start:stop] if competition != NO_COMPETITION)
    return turns.cumsum()
