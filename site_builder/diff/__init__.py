"""What changed between two editions, whether it matters, and why."""

from dataclasses import dataclass, field
from typing import Any

from site_builder.games import Games
from site_builder.report.assemble import Report


@dataclass(frozen=True)
class Edition:
    """A snapshot or a built site. `build` says how a site's pages were written."""

    report: Report
    games: Games
    build: dict[str, Any] = field(default_factory=dict)
