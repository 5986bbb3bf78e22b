"""What changed between two editions, whether it matters, and why."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from site_builder.project.settings import Scoring
from site_builder.report.assemble import Report, build_report
from site_builder.report.rows import Row, Tables
from site_builder.scoring.games import Games, join_games
from site_builder.snapshot import Snapshot


@dataclass(frozen=True)
class Record:
    """What was on record at one time. It is all that an audit needs, so no figure has to be computed."""

    games: Games
    time: np.datetime64
    backdated: bool
    promise: Row | None


@dataclass(frozen=True)
class Edition:
    """A snapshot or a built site. `build` says how a site's pages were written."""

    report: Report
    games: Games
    build: dict[str, Any] = field(default_factory=dict)

    @property
    def record(self) -> Record:
        stamp = self.report["snapshot"]
        time = np.datetime64((stamp["id"] or "NaT").removesuffix("Z"), "us")
        return Record(self.games, time, stamp["backdated"], self.report["preregistration"])


def edition_of(
    snapshot: Snapshot, scoring: Scoring, on_block: Callable[[Tables], None] | None = None
) -> Edition:
    games = join_games(snapshot.dataset, scoring)
    return Edition(build_report(snapshot, games, on_block), games)
