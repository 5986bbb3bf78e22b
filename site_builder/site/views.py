"""A report, arranged for pages: one view for each competition and model."""

import hashlib
from dataclasses import dataclass
from typing import Any

from site_builder.report.assemble import DECLARED, Report
from site_builder.report.rows import Row, Tables
from site_builder.site.glossary import slug

# Pages use each of these by its bare name, as in `summary.rmse`.
SINGLE_ROWS = [name for name, table in DECLARED.items() if not table.key]
MAX_SLUG = 48


@dataclass(frozen=True)
class View:
    competition: str
    model: str
    # Empty for the primary view, or else a name ending in "/".
    folder: str
    tables: Tables
    timezone: str

    @property
    def leads(self) -> bool:
        """Whether this model's pages stand for its competition."""
        return bool(self.tables["summary"][0]["leads"])

    def figures(self) -> dict[str, Any]:
        single = {name: next(iter(self.tables[name]), None) for name in SINGLE_ROWS}
        return {"competition": self.competition, "model": self.model, "tables": self.tables, **single}


def split_report(report: Report) -> list[View]:
    """The primary view comes first."""
    tables = report["tables"]
    split: dict[tuple[str, str], Tables] = {
        _key(row): {name: [] for name in tables} for row in tables["summary"]
    }
    for name, rows in tables.items():
        for row in rows:
            if _key(row) in split:
                split[_key(row)][name].append(row)
    primary, zone = _key(report["primary"]), report["settings"]["timezone"]
    views = [View(*key, "" if key == primary else _folder(*key), own, zone) for key, own in split.items()]
    return sorted(views, key=lambda view: bool(view.folder))


def _key(row: Row) -> tuple[str, str]:
    return row["competition"], row["model"]


def _folder(competition: str, model: str) -> str:
    """The hash parts names that differ only in case or punctuation, whatever else the ledger holds."""
    digest = hashlib.sha256(f"{competition}\0{model}".encode()).hexdigest()[:8]
    return f"{slug(f'{competition} {model}')[:MAX_SLUG].rstrip('-') or 'forecasts'}-{digest}/"
