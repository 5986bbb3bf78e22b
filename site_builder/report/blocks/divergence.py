"""Upcoming matches: where model and market differ, and whether the volatility gate lets the gap stand."""

from collections.abc import Iterator

import numpy as np

from site_builder.report.draft import Draft
from site_builder.report.rows import Fixture, Row, TypedRow, name_games, table
from site_builder.schema import fields as f
from site_builder.scoring.prices import market_of
from site_builder.scoring.questions import market_chance, question_names
from site_builder.scoring.scored import Line, Scored
from site_builder.stats import Bools, Floats, Ints, scores

RULES = ("named_event", "price_discovery", "liquidity", "line_move", "settlement_proximity")


class Gated(Fixture, kw_only=True):
    gate: str
    rules: list[str]
    not_checked: list[str]
    # Of the newest quote in the consensus.
    quote_age_hours: float


@table("divergence", "match_id", "side")
class Edge(Gated, kw_only=True):
    side: str
    p_model: float
    q_market: float
    edge: float
    # Only one of the two offers a draw, so both chances are given that there is a winner.
    draw_removed: bool


@table("line_divergence", "match_id", "market")
class LineGap(Gated, kw_only=True):
    market: str
    model_line: float
    market_line: float
    gap: float


@table("question_divergence", "match_id", "question")
class QuestionEdge(Gated, kw_only=True):
    """The chances are of yes."""

    question: str
    p_model: float
    q_market: float
    edge: float


@table("divergence_state")
class DivergenceState(TypedRow, kw_only=True):
    frozen: bool
    n_upcoming: int
    n_priced: int
    n_fired: int
    n_draw_removed: int


@table("gate_checks", "rule")
class GateCheck(TypedRow, kw_only=True):
    """Counts of matches. One is not checked if the rule could be checked in none of its markets."""

    rule: str
    n_fired: int
    n_not_checked: int


def rows(draft: Draft) -> Iterator[TypedRow]:
    upcoming = draft.upcoming
    found: list[Gated] = []
    if len(upcoming) and not (draft.is_frozen or draft.is_market):
        found = [
            *_edges(draft, upcoming),
            *(gap for line in upcoming.lines for gap in _gaps(draft, upcoming, line)),
            *(edge for name in question_names(upcoming) for edge in _question_edges(draft, upcoming, name)),
        ]
    yield from found
    matches = {row.match_id for row in found}
    for rule in RULES if found else ():
        yield GateCheck(
            rule=rule,
            n_fired=len({row.match_id for row in found if rule in row.rules}),
            n_not_checked=len(matches - {row.match_id for row in found if rule not in row.not_checked}),
        )
    yield DivergenceState(
        frozen=draft.is_frozen,
        n_upcoming=len(upcoming),
        n_priced=len(matches),
        n_fired=len({row.match_id for row in found if row.rules}),
        n_draw_removed=len({row.match_id for row in found if isinstance(row, Edge) and row.draw_removed}),
    )


def _largest_first(sizes: Floats) -> Ints:
    """The positions of those that are known."""
    return np.argsort(-sizes, kind="stable")[: np.count_nonzero(~np.isnan(sizes))]


def _edges(draft: Draft, games: Scored) -> Iterator[Edge]:
    ours, theirs, draw_removed = scores.over_same_outcomes(games.chances, games.market_chances)
    priced = _largest_first(np.abs(ours - theirs).max(axis=0))
    for at, gated in zip(priced, _gated(draft, games.take(priced), f.MONEYLINE), strict=True):
        for side, p, q in zip(f.OUTCOMES, ours[:, at], theirs[:, at], strict=True):
            if side != "draw" or q > 0:
                yield Edge(
                    side=side, p_model=p, q_market=q, edge=p - q, draw_removed=draw_removed[at], **gated
                )


def _gaps(draft: Draft, games: Scored, line: Line) -> Iterator[LineGap]:
    lined = _largest_first(np.abs(line.predicted - line.close))
    for at, gated in zip(lined, _gated(draft, games.take(lined), line.market), strict=True):
        ours, theirs = line.predicted[at], line.close[at]
        yield LineGap(market=line.name, model_line=ours, market_line=theirs, gap=ours - theirs, **gated)


def _question_edges(draft: Draft, games: Scored, question: str) -> Iterator[QuestionEdge]:
    ours, theirs = games.field(f"p_{question}"), market_chance(games, question)
    priced = _largest_first(np.abs(ours - theirs))
    for at, gated in zip(priced, _gated(draft, games.take(priced), market_of(question)), strict=True):
        p, q = ours[at], theirs[at]
        yield QuestionEdge(question=question, p_model=p, q_market=q, edge=p - q, **gated)


def _gated(draft: Draft, games: Scored, market: int) -> Iterator[Row]:
    """The fields of `Gated`."""
    if not len(games):
        return
    rules, promised = draft.gate_rules, draft.snapshot.preregistration
    excluded = promised.excluded_matches if promised else None
    names = name_games(games.ledger, games.row)
    soonest, latest = ((edge - draft.now) / f.HOUR for edge in (games.earliest_kickoff, games.latest_kickoff))
    volume = games.of_match(games.market.volume[market])
    first, last, _ = scores.over_same_outcomes(
        games.of_match(games.market.open.chances), games.market_chances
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
    age = np.maximum((draft.now - games.of_match(games.market.quoted_at[market])) / f.HOUR, 0)
    for at, name in enumerate(names):
        fired = [rule for rule, (fires, _) in checks.items() if fires[at]]
        unchecked = [rule for rule, (fires, passes) in checks.items() if not (fires[at] or passes[at])]
        gate = "FIRED" if fired else "OPEN"
        yield name | {"gate": gate, "rules": fired, "not_checked": unchecked, "quote_age_hours": age[at]}
