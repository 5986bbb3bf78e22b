"""For notebooks: paths or DataFrames in, DataFrames and Altair charts out."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from site_builder.charts import RECIPES, inputs
from site_builder.charts.studio import Studio
from site_builder.diff import Edition, edition_of
from site_builder.errors import InputError, quoted, suggest
from site_builder.ingest.files import Source, Sources
from site_builder.pipeline import write_site
from site_builder.project.settings import FILE_SETTINGS, Settings, load_settings
from site_builder.report.assemble import DECLARED
from site_builder.scoring.summarise import FIGURES, Summary, summarise
from site_builder.snapshot.read import find_bundle, load_bundle, read_unsealed

if TYPE_CHECKING:
    import altair as alt

__all__ = ["InputError", "Report", "report"]

Given: TypeAlias = str | os.PathLike[str] | pd.DataFrame


@dataclass(frozen=True, repr=False)
class Report:
    """The tables of `report.json`: `report["cumulative"]` is a DataFrame."""

    _edition: Edition
    _settings: Settings
    _project: Path

    def __repr__(self) -> str:
        return f"<Report with tables: {', '.join(self.names)}>"

    @property
    def names(self) -> list[str]:
        return [name for name, rows in self._edition.report["tables"].items() if rows]

    def __getitem__(self, name: str) -> pd.DataFrame:
        tables = self._edition.report["tables"]
        if name not in tables:
            raise KeyError(f"There is no table {quoted(name)}. {suggest(name, tables)}")
        columns = DECLARED[name].columns
        frame = pd.DataFrame(tables[name], columns=list(columns))
        # JSON has infinity as text, and nothing to tell a missing number from any other missing value.
        return frame.astype({column: float for column, kind in columns.items() if kind is float})

    def summarise(self, by: str, competition: str | None = None, model: str | None = None) -> pd.DataFrame:
        """The figures of every settled game for each group, with 95% intervals that resample teams."""
        key = self._whose(competition, model)
        (games,) = (one.settled for one in self._edition.games.slices if (one.competition, one.model) == key)
        figures = [name for name in FIGURES if Summary(games).statistic(name).n]
        rows = []
        for label, summary in summarise(games, by).items():
            rows.append({by: label, "n": summary.n})
            for name in figures:
                found = summary.interval(name)
                rows[-1] |= {name: found.value, f"{name}_low": found.low, f"{name}_high": found.high}
        return pd.DataFrame(rows, columns=None if rows else [by, "n"])

    def _whose(self, competition: str | None, model: str | None) -> tuple[str, str]:
        primary = self._edition.report["primary"]
        key = (competition or primary["competition"], model or primary["model"])
        known = {
            (one.competition, one.model): f"{one.competition}, {one.model}"
            for one in self._edition.games.slices
        }
        if key not in known:
            name = ", ".join(key)
            raise InputError(f"There are no figures for {quoted(name)}. {suggest(name, known.values())}")
        return key

    def chart(self, name: str, competition: str | None = None, model: str | None = None) -> "alt.LayerChart":
        """One of the site's charts; by default for the primary competition and model."""
        from site_builder.charts import kinds

        report = self._edition.report
        available = [chart for chart, recipe in RECIPES.items() if recipe.tables[0] in report["tables"]]
        if name not in available:
            raise InputError(f"There is no chart {quoted(name)}. {suggest(name, available)}")
        key = self._whose(competition, model)
        tables = {
            table: [row for row in rows if (row["competition"], row["model"]) == key]
            for table, rows in report["tables"].items()
        }
        if (given := inputs(name, tables)) is None:
            raise InputError(
                f"{quoted(key[1])} in {quoted(key[0])} has nothing to draw in the chart {quoted(name)}."
            )
        chart: alt.LayerChart = getattr(kinds, name)(*given).chart()
        return chart

    def build(self, out: str | os.PathLike[str] = "site") -> Path:
        """Write the whole site, and return its first page."""
        with Studio() as studio:
            games, report = self._edition.games, self._edition.report
            write_site(self._project, games, lambda: report, self._settings, Path(out), studio)
        return Path(out, "index.html")


def report(
    ledger: Given | Sequence[Given],
    *,
    odds: Given | Sequence[Given] | None = None,
    results: Given | Sequence[Given] | None = None,
    project: str | os.PathLike[str] = ".",
    **settings: Any,
) -> Report:
    """Score a ledger or a snapshot. `settings` are those of `site.yaml`, and override the project's."""
    folder = Path(project)
    chosen = load_settings(folder, settings)
    options = chosen.reading
    if isinstance(ledger, str | os.PathLike) and (bundle := find_bundle(folder, os.fspath(ledger))):
        given = settings | {"odds": odds, "results": results}
        if refused := [name for name in FILE_SETTINGS if given.get(name) is not None]:
            raise InputError(
                f"`{refused[0]}` is for reading files, but {bundle} is a sealed snapshot. Drop it."
            )
        snapshot = load_bundle(bundle, options)
    else:
        groups = (
            ledger,
            options.odds if odds is None else odds,
            options.results if results is None else results,
        )
        snapshot = read_unsealed(folder, Sources(*(_sources(folder, group) for group in groups)), options)
    return Report(edition_of(snapshot, chosen.scoring), chosen, folder)


def _sources(project: Path, given: Given | Sequence[Given]) -> list[Source]:
    several: Sequence[Given] = given if isinstance(given, list | tuple) else [given]
    return [one if isinstance(one, pd.DataFrame) else project / one for one in several]
