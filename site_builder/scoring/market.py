"""From quotes to each match's opening and closing consensus, accounting for every quote left out.

An *offer* is one book's quote of all the sides of one market, at one time and one line.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from site_builder.schema import fields as f
from site_builder.schema.dataset import group_codes
from site_builder.schema.spelling import plain
from site_builder.scoring.prices import OFFER_COLUMNS, PRICE_COLUMNS, Prices, market_of
from site_builder.stats import Bools, Floats, Ints
from site_builder.stats.devig import power_devig

QUOTE_STATUSES = (
    "usable",
    "no_match",
    "late",
    "unreadable",
    "side_missing",
    "implausible_prices",
    "not_a_book",
)
USABLE, NO_MATCH, LATE, UNREADABLE, SIDE_MISSING, IMPLAUSIBLE, NOT_A_BOOK = range(7)
BEST_PRICES = ("max", "maximum", "best", "bestprice", "bestodds", "bbmx", "marketmax")
AVERAGES = ("avg", "average", "mean", "bbav", "marketaverage", "marketavg")
PLAUSIBLE_SUM = (0.85, 1.5)
NEAR_EVEN = 0.1
# With more lines than this share priced far from even, a competition's line is fixed, as in football totals.
MAX_UNEVEN_SHARE = 0.2
FOOTBALL_TOTAL = 2.5
# A book that is this far behind the newest quote of a match still to be played has stopped quoting it.
STALE = 48 * f.HOUR
MARKETS = f.OTHER_MARKET
# Each of `f.SIDES` as a row of three: over and yes stand where home does.
PLACE_OF_SIDE = np.array([f.HOME, f.DRAW, f.AWAY, f.HOME, f.AWAY, f.HOME, f.AWAY])


@dataclass(frozen=True)
class Consensus:
    """A column or value for each match, NaN where there is none. `margin` is the spread, turned round."""

    chances: Floats
    margin: Floats
    total: Floats


@dataclass(frozen=True)
class Market:
    close: Consensus
    open: Consensus
    # By market and match.
    volume: Floats
    fixed_line: Bools
    # Where the last quotes are marked as opening ones, and so are no close.
    pre_closing: Bools
    quoted_at: f.Times
    quote_status: Ints
    quote_match: Ints
    prices: Prices
    # The markets that price the ledger's questions.
    asked: tuple[int, ...] = ()

    def is_pre_closing(self, name: str) -> Bools:
        """For each match, in the market or question of this name."""
        return np.asarray(self.pre_closing[market_of(name)])

    @cached_property
    def priced(self) -> Bools:
        """By market and match, whether there is a consensus, or a price for a question."""
        priced = np.zeros(self.volume.shape, bool)
        priced[: f.BTTS] = ~np.isnan([self.close.chances[f.HOME], self.close.margin, self.close.total])
        offers = self.prices.offers[self.prices.offers["market"].isin(self.asked)]
        priced[offers["market"], offers["match"]] = True
        return priced

    @cached_property
    def is_priced(self) -> Bools:
        """For each match, whether there is any consensus."""
        return np.asarray(self.priced.any(axis=0))

    @cached_property
    def is_quoted(self) -> Bools:
        """For each match, usably or not."""
        return np.bincount(self.quote_match + 1, minlength=self.volume.shape[1] + 1)[1:] > 0


def read_market(quotes: pd.DataFrame, matches: pd.DataFrame) -> Market:
    if quotes.empty:
        unknown = np.broadcast_to(np.nan, (MARKETS, len(matches)))
        nothing, no_quotes = Consensus(unknown[:3], unknown[0], unknown[0]), np.empty(0, np.intp)
        never, untimed = (np.broadcast_to(value, unknown.shape) for value in (False, f.NO_TIME))
        no_prices = Prices(pd.DataFrame({"match": no_quotes, "market": no_quotes}), len(matches))
        return Market(nothing, nothing, unknown, never, never, untimed, no_quotes, no_quotes, no_prices)
    status = _check_quotes(quotes, matches)
    competition = matches["competition"].cat.codes.to_numpy()
    offers, offer_of_quote = _offers(quotes, status == USABLE)
    offer_status = _check_offers(offers, competition)
    status[status == USABLE] = offer_status[offer_of_quote]
    offers = _still_quoting(offers[offer_status == USABLE], f.has_any(matches, f.RESULT_FIELDS))

    marked = offers["phase"] == f.CLOSE
    closing = _at_each_book(offers[marked | ~_any_within(offers["event"], marked)], "max")
    closes_at = closing.groupby("event")["when"].max().reindex(offers["event"]).to_numpy()
    opening = _at_each_book(offers[(offers["when"] < closes_at) & ~offers.index.isin(closing.index)], "min")
    closing = _devigged(closing)
    prices = Prices(closing.loc[(closing["home"] > 0) & (closing["away"] > 0), OFFER_COLUMNS], len(matches))
    closing, opening = _main_lines(closing), _main_lines(_devigged(opening))

    fixed_line = _fixed_lines(closing, competition)
    return Market(
        _consensus(closing, fixed_line),
        _consensus(opening, fixed_line),
        _by_event(closing.groupby("event")["volume"].sum(min_count=1), len(matches), np.nan),
        fixed_line,
        _by_event((closing["phase"] == f.OPEN).groupby(closing["event"]).all(), len(matches), False),
        _by_event(closing.groupby("event")["quoted_at"].max(), len(matches), f.NO_TIME),
        status,
        quotes["match"].to_numpy(),
        prices,
        tuple(market_of(field.removeprefix("p_")) for field in f.question_fields(matches)),
    )


def _fixed_lines(closing: pd.DataFrame, competition: Ints) -> Bools:
    """By market and match: whether the competition's lines stay put while the prices do the forecasting."""
    lines = closing[closing["market"].isin([f.SPREAD, f.TOTAL])]

    def share(flags: pd.Series) -> pd.Series:
        return flags.groupby([competition[lines["match"]], lines["market"]]).transform("mean")

    is_football_total = (lines["market"] == f.TOTAL) & (lines["line"] == FOOTBALL_TOTAL)
    fixed = lines[
        (share(lines["from_even"] > NEAR_EVEN) > MAX_UNEVEN_SHARE) | (share(is_football_total) > 0.9)
    ]
    is_fixed = np.zeros((MARKETS, len(competition)), bool)
    is_fixed[fixed["market"], fixed["match"]] = True
    return is_fixed


