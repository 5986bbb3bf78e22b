"""Snapshots: sealed bundles, and the unsealed kind made straight from files."""

from dataclasses import dataclass
from datetime import datetime

from site_builder.ingest.dataset import Dataset
from site_builder.ingest.preregistration import Preregistration
from site_builder.ingest.tournament import Tournament
from site_builder.snapshot.manifest import Manifest


@dataclass(frozen=True)
class Snapshot:
    """`history` ends with its own manifest, and is empty when it is unsealed."""

    time: datetime | None
    sha256: str
    dataset: Dataset
    preregistration: Preregistration | None
    tournament: Tournament | None
    history: tuple[Manifest, ...] = ()
