"""`tournament.json`: each team's simulated chance of each round."""

import json
from dataclasses import dataclass
from pathlib import Path

from site_builder.errors import InputError
from site_builder.project.text import read_text
from site_builder.project.yaml_nodes import Node


@dataclass(frozen=True)
class TournamentChances:
    runs: int
    rounds: tuple[str, ...]
    teams: dict[str, tuple[float, ...]]
    model: str | None = None


def read_tournament(path: Path) -> TournamentChances:
    try:
        document = Node.of(json.loads(read_text(path)), str(path))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path}: this is not valid JSON ({error}). Mend it, or export the file again."
        ) from None
    entries = document.mapping(required=("runs", "rounds", "teams"))
    rounds = entries["rounds"].texts()
    if len(set(rounds)) < len(rounds) or not rounds:
        raise entries["rounds"].error("each round needs a name of its own.")
    teams = {}
    for team, node in entries["teams"].mapping().items():
        teams[team] = tuple(chance.number(0, 1) for chance in node.items())
        if len(teams[team]) != len(rounds):
            raise node.error(
                f"there are {len(teams[team])} chances for {len(rounds)} rounds. Give one a round."
            )
    return TournamentChances(
        entries["runs"].integer(1), rounds, teams, entries["model"].text() if "model" in entries else None
    )
