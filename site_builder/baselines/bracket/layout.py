"""What a bracket file says, whichever format it came in."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from site_builder.errors import quoted
from site_builder.project.yaml_nodes import Node

MAX_SEATS = 256
MAX_GROUP = 20


@dataclass(frozen=True)
class Place:
    """A finishing position in a group. With several groups, one of the best teams that finish there."""

    rank: int
    groups: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.rank}{'/'.join(self.groups)}"


Seat = str | Place | None  # a team, a place in a group, or a bye


@dataclass(frozen=True)
class Bracket:
    groups: Mapping[str, list[str]]
    seats: list[Seat]  # the first knockout round: neighbours meet, then neighbouring winners
    starts: date | None = None
    ends: date | None = None
    competition: str | None = None
    hosts: Collection[str] = ()
    head_to_head: bool = False
    winners: Collection[tuple[str, str]] = ()  # (winner, loser), for knockout matches that end level
    drawn: Collection[tuple[str, str]] = ()  # first-round pairs that the groups led to

    @property
    def teams(self) -> list[str]:
        seeded = [seat for seat in self.seats if isinstance(seat, str)]
        return [team for group in self.groups.values() for team in group] + seeded

    def faults(self) -> Iterator[tuple[Seat, str]]:
        """What makes the bracket unplayable, each with the entry at fault if there is one."""
        size = len(self.seats)
        if not 2 <= size <= MAX_SEATS or size & (size - 1):
            yield None, f"the first round has {size // 2} matches. Add byes to make 1, 2, 4, … or 128."
        if size - self.seats.count(None) < 2:
            yield None, "a knockout needs at least two teams."
        for name, teams in self.groups.items():
            if not 2 <= len(teams) <= MAX_GROUP:
                yield next(iter(teams), None), f"group {name} needs 2 to {MAX_GROUP} teams, with commas."
        places = [seat for seat in self.seats if isinstance(seat, Place)]
        shared = [place for place in places if len(place.groups) > 1]
        direct = [place for place in places if len(place.groups) == 1]
        for entry, count in Counter[Seat]([*self.teams, *direct]).items():
            if count > 1:
                yield entry, f"{quoted(entry)} appears {count} times. Enter each team and each place once."
        for place in places:
            for group in place.groups:
                if group not in self.groups:
                    yield place, f"{quoted(place)} names a group {group}, which is not among the groups."
                elif not 1 <= place.rank <= len(self.groups[group]):
                    yield place, f"there is no {place}: group {group} has {len(self.groups[group])} teams."
                elif place in shared and Place(place.rank, (group,)) in direct:
                    yield place, f"{place} includes {place.rank}{group}, which has a match of its own."
        if len({place.rank for place in shared}) > 1:
            yield shared[0], "places shared between groups must all be of one rank, such as third."
        if len(shared) > len({group for place in shared for group in place.groups}):
            yield shared[0], f"there are {len(shared)} shared places, and fewer groups to fill them."


def parse_day(node: Node) -> date:
    try:
        return date.fromisoformat(node.text())
    except ValueError:
        raise node.error(f"{quoted(node.value)} is not a date. Write it as 2026-06-11.") from None


def parse_place(text: str, groups: Collection[str]) -> Place | None:
    """Read "1A" or "3A/B/C". Anything else is a team's name, such as "49ers" or "1860 Munich"."""
    names = tuple(text[1:].split("/"))
    if re.fullmatch(r"\d[A-Z](/[A-Z])*", text) or (re.match(r"\d", text) and set(names) <= set(groups)):
        return Place(int(text[0]), names)
    return None
