"""Snapshots: sealed bundles, and the unsealed kind made straight from files."""

from dataclasses import dataclass
from datetime import datetime

from site_builder.schema.dataset import Dataset
from site_builder.snapshot.bundle import Bundle
from site_builder.snapshot.manifest import Verdict
from site_builder.snapshot.preregistration import Preregistration
from site_builder.snapshot.tournament_chances import TournamentChances


@dataclass(frozen=True)
class Snapshot:
    """`history` ends with its own bundle, and is empty when it is unsealed."""

    time: datetime | None
    sha256: str
    dataset: Dataset
    preregistration: Preregistration | None
    tournament: TournamentChances | None
    history: tuple[Bundle, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
