"""The model against the market: accuracy, covers, and closing line value."""

from collections.abc import Iterator
from enum import StrEnum, auto

import numpy as np
from scipy.special import ndtr

from site_builder.report.blocks.reliability import Bin, binned
from site_builder.report.comparison import Comparison, compare
from site_builder.report.draft import Draft
from site_builder.report.rows import TypedRow, table
from site_builder.report.verdicts import MIN_GAMES_FOR_VERDICT, Evidence, Rule, Verdict
from site_builder.schema import fields as f
from site_builder.scoring.paired import Paired, pair_chances
from site_builder.scoring.scored import Line, Scored
from site_builder.stats import Floats, scores
from site_builder.stats.intervals import Interval, as_share
from site_builder.stats.sequential import game_interval
from site_builder.stats.statistics import mean

BASIS_POINTS = 10_000
COIN_VARIANCE = 0.25
# So few pre-closing lines among closing ones are counted, but do not change what the market is called.
STRAY_SHARE = 0.01
COVERS = Rule(0.5, Verdict.BELOW_HALF, Verdict.ABOVE_HALF)
MOVES = Rule(0.5, Verdict.AWAY, Verdict.TOWARD)


class State(StrEnum):
    IS_MARKET = auto()
    NO_LINES = auto()
    NO_JOIN = auto()
    TOO_FEW_GAMES = auto()
    COMPARED = auto()


class Timing(StrEnum):
    CLOSING = auto()
    PRE_CLOSING = auto()
    MIXED = auto()


@table("market_state")
class MarketState(TypedRow, kw_only=True):
    state: State
    n_quotes: int
    n_quotes_unjoined: int
    n_matches_joined: int
    n_compared: int
    # Of the settled matches with usable odds, those whose last quote is marked as an opening one.
    n_priced: int
    n_pre_closing: int
    timing: Timing
    fixed_spread: bool
    fixed_total: bool


@table("versus_market", "market", "metric")
class VersusMarket(Comparison, kw_only=True):
    market: str
    market_score: float
    n_pre_closing: int


@table("covers", "market")
class Covers(TypedRow, kw_only=True):
    """How often the side that the model preferred beat the line. Pushes are neither wins nor losses."""

    market: str
    n: int
    covered: int
    pushes: int
    no_lean: int
    cover_rate: Interval
    verdict: Verdict
    evidence: Evidence


@table("cover_calibration", "market", "bin")
class CoverBin(Bin, kw_only=True):
    market: str


@table("clv")
class ClosingLineValue(TypedRow, kw_only=True):
    n: int
    clv: Interval
    verdict: Verdict
    evidence: Evidence


@table("line_moves", "market")
class LineMoves(TypedRow, kw_only=True):
    """Closing line value as bettors mean it: did the market move toward the model after it opened?"""

    market: str
    n: int
    toward_model: Interval
    mean_move: Interval
    verdict: Verdict
    evidence: Evidence


def rows(draft: Draft) -> Iterator[TypedRow]:
    games, pairs = draft.of.settled, draft.against_market
    yield _state(draft, max((paired.n for paired in pairs.values()), default=0))
    for market, paired in pairs.items():
        early = games.of_match(games.market.is_pre_closing(market)) & ~np.isnan(paired.ours)
        yield VersusMarket(
            market=market,
            market_score=paired.scores[1],
            n_pre_closing=int(early.sum()),
            **compare(paired, len(pairs)),
        )
    if not pairs:
        return
    games = games.take(games.of_match(games.market.is_priced))
    pre_closing = games.of_match(games.market.pre_closing)
    for line in games.lines:
        if line.name in pairs:
            yield _covers(line)
            yield from _cover_bins(games, line)
            close = np.where(pre_closing[line.market], np.nan, line.close)
            yield from _moves(line.name, line.predicted, line.open, close)
    if "moneyline" in pairs:
        close = np.where(pre_closing[f.MONEYLINE], np.nan, games.market_chances)
        if (paired := pair_chances(games, close)).n:
            yield _closing_line_value(paired, len(pairs))
        opening = games.of_match(games.market.open.chances)
        yield from _moves("moneyline", *map(_home_share, (games.chances, opening, close)))


