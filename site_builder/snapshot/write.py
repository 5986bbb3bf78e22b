"""Writing a bundle, whole or not at all."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from site_builder.disk import write_files
from site_builder.ingest import fields as f
from site_builder.ingest.dataset import Dataset, one_row_a_match
from site_builder.ingest.export import to_csv
from site_builder.snapshot import Snapshot
from site_builder.snapshot.manifest import FORMAT, Manifest


def bundle_files(snapshot: Snapshot) -> dict[str, bytes]:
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
    folder: Path, files: Mapping[str, bytes], previous: Manifest | None, details: Mapping[str, Any]
) -> None:
    """The caller holds the lock on the folder of snapshots."""
    manifest = {
        "format": FORMAT,
        **details,
        "files": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        "previous": previous and {"id": previous.id, "sha256": previous.sha256},
    }
    stage = folder.with_name(".sealing")
    shutil.rmtree(stage, ignore_errors=True)
    try:
        write_files(stage, {**files, "manifest.json": json_bytes(manifest)}, durable=True)
        stage.rename(folder)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
