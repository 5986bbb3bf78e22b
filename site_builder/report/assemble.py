"""One report from one snapshot: the content of `report.json`."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from site_builder import __version__
from site_builder.errors import printable, quoted
from site_builder.project.settings import GateRules
from site_builder.report.blocks import (
    accuracy,
    commitments,
    divergence,
    recalibration,
    reliability,
    rivals,
    sigma_bands,
    tails,
    versus_market,
)
from site_builder.report.blocks import over_time as record
from site_builder.report.blocks import overall as summary
from site_builder.report.blocks import season_progress as progress
from site_builder.report.blocks import tournament_chances as chances
from site_builder.report.blocks import tournament_games as tournament
from site_builder.report.history import provenance
from site_builder.report.rows import Tables, strict
from site_builder.schema.fields import MARKET_MODEL
from site_builder.scoring.games import Games, Slice
from site_builder.scoring.market import QUOTE_STATUSES
from site_builder.snapshot import Snapshot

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

    return {
        "format": FORMAT,
        "builder": __version__,
        **provenance(snapshot, primary),
        "primary": {"competition": primary.competition, "model": primary.model},
        "settings": json.loads(json.dumps(asdict(games.scoring))),
        "gate_rules": asdict(rules),
        "aliases": dict(snapshot.dataset.aliases),
        "suggested_aliases": dict(snapshot.dataset.suggested_aliases),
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
