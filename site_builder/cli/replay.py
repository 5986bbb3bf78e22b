"""`replay`: bare results in, an ordinary ledger out."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from site_builder import baselines
from site_builder.cli.options import settings_of
from site_builder.errors import InputError
from site_builder.ingest.files import Sources
from site_builder.ingest.matching.respellings import report_respellings
from site_builder.ingest.matching.team_names import followed_by
from site_builder.ingest.read import read_results
from site_builder.project.disk import replace_file
from site_builder.project.settings import Settings
from site_builder.schema import fields as f
from site_builder.schema.csv_form import to_csv
from site_builder.schema.dataset import one_row_a_match
from site_builder.scoring.seasons import with_seasons
from site_builder.snapshot.documents import json_bytes
from site_builder.stats.intervals import wilson

log = logging.getLogger(__name__)


def replay(
    results: Sequence[Path], models: Sequence[str], out: Path, bracket: Path | None, settings: Settings
) -> None:
    baselines.check_names(models)
    chances = out.with_name("tournament.json")
    _check_outputs([out, chances] if bracket else [out], [*results, *filter(None, [bracket])])

    dataset = read_results(Sources(results), settings.reading)
    ledger = with_seasons(dataset.ledger, settings.scoring.season_starts)
    matches = one_row_a_match(ledger[ledger["left_out"].isna()])
    usable = matches[["kickoff", "home", "away"]].notna().all(axis=1) & (matches["home"] != matches["away"])
    # A file with a column for each model gives several rows for one line.
    if (unused := len(ledger[["origin", "line"]].drop_duplicates()) - usable.sum()) > 0:
        log.info(f"Left out {unused:,} rows that repeat a match, were cancelled, or lack a date or team.")
    if not usable.any():
        raise InputError("No match has a date and two teams, so there is nothing to forecast.")
    matches = matches[usable].reset_index(drop=True)
    report_respellings(matches)
    made = baselines.replay(
        matches,
        models,
        elo_k=settings.elo_k,
        bracket=bracket,
        aliases=followed_by(dataset.aliases, dataset.learned_names),
        progress=log.info,
    )
    fields = [field for field in (*f.LEDGER_FIELDS, *f.question_fields(made.ledger)) if field in made.ledger]
    replace_file(out, to_csv(made.ledger, fields))
    log.info(f"Wrote {len(made.ledger):,} forecasts to {out}")
    if made.tournament:
        replace_file(chances, json_bytes(_with_intervals(made.tournament)))
        log.info(f"Wrote {chances}")


def _with_intervals(tournament: dict[str, Any]) -> dict[str, Any]:
    """Each chance's 95% Wilson interval, as [low, high]."""
    intervals = {
        team: np.transpose(wilson(np.array(chances), tournament["runs"])).round(5).tolist()
        for team, chances in tournament["teams"].items()
    }
    return tournament | {"intervals": intervals}


def _check_outputs(outputs: list[Path], inputs: list[Path]) -> None:
    for output in outputs:
        if output.exists() and any(source.exists() and output.samefile(source) for source in inputs):
            raise InputError(f"{output} is one of the inputs, and would be lost. Give another --out.")
        if (output.resolve().parent / "manifest.json").exists() and "snapshots" in output.resolve().parts:
            raise InputError(f"{output} is inside a sealed snapshot. Give another --out.")
    if outputs[0].suffix.lower() != ".csv":
        raise InputError(f"--out {outputs[0]}: the ledger is written as CSV. Give a name that ends in .csv.")


def run(given: Namespace) -> None:
    results = [Path(name) for name in (*given.source, *(given.results or ()))]
    replay(results, given.model, given.out, given.bracket, settings_of(given))
