"""One report from one snapshot: the content of `report.json`."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import chain
from typing import Any

import msgspec
import numpy as np

from site_builder import __version__
from site_builder.errors import printable
from site_builder.project.settings import GateRules
from site_builder.report.blocks import (
    accuracy,
    commitments,
    divergence,
    findings,
    named_games,
    over_time,
    overall,
    overview,
    questions,
    recalibration,
    reliability,
    returns,
    rivals,
    scoreboard,
    season_progress,
    sigma_bands,
    tails,
    teams,
    tournament_chances,
    tournament_games,
    versus_market,
    weak_spots,
)
from site_builder.report.draft import Draft
from site_builder.report.history import provenance
from site_builder.report.prominence import by_prominence
from site_builder.report.rows import TABLES, Tables, TypedRow
from site_builder.schema.fields import MARKET_MODEL
from site_builder.scoring.games import Games, Slice
from site_builder.scoring.market import QUOTE_STATUSES
from site_builder.snapshot import Snapshot

log = logging.getLogger(__name__)

FORMAT = 1
Report = dict[str, Any]
# A block's rows, after the competition and model that they belong to.
Owned = tuple[str, str, Iterable[TypedRow]]

# Those with charts come first, so that drawing starts early. Each may use the rows of those before it.
BLOCKS = (
    *(season_progress, tails, reliability, over_time, named_games, sigma_bands, tournament_games, accuracy),
    *(rivals, versus_market, weak_spots, returns, teams, questions),
    *(findings, overview, recalibration, overall, divergence),
)
# The scores and the findings, and what the findings are made from.
HEADLINE_BLOCKS = (
    *(season_progress.headline_rows, accuracy.headline_rows),
    *(block.rows for block in (weak_spots, returns, teams, questions, findings)),
)
DECLARED = {table.name: table for table in TABLES.values()}
LARGE_LEDGER = 500_000


def build_report(
    snapshot: Snapshot, games: Games, on_block: Callable[[Tables], None] | None = None
) -> Report:
    """`on_block` is given each block's tables as they are finished, so that charts can start early."""
    champions = commitments.champions(games, snapshot)
    ranked = _ranked(snapshot, games, champions)
    primary = ranked[0]
    of_models = _of_models(snapshot, games, champions, ranked, [block.rows for block in BLOCKS])
    tables = _tables(chain(of_models, _of_competitions(snapshot, games, champions, primary)), on_block)
    _log_accounts(games, tables)

    return {
        "format": FORMAT,
        "builder": __version__,
        **provenance(snapshot, primary, games.scoring),
        "primary": {"competition": primary.competition, "model": primary.model},
        "settings": json.loads(json.dumps(asdict(games.scoring))),
        "gate_rules": asdict(_gate_rules(snapshot, games)),
        "aliases": dict(snapshot.dataset.aliases),
        "suggested_aliases": dict(snapshot.dataset.suggested_aliases),
        "tables": tables,
    }


def headline_tables(snapshot: Snapshot, games: Games) -> Tables:
    """Only the models' `scores` and `findings` are whole. They are all that a manifest keeps."""
    champions = commitments.champions(games, snapshot)
    return _tables(
        _of_models(snapshot, games, champions, _ranked(snapshot, games, champions), HEADLINE_BLOCKS)
    )


def _ranked(snapshot: Snapshot, games: Games, champions: list[commitments.Champion]) -> list[Slice]:
    promised = {(one.competition, one.model) for one in champions}
    first = [one for one in games.slices if (one.competition, one.model) in promised]
    return by_prominence(games, first, snapshot.time)


def _gate_rules(snapshot: Snapshot, games: Games) -> GateRules:
    promised = snapshot.preregistration
    return GateRules(**{**games.scoring.gate, **(promised.gate if promised else {})})


def _tables(blocks: Iterable[Owned], on_block: Callable[[Tables], None] | None = None) -> Tables:
    tables: Tables = {name: [] for name in DECLARED}
    for competition, model, rows in blocks:
        found: Tables = {}
        for row in rows:
            table = TABLES[type(row)]
            found.setdefault(table.name, []).append(table.flatten(row, competition, model))
        if on_block:
            on_block(found)
        for name, flat in found.items():
            tables[name] += flat
    return tables


def _of_models(
    snapshot: Snapshot,
    games: Games,
    champions: list[commitments.Champion],
    ranked: list[Slice],
    blocks: Sequence[Callable[[Draft], Iterable[TypedRow]]],
) -> Iterator[Owned]:
    rules = _gate_rules(snapshot, games)
    frozen = {one.competition for one in champions if one.test.status == commitments.Status.FIRED}
    leaders = {one.competition: one for one in reversed(ranked)}
    for one in games.slices:
        if len(games.ledger) >= LARGE_LEDGER:
            log.info(printable(f"Scoring {one.competition}, {one.model} …"))
        draft = Draft(snapshot, games, one, rules, one.competition in frozen, leaders[one.competition] is one)
        for block in blocks:
            draft.found.extend(rows := list(block(draft)))
            yield one.competition, one.model, rows


def _of_competitions(
    snapshot: Snapshot, games: Games, champions: list[commitments.Champion], primary: Slice
) -> Iterator[Owned]:
    for competition, model, test, candidates in champions:
        yield competition, model, [test, *candidates]
    for competition in dict.fromkeys(one.competition for one in games.slices):
        if row := accuracy.market_scores(games.rivals(competition)):
            yield competition, MARKET_MODEL, [row]
    yield from ((competition, model, [row]) for competition, model, row in scoreboard.rows(games))
    if snapshot.tournament:
        host = tournament_chances.host(games, snapshot.tournament, primary)
        yield host.competition, host.model, tournament_chances.rows(snapshot.tournament)


def report_json(report: Report) -> str:
    return msgspec.json.format(msgspec.json.encode(report), indent=0).decode() + "\n"


def _log_accounts(games: Games, tables: Tables) -> None:
    def listed(counts: Iterable[tuple[str, int]]) -> str:
        return ", ".join(f"{n:,} {reason.replace('_', ' ')}" for reason, n in counts if n) or "none"

    left_out = sum((Counter({row["reason"]: row["n"]}) for row in tables["left_out"]), Counter[str]())
    scored = sum(row["n_scored"] for row in tables["summary"])
    log.info(
        f"Scored {scored:,} of {scored + left_out.total():,} rows. Left out: {listed(left_out.items())}."
    )
    if left_out["below_floor"] or left_out["games_played_unknown"]:
        log.info(
            "  The floor is for the Calibration page's tables. The headline figures use every settled game."
        )
    if counts := np.bincount(games.market.quote_status).tolist():
        log.info(f"Quotes: {listed(zip(QUOTE_STATUSES, counts, strict=False))}.")
