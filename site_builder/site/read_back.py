"""Reading back a site that was built earlier."""

from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from site_builder.diff import Edition
from site_builder.errors import InputError
from site_builder.project.settings import recorded_scoring
from site_builder.report.assemble import FORMAT, Report
from site_builder.scoring.games import join_games
from site_builder.site import BUILD_RECORD, LEDGER_DOWNLOAD
from site_builder.snapshot.documents import decode
from site_builder.snapshot.tables import read_tables

REMEDY = "Build the site again."


class Owner(msgspec.Struct):
    competition: str
    model: str


class Stamp(msgspec.Struct):
    id: str | None
    sha256: str
    sealed: bool
    backdated: bool

    def __post_init__(self) -> None:
        if self.id is not None:
            datetime.fromisoformat(self.id)


class ReportShape(msgspec.Struct):
    builder: str
    snapshot: Stamp
    primary: Owner
    settings: dict[str, Any]
    aliases: dict[str, str]
    preregistration: dict[str, Any] | None
    history: list[dict[str, Any]]
    tables: dict[str, list[Owner]]


class BuildShape(msgspec.Struct):
    appearance: dict[str, Any]


def read_report(site: Path) -> Report:
    return _read(site / "report.json", ReportShape)


def read_build_record(site: Path) -> dict[str, Any]:
    return _read(site / BUILD_RECORD, BuildShape)


def _read(path: Path, shape: type[msgspec.Struct]) -> dict[str, Any]:
    """`shape` is the least that the document must hold. All of it is returned, since all is compared."""
    if not path.is_file():
        raise InputError(f"{path}: the file is missing. {REMEDY}")
    decode(content := path.read_bytes(), shape, FORMAT, path, REMEDY)
    return decode(content, dict[str, Any], FORMAT, path, REMEDY)


def site_edition(site: Path) -> Edition:
    report = read_report(site)
    scoring = recorded_scoring(report["settings"], str(site / "report.json"))
    games = join_games(read_tables([site / LEDGER_DOWNLOAD], []), scoring)
    return Edition(report, games, read_build_record(site))