def _still_quoting(offers: pd.DataFrame, is_settled: Bools) -> pd.DataFrame:
    """A book may have stopped quoting one market of a match, or the whole match."""
    waiting = offers[~is_settled[offers["match"]]]
    if waiting.empty:
        return offers

    def is_behind(within: str) -> pd.Series:
        newest, books_last = (
            waiting.groupby(by)["quoted_at"].transform("max") for by in ([within], [within, "book"])
        )
        return newest - books_last > STALE

    return offers.drop(waiting.index[is_behind("event") | is_behind("match")])


def _by_event(values: pd.Series, matches: int, otherwise: object) -> np.ndarray:
    """By market and match."""
    every = np.full(MARKETS * matches, otherwise)
    every[values.index] = values
    return every.reshape(matches, MARKETS).T


def _check_quotes(quotes: pd.DataFrame, matches: pd.DataFrame) -> Ints:
    match, market, line, price = (quotes[name].to_numpy() for name in ("match", "market", "line", "price"))
    side = quotes["side"].cat.codes.to_numpy()
    readable = np.select(
        [market == f.MONEYLINE, market == f.SPREAD, market == f.TOTAL, market == f.BTTS],
        [
            (side >= 0) & (side <= f.AWAY) & ~np.isnan(price),
            ((side == f.HOME) | (side == f.AWAY)) & ~np.isnan(line),
            quotes["side"].isin(["over", "under"]).to_numpy() & (line > 0),
            quotes["side"].isin(["yes", "no"]).to_numpy() & ~np.isnan(price),
        ],
        False,
    )
    late = f.is_after(
        quotes, "quoted_at", matches["kickoff"].to_numpy()[match], f.latest(matches, "kickoff")[match]
    )
    return np.select([match < 0, late, ~readable], [NO_MATCH, LATE, UNREADABLE], USABLE)


def _offers(quotes: pd.DataFrame, usable: Bools) -> tuple[pd.DataFrame, Ints]:
    def column(name: str) -> np.ndarray:
        return np.asarray(quotes[name].to_numpy()[usable])

    side = quotes["side"].cat.codes.to_numpy()[usable]
    market, phase, time = column("market").astype(np.intp), column("phase"), column("quoted_at")
    spelling, spellings = pd.factorize(quotes["book"])
    kinds, book_of_spelling = np.unique([*map(plain, spellings.tolist()), ""], return_inverse=True)
    keys = pd.DataFrame(
        {
            "event": column("match") * MARKETS + market,
            "book": book_of_spelling[spelling[usable]],
            "when": np.where(np.isnat(time), np.where(phase == f.OPEN, -np.inf, np.inf), time.view(np.int64)),
            "phase": phase,
            "line": np.where(
                np.isin(market, [f.MONEYLINE, f.BTTS]),
                0,
                np.where(side == f.AWAY, 0 - column("line"), column("line")),
            ),
        },
        copy=False,
    )
    offer = group_codes(keys, list(keys.columns))
    size = offer.max(initial=-1) + 1
    any_row = np.empty(size, np.intp)
    any_row[offer] = np.arange(len(offer))
    offers = keys.take(any_row).reset_index(drop=True)

    price = column("price")
    priced = price > 1
    cell = (PLACE_OF_SIDE[side] * size + offer)[priced]
    # A side that is listed twice, with nothing to say which is later, counts at its mean.
    implied = np.bincount(cell, 1 / price[priced], 3 * size) / np.maximum(
        np.bincount(cell, minlength=3 * size), 1
    )
    volume = np.full(size, np.nan)
    np.fmax.at(volume, offer, column("volume"))
    return offers.assign(
        **dict(zip(f.OUTCOMES, implied.reshape(3, size), strict=True)),
        match=offers["event"] // MARKETS,
        market=offers["event"] % MARKETS,
        volume=volume,
        quoted_at=time[any_row],
        bad_price=np.bincount(offer[price <= 1], minlength=size) > 0,
        is_best=np.isin(kinds, BEST_PRICES)[offers["book"]],
        is_average=np.isin(kinds, AVERAGES)[offers["book"]],
    ), offer


