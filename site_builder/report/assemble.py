"""One report from one snapshot: the content of `report.json`."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from site_builder import __version__
from site_builder.config import GateRules
from site_builder.errors import printable, quoted
from site_builder.games import Games, Slice
from site_builder.ingest.fields import MARKET_MODEL
from site_builder.market import QUOTE_STATUSES
from site_builder.report import (
    accuracy,
    chances,
    commitments,
    divergence,
    progress,
    recalibration,
    record,
    reliability,
    rivals,
    sigma_bands,
    summary,
    tails,
    tournament,
    versus_market,
)
from site_builder.report.rows import Row, Tables, strict
from site_builder.snapshot import Snapshot
from site_builder.snapshot.manifest import Manifest, id_of

log = logging.getLogger(__name__)

FORMAT = 1
Report = dict[str, Any]

BLOCKS = (
    progress,
    tails,
    reliability,
    record,
    sigma_bands,
    tournament,
    accuracy,
    rivals,
    versus_market,
    recalibration,
)
ALWAYS_PRESENT = ("summary", "left_out", "kill_criterion", "champion_candidates", "tournament_chances")
LARGE_LEDGER = 500_000


def build_report(
    snapshot: Snapshot, games: Games, on_block: Callable[[Tables], None] | None = None
) -> Report:
    """`on_block` is given each block's tables as they are finished, so that charts can start early."""
    promised = snapshot.preregistration
    rules = GateRules(**{**games.scoring.gate, **(promised.gate if promised else {})})
    champions = commitments.champions(games, promised, snapshot.time) if promised else []
    primary = _primary(games, {(one.competition, one.model) for one, _ in champions})

    tables: Tables = {name: [] for name in ALWAYS_PRESENT}
    for competition, model, found in _blocks(snapshot, games, champions, rules, primary):
        whose = {"competition": competition, "model": model}
        named = {
            name: [whose | {key: strict(value) for key, value in row.items()} for row in rows]
            for name, rows in found.items()
        }
        if on_block:
            on_block(named)
        for name, rows in named.items():
            tables.setdefault(name, []).extend(rows)
    _log_accounts(games, tables)

    own = snapshot.history[-1] if snapshot.history else None
    return {
        "format": FORMAT,
        "builder": __version__,
        "snapshot": {
            "id": snapshot.time and id_of(snapshot.time),
            "sha256": snapshot.sha256,
            "sealed": own is not None,
            "backdated": bool(own and own.backdated),
        },
        "primary": {"competition": primary.competition, "model": primary.model},
        "settings": json.loads(json.dumps(asdict(games.scoring))),
        "gate_rules": asdict(rules),
        "aliases": dict(snapshot.dataset.aliases),
        "suggested_aliases": dict(snapshot.dataset.suggested_aliases),
        "preregistration": promised
        and {**promised.terms(), "text": promised.text, "sealed_at": own and own.preregistered_at},
        "history": [_link(manifest, primary) for manifest in snapshot.history],
        "tables": tables,
    }


def _blocks(
    snapshot: Snapshot, games: Games, champions: list[tuple[Slice, Tables]], rules: GateRules, primary: Slice
) -> Iterator[tuple[str, str, Tables]]:
    """Each block's tables, with the competition and model that they belong to."""
    excluded = snapshot.preregistration.excluded_matches if snapshot.preregistration else None
    frozen = {one.competition for one, found in champions if found["kill_criterion"][0]["status"] == "fired"}
    for one in games.slices:
        if len(games.ledger) >= LARGE_LEDGER:
            log.info(printable(f"Scoring {one.competition}, {one.model} …"))
        so_far: Tables = {}
        for block in BLOCKS:
            so_far |= (found := block.tables(games, one))
            yield one.competition, one.model, found
        yield one.competition, one.model, summary.tables(games, one, so_far)
        gaps = divergence.tables(games, one, snapshot.time, rules, excluded, one.competition in frozen)
        yield one.competition, one.model, gaps
    for one, found in champions:
        yield one.competition, one.model, found
    for competition in dict.fromkeys(one.competition for one in games.slices):
        if row := accuracy.market_scores(games, competition):
            yield competition, MARKET_MODEL, {"scores": [row]}
    if snapshot.tournament:
        host = chances.host(games, snapshot.tournament, primary)
        yield host.competition, host.model, {"tournament_chances": chances.rows(snapshot.tournament)}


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


def report_json(report: Report) -> str:
    return json.dumps(report, ensure_ascii=False, allow_nan=False) + "\n"


def _primary(games: Games, champions: set[tuple[str, str]]) -> Slice:
    wanted = games.scoring.primary
    matching = [one for one in games.slices if all(getattr(one, key) == name for key, name in wanted.items())]
    if not matching:
        names = " and ".join(map(quoted, wanted.values()))
        log.warning(f"site.yaml: primary names {names}, which this ledger lacks. The default is shown.")
    return max(
        matching or games.slices,
        key=lambda one: ((one.competition, one.model) in champions, len(one.settled), len(one.statuses)),
    )


def _log_accounts(games: Games, tables: Tables) -> None:
    def listed(counts: Iterable[tuple[str, int]]) -> str:
        return ", ".join(f"{n:,} {reason.replace('_', ' ')}" for reason, n in counts if n) or "none"

    left_out = sum((Counter({row["reason"]: row["n"]}) for row in tables["left_out"]), Counter[str]())
    scored = sum(row["n_scored"] for row in tables["summary"])
    log.info(
        f"Scored {scored:,} of {scored + left_out.total():,} rows. Left out: {listed(left_out.items())}."
    )
    if counts := np.bincount(games.market.quote_status).tolist():
        log.info(f"Quotes: {listed(zip(QUOTE_STATUSES, counts, strict=False))}.")
