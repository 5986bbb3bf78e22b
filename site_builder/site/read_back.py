"""Reading back a site that was built earlier."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from site_builder.diff import Edition
from site_builder.errors import InputError, quoted
from site_builder.ingest.files import Sources
from site_builder.ingest.read import read_dataset
from site_builder.project.settings import Reading, recorded_scoring
from site_builder.report.assemble import FORMAT, Report
from site_builder.scoring.games import join_games
from site_builder.site import BUILD_RECORD, LEDGER_DOWNLOAD
from site_builder.snapshot.shape import check_format, check_shape

OWNER = {"competition": str, "model": str}
REPORT_SHAPE = {
    "builder": str,
    "snapshot": {"id": str | None, "sha256": str, "sealed": bool, "backdated": bool},
    "primary": OWNER,
    "settings": dict,
    "aliases": {...: str},
    "preregistration": dict | None,
    "history": [dict],
    "tables": {...: [OWNER]},
}


def read_report(site: Path) -> Report:
    return _read(site / "report.json", REPORT_SHAPE)


def read_build_record(site: Path) -> dict[str, Any]:
    return _read(site / BUILD_RECORD, {"appearance": dict})


def _read(path: Path, shape: object) -> dict[str, Any]:
    try:
        document: dict[str, Any] = json.loads(path.read_bytes())
        check_format(document, FORMAT, path)
        check_shape(document, shape)
        if snapshot_id := document.get("snapshot", {}).get("id"):
            datetime.fromisoformat(snapshot_id)
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(
            f"{path}: the file is missing or damaged ({quoted(error)}). Build the site again."
        ) from None
    return document


def site_edition(site: Path) -> Edition:
    report = read_report(site)
    dataset = read_dataset(Sources([site / LEDGER_DOWNLOAD]), Reading(), sealed=True)
    scoring = recorded_scoring(report["settings"], str(site / "report.json"))
    return Edition(report, join_games(dataset, scoring), read_build_record(site))
