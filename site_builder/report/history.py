"""What `report.json` says of the snapshot, its chain and its pre-registration."""

from site_builder.report.rows import Row, Tables
from site_builder.scoring.games import Slice
from site_builder.snapshot import Snapshot
from site_builder.snapshot.manifest import Manifest, id_of

HEADLINE = {
    "summary": ("n_scored", "min_games", "rmse", "bias", "sd_z", "mean_gate", "sigma_gate", "sigma_status"),
    "scores": ("brier", "log_loss"),
}


def provenance(snapshot: Snapshot, primary: Slice) -> Row:
    own = snapshot.history[-1] if snapshot.history else None
    promised = snapshot.preregistration
    return {
        "snapshot": {
            "id": snapshot.time and id_of(snapshot.time),
            "sha256": snapshot.sha256,
            "sealed": own is not None,
            "backdated": bool(own and own.backdated),
        },
        "preregistration": promised and {**promised.terms(), "sealed_at": own and own.preregistered_at},
        "history": [_link(manifest, primary) for manifest in snapshot.history],
    }


def _link(manifest: Manifest, primary: Slice) -> Row:
    """One snapshot of the chain, with the primary model's figures as they stood."""
    own = (
        row
        for row in manifest.headline
        if (row.get("competition"), row.get("model")) == (primary.competition, primary.model)
    )
    facts = {
        name: getattr(manifest, name)
        for name in ("id", "sha256", "backdated", "games", "findings", "n_findings")
    }
    return facts | {"previous": manifest.previous_id, "headline": next(own, {})}


def headline(report_tables: Tables) -> list[Row]:
    """The few figures that a manifest keeps for the history page."""
    scores = {(row["competition"], row["model"]): row for row in report_tables["scores"]}
    return [
        {"competition": row["competition"], "model": row["model"]}
        | {name: row[name] for name in HEADLINE["summary"]}
        | {name: scores[row["competition"], row["model"]][name] for name in HEADLINE["scores"]}
        for row in report_tables["summary"]
    ]
