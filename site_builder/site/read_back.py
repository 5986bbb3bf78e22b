"""Reading back a site that was built earlier."""

from dataclasses import replace
from datetime import datetime
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from site_builder.diff import Edition
from site_builder.errors import InputError
from site_builder.project.settings import recorded_scoring
from site_builder.report.assemble import FORMAT, Report
from site_builder.schema import fields as f
from site_builder.scoring.games import Games, join_games
from site_builder.scoring.statuses import NOT_SETTLED, STATUSES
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
    later_parts = (site / LEDGER_DOWNLOAD.replace(".csv", f"-{number}.csv") for number in count(2))
    dataset = read_tables([site / LEDGER_DOWNLOAD, *takewhile(Path.exists, later_parts)], [])
    games = _as_published(join_games(dataset, scoring), dataset.ledger)
    return Edition(report, games, read_build_record(site))


def _as_published(games: Games, download: pd.DataFrame) -> Games:
    """A line that the site withheld is blank in its download, and only `status` says that it counted."""
    if "status" not in download:
        return games
    status = download["status"].cat.set_categories(STATUSES).cat.codes.to_numpy()
    is_market = (download["model"] == f.MARKET_MODEL).to_numpy()
    withheld = is_market & ~f.has_forecast(download) & (status >= NOT_SETTLED)
    ledger = games.ledger.assign(status=np.where(withheld, status, games.ledger["status"]))
    return replace(games, ledger=ledger, withheld=withheld)
