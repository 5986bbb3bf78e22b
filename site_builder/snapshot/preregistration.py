"""`preregistration.yaml`: what the forecaster committed to in advance."""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from site_builder.errors import quoted, suggest
from site_builder.project.settings import parse_gate, parse_time
from site_builder.project.text import read_text
from site_builder.project.yaml_nodes import Node, parse_yaml
from site_builder.schema.fields import MARKET_MODEL

PREREGISTRATION = "preregistration.yaml"
UNIFORM = "uniform"
KEYS = ("champion", "candidates", "baseline", "checkpoint", "excluded_matches", "gate", "min_edge")


@dataclass(frozen=True)
class Preregistration:
    text: str
    champion: str | None
    chosen_before: datetime | None
    candidates: tuple[str, ...]
    baseline: str
    checkpoint_games: int | None
    checkpoint_date: datetime | None
    checkpoint_stage: str | None
    excluded_matches: tuple[str, ...] | None
    gate: Mapping[str, float]
    min_edge: float | None

    def terms(self) -> dict[str, Any]:
        """What was promised, as JSON values. Comments and layout are not part of it."""
        values: dict[str, Any] = json.loads(
            json.dumps(asdict(self), default=lambda time: f"{time:%Y-%m-%dT%H:%MZ}")
        )
        del values["text"]
        return values

    def renamed(self, models: Mapping[str, str]) -> "Preregistration":
        named = {"champion": self.champion, "candidates": self.candidates, "baseline": self.baseline}
        return replace(self, **renamed_terms(named, models))


def renamed_terms(terms: dict[str, Any], models: Mapping[str, str]) -> dict[str, Any]:
    candidates = terms["candidates"]
    return terms | {
        **{key: models.get(terms[key], terms[key]) for key in ("champion", "baseline")},
        "candidates": type(candidates)(models.get(name, name) for name in candidates),
    }


def read_preregistration(path: Path, models: Collection[str] | None) -> Preregistration:
    """With `models`, a model that is named must be one of them."""

    def model(node: Node, *built_in: str) -> str:
        choices = [*(models or ()), *built_in]
        if models is not None and node.text() not in choices:
            raise node.error(
                f"the ledger has no model {quoted(node.text())}. {suggest(node.text(), choices)}"
            )
        return node.text()

    text = read_text(path)
    entries = parse_yaml(text, str(path)).mapping(KEYS)
    champion, rule = entries.get("champion"), {}
    if champion and isinstance(champion.value, dict):
        rule = champion.mapping(
            ("lowest_log_loss_before", "candidates"), required=("lowest_log_loss_before",)
        )
    candidates = rule.get("candidates") or entries.get("candidates")
    baseline = entries.get("baseline")
    checkpoint = entries["checkpoint"].mapping(("games", "date", "stage")) if "checkpoint" in entries else {}
    if len(checkpoint) > 1:
        raise entries["checkpoint"].error(
            "there is more than one checkpoint. Keep one of games, date and stage."
        )
    if baseline and champion and baseline.value == champion.value:
        raise baseline.error("the champion cannot be its own baseline. Name another model, or uniform.")
    return Preregistration(
        text=text,
        champion=model(champion) if champion and not rule else None,
        chosen_before=parse_time(rule["lowest_log_loss_before"]) if rule else None,
        candidates=tuple(map(model, candidates.items())) if candidates else (),
        baseline=model(baseline, UNIFORM, MARKET_MODEL) if baseline else UNIFORM,
        checkpoint_games=checkpoint["games"].integer(2) if "games" in checkpoint else None,
        checkpoint_date=parse_time(checkpoint["date"]) if "date" in checkpoint else None,
        checkpoint_stage=checkpoint["stage"].text() if "stage" in checkpoint else None,
        excluded_matches=entries["excluded_matches"].texts() if "excluded_matches" in entries else None,
        gate=parse_gate(entries["gate"]) if "gate" in entries else {},
        min_edge=_edge(entries["min_edge"]) if "min_edge" in entries else None,
    )


def _edge(node: Node) -> float:
    if (edge := node.number(0)) >= 1:
        raise node.error("an edge is a difference of chances. Write 0.05 for five percentage points.")
    return edge
