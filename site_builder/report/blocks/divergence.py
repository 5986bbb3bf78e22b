"""Upcoming matches: where model and market differ, and whether the volatility gate lets the gap stand."""

from datetime import datetime

import numpy as np

from site_builder.project.settings import GateRules
from site_builder.report.rows import Row, Tables, name_games
from site_builder.schema import fields as f
from site_builder.scoring.games import Games, Slice
from site_builder.scoring.scored import Sample
from site_builder.stats import Bools, scores


def tables(
    games: Games,
    of: Slice,
    time: datetime | None,
    rules: GateRules,
    excluded: tuple[str, ...] | None,
    frozen: bool,
) -> Tables:
    now = np.datetime64(time or "NaT", "us")
    upcoming = of.unsettled.take(~(f.latest(games.ledger, "kickoff")[of.unsettled.row] <= now))
    close = games.market.close
    ours, theirs, _ = scores.over_same_outcomes(upcoming.chances, close.chances[:, upcoming.match])
    lines = {
        f.SPREAD: (upcoming.pred_margin, close.margin[upcoming.match]),
        f.TOTAL: (upcoming.pred_total, close.total[upcoming.match]),
    }
    edges: list[Row] = []
    gaps: list[Row] = []
    if not frozen and of.model != f.MARKET_MODEL:
        priced = np.flatnonzero(~np.isnan(ours[0] + theirs[0]))
        for at, (name, gate) in zip(
            priced, _gated(games, upcoming.take(priced), f.MONEYLINE, now, rules, excluded), strict=True
        ):
            edges += [
                name | {"side": f.OUTCOMES[side], "p_model": p, "q_market": q, "edge": p - q} | gate
                for side, (p, q) in enumerate(zip(ours[:, at], theirs[:, at], strict=True))
                if side != f.DRAW or q > 0
            ]
        for market, (predicted, line) in lines.items():
            lined = np.flatnonzero(~np.isnan(predicted + line))
            gaps += [
                name
                | {
                    "market": f.WORDS["market"][market],
                    "model_line": predicted[at],
                    "market_line": line[at],
                    "gap": predicted[at] - line[at],
                }
                | gate
                for at, (name, gate) in zip(
                    lined, _gated(games, upcoming.take(lined), market, now, rules, excluded), strict=True
                )
            ]
    gaps.sort(key=lambda row: (row["kickoff"] or "", row["match_id"]))
    state = {
        "frozen": frozen,
        "n_upcoming": len(upcoming),
        "n_priced": len({row["match_id"] for row in edges + gaps}),
        "n_fired": len({row["match_id"] for row in edges + gaps if row["rules"]}),
    }
    return {"divergence": edges, "line_divergence": gaps, "divergence_state": [state]}


def _gated(
    games: Games,
    sample: Sample,
    market: int,
    now: np.datetime64,
    rules: GateRules,
    excluded: tuple[str, ...] | None,
) -> list[tuple[Row, Row]]:
    if not len(sample):
        return []
    names = name_games(games.ledger, sample.row)
    rows = games.ledger[["kickoff", "kickoff_is_date"]].take(sample.row)
    soonest, latest = ((edge(rows, "kickoff") - now) / f.HOUR for edge in (f.earliest, f.latest))
    volume = games.market.volume[market, sample.match]
    first, last, _ = scores.over_same_outcomes(
        games.market.open.chances[:, sample.match], games.market.close.chances[:, sample.match]
    )
    move = np.round(np.abs(last - first).max(axis=0), 9)
    listed = np.array([name["match_id"] in (excluded or ()) for name in names])
    # For each rule: where it fires, and where it is known not to. A bare date can leave it neither.
    checks: dict[str, tuple[Bools, Bools]] = {
        "named_event": (listed, ~listed & (excluded is not None)),
        "price_discovery": (soonest > rules.price_discovery_hours, latest <= rules.price_discovery_hours),
        "liquidity": (volume < rules.min_volume, volume >= rules.min_volume),
        "line_move": (move > rules.max_line_move, move <= rules.max_line_move),
        "settlement_proximity": (latest <= rules.settlement_hours, soonest > rules.settlement_hours),
    }
    gated = []
    for at, name in enumerate(names):
        fired = [rule for rule, (fires, _) in checks.items() if fires[at]]
        unchecked = [rule for rule, (fires, passes) in checks.items() if not (fires[at] or passes[at])]
        gated.append((name, {"gate": "FIRED" if fired else "OPEN", "rules": fired, "not_checked": unchecked}))
    return gated
