"""One report from one snapshot: the content of `report.json`."""

import json
import logging
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from site_builder import __version__
from site_builder.config import GateRules
from site_builder.errors import printable, quoted
from site_builder.games import Games, Slice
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
LARGE_LEDGER = 500_000


def build_report(
    snapshot: Snapshot, games: Games, on_block: Callable[[Tables], None] | None = None
) -> Report:
    """`on_block` is given each block's tables as they are finished, so that charts can start early."""
    tables: Tables = {
        name: []
        for name in ("summary", "left_out", "kill_criterion", "champion_candidates", "tournament_chances")
    }

    def add(competition: str, model: str, found: Tables) -> None:
        named = {
            name: [
                {
                    "competition": competition,
                    "model": model,
                    **{key: strict(value) for key, value in row.items()},
                }
                for row in rows
            ]
            for name, rows in found.items()
        }
        if on_block:
            on_block(named)
        for name, rows in named.items():
            tables.setdefault(name, []).extend(rows)

    promised = snapshot.preregistration
    competitions = list(dict.fromkeys(one.competition for one in games.slices))
    champions = []
    for competition in competitions if promised else ():
        assert promised
        champion, candidates = commitments.choose_champion(games.rivals(competition), promised)
        if champion:
            champions.append(champion)
            verdict = commitments.kill_criterion(games, champion, promised, snapshot.time)
            add(competition, champion.model, {"kill_criterion": [verdict], "champion_candidates": candidates})
    frozen = {row["competition"] for row in tables["kill_criterion"] if row["status"] == "fired"}
    rules = GateRules(**{**games.scoring.gate, **(promised.gate if promised else {})})
    primary = _primary(games, champions)

    for one in games.slices:
        if len(games.ledger) >= LARGE_LEDGER:
            log.info(f"Scoring {_name(one)} …")
        found: Tables = {}
        for block in BLOCKS:
            found |= (made := block.tables(games, one))
            add(one.competition, one.model, made)
        add(one.competition, one.model, summary.tables(games, one, found))
        add(
            one.competition,
            one.model,
            divergence.tables(
                games,
                one,
                snapshot.time,
                rules,
                promised and promised.excluded_matches,
                one.competition in frozen,
            ),
        )
    for competition in competitions:
        if row := accuracy.market_scores(games, competition):
            add(competition, "market", {"scores": [row]})
    if snapshot.tournament:
        host = chances.host(games, snapshot.tournament, primary)
        add(
            host.competition,
            host.model,
            {"tournament_chances": chances.rows(snapshot.tournament)},
        )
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


def _primary(games: Games, champions: list[Slice]) -> Slice:
    wanted = games.scoring.primary
    matching = [one for one in games.slices if all(getattr(one, key) == name for key, name in wanted.items())]
    if not matching:
        log.warning(
            f"site.yaml: primary names {' and '.join(map(quoted, wanted.values()))}, which this ledger lacks. The default is shown."
        )
    return max(
        matching or games.slices,
        key=lambda one: (any(one is champion for champion in champions), len(one.settled), len(one.statuses)),
    )


def _name(one: Slice) -> str:
    return printable(f"{one.competition}, {one.model}")


def _log_accounts(games: Games, tables: Tables) -> None:
    def counted(rows: list[Row]) -> str:
        totals: dict[str, int] = {}
        for row in rows:
            totals[row["reason"]] = totals.get(row["reason"], 0) + row["n"]
        return ", ".join(f"{n:,} {reason.replace('_', ' ')}" for reason, n in totals.items()) or "none"

    scored, rows = (sum(row[name] for row in tables["summary"]) for name in ("n_scored", "n_rows"))
    log.info(f"Scored {scored:,} of {rows:,} rows. Left out: {counted(tables['left_out'])}.")
    if counts := np.bincount(games.market.quote_status).tolist():
        log.info(
            f"Quotes: {counted([{'reason': reason, 'n': n} for reason, n in zip(QUOTE_STATUSES, counts, strict=False) if n])}."
        )
