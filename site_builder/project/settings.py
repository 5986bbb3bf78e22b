"""The settings of `site.yaml`, checked once at the door."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from site_builder.errors import Problems, quoted
from site_builder.project.yaml_nodes import Node, read_yaml

TOURNAMENT_STAGES = (
    *("tournament", "ncaa tournament", "playoff", "playoffs", "postseason", "post", "knockout"),
    *("wild card", "divisional", "conference championship", "super bowl", "round of 32", "round of 16"),
    *("quarter-final", "quarter-finals", "semi-final", "semi-finals", "final", "finals"),
)
# These say how to read files, so they can do nothing to a sealed snapshot.
FILE_SETTINGS = (
    *("odds", "results", "tournament", "map", "preset", "as_of", "timezone", "date_order", "encoding"),
    *("margin_sign", "spread_sign"),
)


@dataclass(frozen=True)
class Reading:
    """Which files to read, and how."""

    ledger: tuple[str, ...] = ()
    odds: tuple[str, ...] = ()
    results: tuple[str, ...] = ()
    tournament: str | None = None
    map: tuple[tuple[str, str], ...] = ()
    preset: str | None = None
    as_of: datetime | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)
    timezone: str = "UTC"
    date_order: str | None = None
    same_dates: bool = False
    margin_sign: str | None = None
    spread_sign: str | None = None
    encoding: str | None = None
    group_by: tuple[str, ...] = ()


@dataclass(frozen=True)
class GateRules:
    price_discovery_hours: float = 48
    min_volume: float = 50_000
    max_line_move: float = 0.12
    settlement_hours: float = 2


@dataclass(frozen=True)
class Scoring:
    """Everything that can change a figure. `report.json` records it, so that a site can be checked."""

    min_games: int | None = None
    cutoffs: tuple[int, ...] = (5, 8, 10, 12, 14, 16, 18, 20, 22, 25, 28)
    tournament_stages: tuple[str, ...] = TOURNAMENT_STAGES
    season_starts: str | None = None
    declared_gates: Mapping[str, int] = field(default_factory=dict)
    gate: Mapping[str, float] = field(default_factory=dict)
    primary: Mapping[str, str] = field(default_factory=dict)
    timezone: str = "UTC"
    publish_lines: bool = False
    group_by: tuple[str, ...] = ()


@dataclass(frozen=True)
class Appearance:
    title: str = "Forecast report"
    author: str | None = None
    base_url: str | None = None
    notes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Settings:
    reading: Reading = Reading()
    scoring: Scoring = Scoring()
    appearance: Appearance = Appearance()
    elo_k: Mapping[str, float] = field(default_factory=dict)


def parse_time(node: Node) -> datetime:
    """An ISO time, as naive UTC like every time in this package."""
    try:
        time = datetime.fromisoformat(node.text())
        time = time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
    except (ValueError, OverflowError):
        raise node.error(f"{quoted(node.value)} is not a time. Write it like 2026-06-15T03:47Z.") from None
    return time


def parse_gate(node: Node) -> dict[str, float]:
    entries = node.mapping([rule.name for rule in fields(GateRules)])
    return {key: value.number(0) for key, value in entries.items()}


def _timezone(node: Node) -> str:
    try:
        return ZoneInfo(node.text()).key
    except (KeyError, ValueError, OSError):
        raise node.error(
            f"{quoted(node.value)} is not a time zone. Use a name like America/New_York."
        ) from None


def _encoding(node: Node) -> str:
    try:
        "a".encode(node.text())
    except (LookupError, ValueError):
        raise node.error(f"{quoted(node.value)} is not an encoding. Use a name like windows-1251.") from None
    return node.text()


def _month_and_day(node: Node) -> str:
    try:
        return date.fromisoformat(f"2001-{node.text()}").strftime("%m-%d")
    except ValueError:
        raise node.error(f"{quoted(node.value)} is not a month and day. Write 1 July as 07-01.") from None


def _base_url(node: Node) -> str:
    if not re.fullmatch(r"https?://[^\s?#]+", node.text()):
        raise node.error(
            f"{quoted(node.value)} is not a web address. Write it like https://example.org/site/."
        )
    return node.text().rstrip("/") + "/"


def _column_map(node: Node) -> tuple[tuple[str, str], ...]:
    return tuple((name, column) for name, columns in node.mapping().items() for column in columns.texts())


PARSERS: dict[str, Callable[[Node], Any]] = {
    "ledger": Node.texts,
    "odds": Node.texts,
    "results": Node.texts,
    "tournament": Node.text,
    "map": _column_map,
    "preset": Node.text,
    "as_of": parse_time,
    "aliases": Node.text_mapping,
    "timezone": _timezone,
    "date_order": lambda node: node.choice(("day_first", "month_first", "year_first")),
    "same_dates": Node.flag,
    "margin_sign": lambda node: node.choice(("home_minus_away", "away_minus_home")),
    "spread_sign": lambda node: node.choice(("favourite_negative", "favourite_positive")),
    "encoding": _encoding,
    "group_by": Node.texts,
    "publish_lines": Node.flag,
    "min_games": Node.integer,
    "cutoffs": lambda node: tuple(sorted({item.integer() for item in node.items()})),
    "tournament_stages": Node.texts,
    "season_starts": _month_and_day,
    "declared_gates": lambda node: {
        key: gate.integer() for key, gate in node.mapping(("mean", "sigma")).items()
    },
    "gate": parse_gate,
    "primary": lambda node: {
        key: name.text() for key, name in node.mapping(("competition", "model")).items()
    },
    "title": Node.text,
    "author": Node.text,
    "base_url": _base_url,
    "notes": Node.text_mapping,
    "elo_k": lambda node: {stage.lower(): k.number(0) for stage, k in node.mapping().items()},
}


def load_settings(project: Path, overrides: Mapping[str, Any] | None = None) -> Settings:
    """The project's `site.yaml`, if it has one, under any values given as options."""
    path = project / "site.yaml"
    stored = _parse(read_yaml(path)) if path.exists() else {}
    given = _parse(Node.of(overrides or {}, "options"))
    remapped = {name for name, _ in given.get("map", ())}
    kept_map = tuple(pair for pair in stored.get("map", ()) if pair[0] not in remapped)
    values = stored | given | {"map": given.get("map", ()) + kept_map}

    def group(kind: type) -> dict[str, Any]:
        return {setting.name: values[setting.name] for setting in fields(kind) if setting.name in values}

    return Settings(
        Reading(**group(Reading)),
        Scoring(**group(Scoring)),
        Appearance(**group(Appearance)),
        values.get("elo_k", {}),
    )


def recorded_scoring(recorded: Any, source: str) -> Scoring:
    """The settings that a `report.json` says it was made with."""
    return Scoring(**_parse_group(Scoring, Node.of(recorded, source)))


def recorded_appearance(recorded: Any, source: str) -> Appearance:
    return Appearance(**_parse_group(Appearance, Node.of(recorded, source)))


def _parse_group(kind: type, node: Node) -> dict[str, Any]:
    node.mapping([setting.name for setting in fields(kind)])
    return _parse(node)


def _parse(document: Node) -> dict[str, Any]:
    values, problems = {}, Problems()
    with problems:
        document.mapping(PARSERS)
    for key, node in document.mapping().items():
        if key in PARSERS:
            with problems:
                values[key] = PARSERS[key](node)
    problems.raise_any()
    return values
