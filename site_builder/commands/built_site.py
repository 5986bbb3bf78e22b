"""Reading back a site that was built earlier."""

import json
from pathlib import Path
from typing import Any

from site_builder.config import Reading, recorded_scoring
from site_builder.diff import Edition
from site_builder.errors import InputError
from site_builder.games import join_games
from site_builder.ingest.dataset import read_dataset
from site_builder.ingest.files import Sources
from site_builder.report.assemble import FORMAT, Report
from site_builder.site import BUILD_RECORD, LEDGER_DOWNLOAD
from site_builder.snapshot.manifest import check_format

REPORT_PARTS = {
    "snapshot": dict,
    "settings": dict,
    "aliases": dict,
    "builder": str,
    "tables": dict,
    "history": list,
}


def read_record(path: Path) -> dict[str, Any]:
    try:
        document: dict[str, Any] = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(
            f"{path}: this cannot be read ({error}). Name a folder that site-builder built."
        ) from None
    check_format(document, FORMAT, path)
    return document


def read_report(site: Path) -> Report:
    report = read_record(site / "report.json")
    is_whole = all(isinstance(report.get(part), kind) for part, kind in REPORT_PARTS.items())
    if not (
        is_whole
        and all(
            isinstance(rows, list) and all(isinstance(row, dict) for row in rows)
            for rows in report["tables"].values()
        )
    ):
        raise InputError(f"{site / 'report.json'}: parts of it are missing. Build the site again.")
    return report


def site_edition(site: Path) -> Edition:
    report = read_report(site)
    dataset = read_dataset(Sources([site / LEDGER_DOWNLOAD]), Reading(), sealed=True)
    scoring = recorded_scoring(report["settings"], str(site / "report.json"))
    return Edition(report, join_games(dataset, scoring), read_record(site / BUILD_RECORD))