def _check_offers(offers: pd.DataFrame, competition: Ints) -> Ints:
    home, draw, away = (offers[side].to_numpy() for side in f.OUTCOMES)
    total, both_sides = home + draw + away, (home > 0) & (away > 0)
    is_moneyline = (offers["market"] == f.MONEYLINE).to_numpy()
    # Two prices that sum to under 1, in a sport that is priced with draws, lack their third.
    lacks_draw = (draw == 0) & (total < 1) & _any_within(competition[offers["match"]], draw > 0)
    lacks_draw |= (draw == 0) & _any_within(group_codes(offers, ["event", "book"]), draw > 0)
    status = np.select(
        [
            offers["bad_price"].to_numpy(bool),
            (is_moneyline & lacks_draw)
            | (offers["market"].isin([f.MONEYLINE, f.BTTS]).to_numpy() & ~both_sides),
            both_sides & ((total < PLAUSIBLE_SUM[0]) | (total > PLAUSIBLE_SUM[1])),
            offers["is_best"].to_numpy(bool),
        ],
        [IMPLAUSIBLE, SIDE_MISSING, IMPLAUSIBLE, NOT_A_BOOK],
        USABLE,
    )
    is_average = offers["is_average"].to_numpy(bool)
    beside_books = _any_within(offers["event"], (status == USABLE) & ~is_average)
    return np.where((status == USABLE) & is_average & beside_books, NOT_A_BOOK, status)


def _any_within(group: Ints, flags: Bools) -> Bools:
    group = np.asarray(group)
    return np.bincount(group, np.asarray(flags))[group] > 0


def _at_each_book(offers: pd.DataFrame, end: str) -> pd.DataFrame:
    return offers[offers["when"] == offers.groupby(["event", "book"])["when"].transform(end)]


def _devigged(offers: pd.DataFrame) -> pd.DataFrame:
    """Each side's 1 / price becomes its fair chance, and its price is kept beside it."""
    implied = offers[list(f.OUTCOMES)].to_numpy(copy=True).T
    prices = dict(zip(PRICE_COLUMNS, 1 / np.where(implied > 0, implied, np.nan), strict=True))
    complete = (implied[0] > 0) & (implied[2] > 0)
    implied[:, complete] = power_devig(implied[:, complete])
    likelier = implied.max(axis=0, initial=0)
    # A line with no price is taken to be even, as American spreads are.
    from_even = np.round(np.abs(np.where(likelier > 0, likelier, 0.5) - 0.5), 9)
    return offers.assign(**dict(zip(f.OUTCOMES, implied, strict=True)), **prices, from_even=from_even)


def _main_lines(offers: pd.DataFrame) -> pd.DataFrame:
    """Of each book's lines, the one priced nearest to even."""
    return offers[offers["from_even"] == offers.groupby(["event", "book"])["from_even"].transform("min")]


def _consensus(offers: pd.DataFrame, fixed_line: Bools) -> Consensus:
    every_match = pd.RangeIndex(fixed_line.shape[1])
    moneyline = offers[offers["market"] == f.MONEYLINE]
    three_way = moneyline["draw"] > 0
    moneyline = moneyline[three_way | ~_any_within(moneyline["match"], three_way)]
    chances = moneyline.groupby("match")[list(f.OUTCOMES)].median().reindex(every_match).to_numpy().T

    def line(market: int) -> Floats:
        near_even = offers[(offers["market"] == market) & (offers["from_even"] <= NEAR_EVEN)]
        return np.where(
            fixed_line[market], np.nan, near_even.groupby("match")["line"].median().reindex(every_match)
        )

    return Consensus(chances / chances.sum(axis=0), 0 - line(f.SPREAD), line(f.TOTAL))