def _home_share(chances: Floats) -> Floats:
    return np.asarray(scores.without_draw(chances, chances[f.DRAW] > 0)[f.HOME])


def _closing_line_value(paired: Paired, picks: int) -> ClosingLineValue:
    """The log of p_model / q_close is the difference of the two log-losses, turned round."""
    row = compare(paired, picks)
    gap = row["difference"]
    value, low, high = (-BASIS_POINTS * bound for bound in (gap.value, gap.high, gap.low))
    return ClosingLineValue(
        n=gap.n, clv=Interval(value, gap.n, low, high), verdict=row["verdict"], evidence=row["evidence"]
    )


def _agreement(lean: Floats, move: Floats) -> Floats:
    """1 where both point the same way, 0 where they differ, NaN where either is nil."""
    product = np.round(lean, 9) * np.round(move, 9)
    return np.where(np.abs(product) > 0, product > 0, np.nan)


def _share(hits: Floats) -> Interval:
    return as_share(game_interval(mean(hits), COIN_VARIANCE))


def _covers(line: Line) -> Covers:
    lean, beat_line = line.predicted - line.close, line.actual - line.close
    hits = _agreement(lean, beat_line)
    rate = _share(hits)
    no_lean = (np.round(lean, 9) == 0) & ~np.isnan(beat_line)
    return Covers(
        market=line.name,
        n=rate.n,
        covered=int(np.nansum(hits)),
        pushes=int(((np.round(beat_line, 9) == 0) & ~np.isnan(lean) & ~no_lean).sum()),
        no_lean=int(no_lean.sum()),
        cover_rate=rate,
        verdict=COVERS.judge(rate),
        evidence=COVERS.weigh(rate),
    )


def _cover_bins(games: Scored, line: Line) -> Iterator[CoverBin]:
    chance = ndtr((line.predicted - line.close) / line.sigma)
    decided = (np.abs(line.actual - line.close) > 0) & ~np.isnan(chance)
    covered = (line.actual > line.close).astype(float)
    for row in binned(chance[decided], covered[decided], games.pairings.take(decided)):
        yield CoverBin(market=line.name, **row)


def _moves(market: str, model: Floats, opening: Floats, close: Floats) -> Iterator[LineMoves]:
    lean, move = model - opening, close - opening
    toward = _share(_agreement(lean, move))
    if toward.n:
        size = game_interval(mean(np.sign(lean) * move))
        yield LineMoves(
            market=market,
            n=toward.n,
            toward_model=toward,
            mean_move=size,
            verdict=MOVES.judge(toward),
            evidence=MOVES.weigh(toward),
        )


def _timing(share_early: float) -> Timing:
    if share_early <= STRAY_SHARE:
        return Timing.CLOSING
    return Timing.PRE_CLOSING if share_early >= 1 - STRAY_SHARE else Timing.MIXED


def _state(draft: Draft, compared: int) -> MarketState:
    market, of = draft.games.market, draft.of
    joined = sum(int(games.of_match(market.is_quoted).sum()) for games in (of.settled, of.unsettled))
    unjoined = int(np.count_nonzero(market.quote_match < 0))
    if draft.is_market:
        state = State.IS_MARKET
    elif not joined:
        state = State.NO_JOIN if unjoined else State.NO_LINES
    else:
        state = State.COMPARED if compared >= MIN_GAMES_FOR_VERDICT else State.TOO_FEW_GAMES
    priced = of.settled.of_match(market.priced)
    early = priced & of.settled.of_match(market.pre_closing)
    return MarketState(
        n_priced=int(priced.any(axis=0).sum()),
        n_pre_closing=int(early.any(axis=0).sum()),
        timing=_timing(early.sum() / max(priced.sum(), 1)),
        state=state,
        n_quotes=len(market.quote_match),
        n_quotes_unjoined=unjoined,
        n_matches_joined=joined,
        n_compared=compared,
        fixed_spread=bool(of.settled.of_match(market.fixed_line[f.SPREAD]).any()),
        fixed_total=bool(of.settled.of_match(market.fixed_line[f.TOTAL]).any()),
    )
