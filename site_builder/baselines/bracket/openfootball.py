"""Read a bracket from openfootball's schedule JSON, before, during or after the tournament.

A schedule replaces "1A" and "W74" with teams as they become known. Those are turned back into places and
winners here, so that a finished schedule can be simulated as of any earlier day without giving its end away.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np

from site_builder.baselines.bracket.groups import standings
from site_builder.baselines.bracket.layout import MAX_SEATS, Bracket, Place, Seat, parse_day, parse_place
from site_builder.errors import quoted
from site_builder.project.yaml_nodes import Node

FIRST_HEAD_TO_HEAD_WORLD_CUP = 2026
THIRD_PLACE = re.compile("third|3rd|bronze", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class _Match:
    source: Node
    number: str
    day: date
    teams: tuple[str, str]
    group: str  # empty in the knockout
    score: tuple[int, int] | None
    for_third_place: bool


def read_schedule(document: Node, aliases: Mapping[str, str]) -> Bracket:
    entries = document.mapping()
    listed = entries["matches"]
    matches = [_read_match(entry, index, aliases) for index, entry in enumerate(listed.items(), start=1)]
    knockout = sorted((m for m in matches if not m.group and not m.for_third_place), key=lambda m: m.day)
    if not 0 < len(knockout) < MAX_SEATS:
        raise listed.error(f'list 1 to {MAX_SEATS - 1} knockout matches, which are those with no "group".')
    by_group = {
        name: [m for m in matches if m.group == name]
        for name in sorted({m.group for m in matches if m.group})
    }
    groups = {name: sorted({team for m in group for team in m.teams}) for name, group in by_group.items()}
    for name, teams in groups.items():
        if 2 * len(by_group[name]) != len(teams) * (len(teams) - 1):
            raise by_group[name][0].source.error(f"in group {name} each team must play each other once.")

    winners = [
        m.teams if m.score[0] > m.score[1] else m.teams[::-1]
        for m in knockout
        if m.score and m.score[0] != m.score[1]
    ]
    entrants = _entrants(knockout.pop(), knockout, winners)
    if knockout:
        stray = " v ".join(knockout[-1].teams)
        raise knockout[-1].source.error(f"{quoted(stray)} does not lead to the final. Add the later matches.")
    starts = min(m.day for m in matches)
    # A schedule does not state its tie-breaks.
    is_euro = "name" in entries and "euro" in entries["name"].text().lower()
    head_to_head = is_euro or starts.year >= FIRST_HEAD_TO_HEAD_WORLD_CUP
    tables = {name: _table(groups[name], by_group[name], head_to_head, entrants) for name in groups}
    grouped = {team for teams in groups.values() for team in teams}
    first_round = zip(entrants[::2], entrants[1::2], strict=True)
    return Bracket(
        groups=groups,
        seats=_seats(entrants, tables),
        starts=starts,
        ends=max(m.day for m in matches),
        head_to_head=head_to_head,
        winners=winners,
        drawn=[(a, b) for a, b in first_round if a and b and {a, b} <= grouped],
    )


def _read_match(entry: Node, index: int, aliases: Mapping[str, str]) -> _Match:
    fields = entry.mapping(required=["team1", "team2", "date"])
    text = {key: fields[key].text() for key in ("team1", "team2", "num", "group", "round") if key in fields}
    first, second = (aliases.get(name, name) for name in (text["team1"], text["team2"]))
    return _Match(
        source=entry,
        number=text.get("num", str(index)),
        day=parse_day(fields["date"]),
        teams=(first, second),
        group=text.get("group", "").removeprefix("Group "),
        score=_deciding_score(fields["score"]) if "score" in fields else None,
        for_third_place=bool(THIRD_PLACE.search(text.get("round", "")) or re.fullmatch(r"L\d+", first)),
    )


def _deciding_score(score: Node) -> tuple[int, int] | None:
    periods = {"ft": score} if isinstance(score.value, list) else score.mapping()
    for period in ("p", "et", "ft"):
        if period in periods and (goals := periods[period].items()):
            if len(goals) != 2:
                raise periods[period].error("a score is two numbers, as in [2, 0].")
            return goals[0].integer(), goals[1].integer()
    return None


def _entrants(match: _Match, earlier: list[_Match], winners: list[tuple[str, str]]) -> list[str | None]:
    """Who enters the part of the bracket that ends in this match. Uses up the `earlier` matches in it."""
    halves: list[list[str | None]] = []
    for side in match.teams:
        feeders = [m for m in earlier if side in (f"W{m.number}", *m.teams)]
        if not feeders:
            halves.append([side])
            continue
        feeder = feeders[-1]
        earlier.remove(feeder)
        if side in feeder.teams:
            winners.append(feeder.teams if side == feeder.teams[0] else feeder.teams[::-1])
        halves.append(_entrants(feeder, earlier, winners))
    # The shorter route gets byes. A ladder too long to play is left uneven, for the size check to refuse.
    size = min(max(map(len, halves)), MAX_SEATS)
    return [
        seat for half in halves for entrant in half for seat in [entrant, *[None] * (size // len(half) - 1)]
    ]


def _table(
    teams: list[str], matches: list[_Match], head_to_head: bool, entrants: list[str | None]
) -> list[str]:
    """The group's order by the schedule's own scores."""
    goals = np.full((1, len(teams), len(teams)), np.nan)
    for match in matches:
        if match.score:
            i, j = map(teams.index, match.teams)
            goals[0, i, j], goals[0, j, i] = match.score
    qualified = np.array([team in entrants for team in teams])
    order, _ = standings(goals, head_to_head, qualified, lots=np.zeros((1, len(teams))))
    return [teams[index] for index in order[0]]


def _seats(entrants: list[str | None], tables: Mapping[str, list[str]]) -> list[Seat]:
    """Put each named team back to the place that it took in its group."""
    seats: list[Seat] = [entrant and (parse_place(entrant, tables) or entrant) for entrant in entrants]
    for group, table in tables.items():
        open_places = [p for rank in range(len(table)) if (p := Place(rank + 1, (group,))) not in seats]
        for team, place in zip([team for team in table if team in seats], open_places, strict=False):
            seats[seats.index(team)] = place

    # A rank that only some groups send through is one for the best of that rank.
    for index, seat in enumerate(direct := list(seats)):
        if isinstance(seat, Place) and entrants[index] != str(seat):
            if all(Place(seat.rank, (group,)) in direct for group in tables):
                continue
            opponent = direct[index ^ 1]
            rematch = opponent.groups if isinstance(opponent, Place) and len(opponent.groups) == 1 else ()
            seats[index] = Place(seat.rank, tuple(group for group in tables if group not in rematch))
    return seats
