"""Writing a bundle, whole or not at all."""

import json
import shutil
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from site_builder.errors import InputError, quietly
from site_builder.project.disk import content_hash, write_files
from site_builder.project.settings import Reading
from site_builder.schema import fields as f
from site_builder.schema.csv_form import to_csv
from site_builder.schema.dataset import Dataset, one_row_a_match
from site_builder.snapshot import Snapshot
from site_builder.snapshot.manifest import FORMAT, Audit, Manifest
from site_builder.snapshot.read import load_bundle


def _bundle_files(snapshot: Snapshot) -> dict[str, bytes]:
    """Only recognised fields are written, so a private column never enters a bundle."""
    files = {"ledger.csv": to_csv(snapshot.dataset.ledger, f.LEDGER_FIELDS)}
    if len(snapshot.dataset.quotes):
        files["odds.csv"] = _odds_csv(snapshot.dataset)
    if snapshot.tournament:
        files["tournament.json"] = json_bytes(
            {key: value for key, value in asdict(snapshot.tournament).items() if value is not None}
        )
    if snapshot.preregistration:
        files["preregistration.yaml"] = snapshot.preregistration.text.encode()
    return files


def _odds_csv(dataset: Dataset) -> bytes:
    """A joined quote is named by its match's id. Others keep their own keys, for aliases added later."""
    quotes, matches = dataset.quotes, one_row_a_match(dataset.ledger)
    joined, match = quotes["match"] >= 0, quotes["match"].to_numpy()
    keys = {key: quotes[key].mask(joined) for key in ("kickoff", "home", "away")}
    keys |= {
        key: quotes[key].mask(joined, matches[key].array.take(match)) for key in ("match_id", "competition")
    }
    is_ambiguous = matches["match_id"].duplicated().any() or (quotes["competition"].notna() & ~joined).any()
    fields = [field for field in (*f.MATCH_KEYS, *f.QUOTE_FIELDS) if field != "competition" or is_ambiguous]
    return to_csv(quotes.assign(**keys), fields, always=("match_id", "market", "side", "line"))


def json_bytes(document: Any) -> bytes:
    return (json.dumps(document, ensure_ascii=False, allow_nan=False, indent=1) + "\n").encode()


def write_bundle(
    folder: Path, snapshot: Snapshot, facts: Mapping[str, Any], audit: Audit, previous: Manifest | None
) -> None:
    """The caller holds the lock on the folder of snapshots."""
    files = _bundle_files(snapshot)
    manifest = {
        "format": FORMAT,
        **facts,
        **asdict(audit),
        "files": {name: content_hash(content) for name, content in files.items()},
        "previous": previous and {"id": previous.id, "sha256": previous.sha256},
    }
    stage = folder.with_name(".sealing")
    shutil.rmtree(stage, ignore_errors=True)
    try:
        write_files(stage, {**files, "manifest.json": json_bytes(manifest)}, durable=True)
        _check_reads_back(stage, snapshot.dataset)
        stage.rename(folder)
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _check_reads_back(stage: Path, written: Dataset) -> None:
    """A bundle is for good, and every later one builds on it, so one that has lost rows is never sealed."""
    refusal = "Nothing was sealed, since the bundle did not read back as it was written. Please report this."
    try:
        with quietly():
            read = load_bundle(stage, Reading()).dataset
    except InputError as error:
        raise InputError(refusal, *error.problems) from None
    if any(found < wanted for found, wanted in zip(_tally(read), _tally(written), strict=True)):
        raise InputError(refusal)


def _tally(dataset: Dataset) -> tuple[int, ...]:
    ledger, quotes = dataset.ledger, dataset.quotes
    flags = f.has_forecast(ledger), f.has_any(ledger, f.RESULT_FIELDS), quotes["match"] >= 0
    return len(ledger), len(quotes), *(int(flag.sum()) for flag in flags)
