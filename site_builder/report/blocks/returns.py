"""Whether flat stakes on the model's edges would have paid. It looks back, and recommends nothing."""

from collections.abc import Iterator
from enum import StrEnum, auto

import numpy as np

from site_builder.report.discretion import may_show_profit, running_counts
from site_builder.report.draft import Draft
from site_builder.report.finding import Finding, Topic
from site_builder.report.rows import NO_INTERVAL, TypedRow, table
from site_builder.report.verdicts import MIN_GAMES_FOR_VERDICT, Evidence, Rule, Verdict
from site_builder.scoring.bets import Bets, bets_of
from site_builder.scoring.scored import Scored
from site_builder.stats import Floats
from site_builder.stats.intervals import Interval
from site_builder.stats.sequential import ALPHA, boundary, game_interval, running_total
from site_builder.stats.statistics import average, mean

MIN_EDGES = (0.0, 0.02, 0.05, 0.1)
TESTED_EDGE = 0.05


@table("returns", "market", "min_edge")
class Returns(TypedRow, kw_only=True):
    """Of one unit a bet. The figures in units are null where they would give away one price."""

    market: str
    min_edge: float
    n_priced: int
    n: int
    n_pre_closing: int
    won: int
    profit: float = np.nan
    yield_: Interval = NO_INTERVAL
    # The yield to expect of these bets if the model has no edge: the books' margin, as a loss.
    no_edge_yield: float = np.nan
    drawdown: float = np.nan
    # Only one threshold is tested. Otherwise the luckiest would be taken for skill.
    verdict: Verdict | None = None
    evidence: Evidence | None = None
    # Whether this is the row that `running_profit` follows.
    leads: bool = False


@table("running_profit", "n")
class RunningProfit(TypedRow, kw_only=True):
    """After `n` bets. With no edge, luck would keep the profit within `luck` of `expected`."""

    n: int
    market: str
    profit: float
    expected: float
    luck: float


class NoStake(StrEnum):
    NO_PRICE = auto()
    NO_SIGMA = auto()


@table("unstaked", "market", "reason")
class Unstaked(TypedRow, kw_only=True):
    """Games with a forecast and a line, on which no return can be worked out."""

    market: str
    reason: NoStake
    n: int


def rows(draft: Draft) -> Iterator[TypedRow]:
    if draft.is_market or not len(draft.games.market.quote_status):
        return
    games, markets, tested_edge = draft.of.settled, bets_of(draft.of.settled), _tested_edge(draft)
    yield from _unstaked(games)
    tested = []
    for market, bets in markets.items():
        by_edge = _by_edge(market, bets, tested_edge)
        _judge(by_edge[tested_edge], len(markets))
        tested.append(by_edge[tested_edge])
        yield from (by_edge[edge] for edge in sorted(by_edge))
    if tested:
        first = min(
            tested,
            key=lambda row: (
                list(Evidence).index(row.evidence or Evidence.NONE),
                row.verdict == Verdict.TOO_FEW_GAMES,
            ),
        )
        first.leads = True
        if first.yield_.n >= MIN_GAMES_FOR_VERDICT:
            yield from _running(first.market, markets[first.market].over(tested_edge), len(markets))


def findings(draft: Draft) -> Iterator[Finding]:
    """Only a profit is one: to lose the books' margin is no flaw."""
    tested = [row for row in draft.rows_of(Returns) if row.verdict]
    return (_finding(row, len(tested)) for row in tested if row.profit > 0)


def _tested_edge(draft: Draft) -> float:
    promised = draft.snapshot.preregistration
    return TESTED_EDGE if promised is None or promised.min_edge is None else float(promised.min_edge)


def _by_edge(market: str, priced: Bets, tested_edge: float) -> dict[float, Returns]:
    placed = {edge: priced.over(edge) for edge in (tested_edge, *MIN_EDGES)}
    winners = [int(np.count_nonzero(bets.profit > 0)) for bets in placed.values()]
    found = {}
    for (edge, bets), won, is_shown in zip(placed.items(), winners, may_show_profit(winners), strict=True):
        found[edge] = row = Returns(
            market=market,
            min_edge=edge,
            n_priced=len(priced),
            n=len(bets),
            n_pre_closing=int(bets.is_pre_closing.sum()),
            won=won,
        )
        if is_shown:
            row.profit, row.drawdown = float(bets.profit.sum()), _drawdown(bets.profit)
            row.yield_ = game_interval(mean(bets.profit), average(bets.variance))
            row.no_edge_yield = average(bets.expected)
    return found


def _drawdown(profit: Floats) -> float:
    """The largest fall from a peak. One that takes in a single winner is rounded, to hide its price."""
    total = np.append(0, profit.cumsum())
    bottom = (np.maximum.accumulate(total) - total).argmax()
    peak = total[: bottom + 1].argmax()
    fall = float(total[peak] - total[bottom])
    return float(round(fall)) if np.count_nonzero(profit[peak:bottom] > 0) == 1 else fall


def _finding(row: Returns, picks: int) -> Finding:
    unsure = Verdict.CANT_TELL_YET
    rule = Rule(row.no_edge_yield, unsure, Verdict.PROFIT, unsure, harmless=(Verdict.PROFIT,))
    return Finding.of(Topic.RETURNS, "yield", row.yield_, rule, picks, subject=row.market)


def _judge(row: Returns, picks: int) -> None:
    if row.profit > 0:
        finding = _finding(row, picks)
        row.verdict, row.evidence = finding.verdict, finding.evidence
    else:
        is_judged = row.yield_.n >= MIN_GAMES_FOR_VERDICT
        row.verdict, row.evidence = Verdict.LOSS if is_judged else Verdict.TOO_FEW_GAMES, Evidence.NONE


def _running(market: str, bets: Bets, picks: int) -> Iterator[RunningProfit]:
    newest_first = running_counts(len(bets))[::-1]
    counts = newest_first[may_show_profit((bets.profit > 0).cumsum()[newest_first - 1].tolist())][::-1]
    profit, luck = running_total(bets.profit, counts, ALPHA / picks)
    expected, variance = (values.cumsum()[counts - 1] for values in (bets.expected, bets.variance))
    luck = np.maximum(luck, boundary(counts.astype(float), ALPHA / picks) * np.sqrt(variance))
    for at, n in enumerate(counts):
        yield RunningProfit(n=n, market=market, profit=profit[at], expected=expected[at], luck=luck[at])


def _unstaked(games: Scored) -> Iterator[Unstaked]:
    for line in games.lines:
        quoted = games.market.prices.of(line.name)
        has_price = ~np.isnan(games.of_match(quoted.line)) if quoted else np.zeros(len(games), bool)
        reasons = {
            NoStake.NO_PRICE: ~has_price & ~np.isnan(line.close),
            NoStake.NO_SIGMA: has_price & np.isnan(line.sigma),
        }
        for reason, applies in reasons.items():
            if n := int(np.count_nonzero(applies & ~np.isnan(line.error))):
                yield Unstaked(market=line.name, reason=reason, n=n)
