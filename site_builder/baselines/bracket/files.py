"""Read a bracket file: our own short YAML, or an openfootball schedule."""

from collections.abc import Mapping
from pathlib import Path

from site_builder.baselines.bracket.layout import Bracket, Seat, parse_day, parse_place
from site_builder.baselines.bracket.openfootball import read_schedule
from site_builder.errors import InputError, quoted, suggest
from site_builder.project.yaml_nodes import Node, read_yaml

KEYS = ("groups", "knockout", "starts", "ends", "competition", "hosts", "tiebreak", "shootouts")
TIEBREAKS = ("goal-difference", "head-to-head")


def read_bracket(path: Path, aliases: Mapping[str, str]) -> Bracket:
    document = read_yaml(path)
    entries = document.mapping()
    reader = _Handwritten(aliases)
    bracket = read_schedule(document, aliases) if "matches" in entries else reader.read(document)
    whole = entries.get("matches") or entries["knockout"]
    faults = [str(reader.written_at.get(entry, whole).error(fault)) for entry, fault in bracket.faults()]
    if faults:
        raise InputError(*faults)
    return bracket


class _Handwritten:
    """Reads our format, and remembers where each team and place was last written."""

    def __init__(self, aliases: Mapping[str, str]) -> None:
        self.aliases = aliases
        self.written_at: dict[Seat, Node] = {}

    def read(self, document: Node) -> Bracket:
        entries = document.mapping(KEYS, required=["knockout"])
        absent = Node(None, document.file, document.line)
        groups = {
            name: [self._team(team) for team in group.items()]
            for name, group in entries.get("groups", absent).mapping().items()
        }
        seats = [self._seat(side, groups) for match in entries["knockout"].items() for side in _sides(match)]
        starts, ends = (parse_day(entries[key]) if key in entries else None for key in ("starts", "ends"))
        if ends and (not starts or ends < starts):
            raise entries["ends"].error(
                "the tournament must start before it ends. Set `starts` to its first day."
            )
        shootouts = map(_sides, entries.get("shootouts", absent).items())
        return Bracket(
            groups=groups,
            seats=seats,
            starts=starts,
            ends=ends,
            competition=entries["competition"].text() if "competition" in entries else None,
            hosts=[self._entrant(host) for host in entries.get("hosts", absent).items()],
            head_to_head="tiebreak" in entries and entries["tiebreak"].choice(TIEBREAKS) == "head-to-head",
            winners=[(self._entrant(winner), self._entrant(loser)) for winner, loser in shootouts],
        )

    def _name(self, node: Node) -> str:
        return self.aliases.get(node.text(), node.text())

    def _team(self, node: Node) -> str:
        self.written_at[self._name(node)] = node
        return self._name(node)

    def _seat(self, node: Node, groups: Mapping[str, list[str]]) -> Seat:
        if place := parse_place(node.text(), groups):
            self.written_at[place] = node
            return place
        return None if node.text().lower() == "bye" else self._team(node)

    def _entrant(self, node: Node) -> str:
        teams = [entry for entry in self.written_at if isinstance(entry, str)]
        if self._name(node) not in teams:
            raise node.error(f"{quoted(node.text())} is not in this bracket. {suggest(node.text(), teams)}")
        return self._name(node)


def _sides(match: Node) -> list[Node]:
    if len(match.items()) != 2:
        raise match.error("a match has two sides. Write it as `- [Spain, Italy]`, one match a line.")
    return match.items()
