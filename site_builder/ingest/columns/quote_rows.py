"""One file's odds as quotes: one row a side, each with the `row` of the file that it came from."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from site_builder.ingest.checks.unreadable import few_unreadable
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.preset import FoundQuote, QuoteColumns
from site_builder.ingest.columns.typed_fields import read_fields
from site_builder.ingest.values.numbers import UNUSABLE_PRICE, parse_numbers, read_prices
from site_builder.schema import fields as f
from site_builder.stats import Floats

# The quotes that a ledger row can hold, by our own field names.
IN_ROW = (
    QuoteColumns("moneyline", {"home": "home_price", "draw": "draw_price", "away": "away_price"}),
    QuoteColumns("spread", {"home": "home_spread_price", "away": "away_spread_price"}, ("spread_line",)),
    QuoteColumns("total", {"over": "over_price", "under": "under_price"}, ("total_line",)),
    QuoteColumns("btts", {"yes": "btts_yes_price", "no": "btts_no_price"}),
    QuoteColumns("spread", {"home": ""}, ("opening_spread",), phase="open"),
    QuoteColumns("total", {"over": ""}, ("opening_total",), phase="open"),
)
QUOTE_COLUMNS = tuple(field for rule in IN_ROW for field in (*rule.prices.values(), *rule.line) if field)
SHARED_FIELDS = ("book", "quoted_at", "phase", "volume")


def read_long_quotes(layout: Layout) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A file with one side of one market a row: the matches that it names, and its quotes."""
    sheet = layout.sheet
    keys = read_fields(layout, f.MATCH_KEYS)
    columns = read_fields(layout, (*SHARED_FIELDS, "market", "side"))
    if "line" in layout.columns:
        lines = parse_numbers(sheet, layout.columns["line"])[0]
        columns["line"] = np.where(columns["market"] == f.SPREAD, as_handicap(layout, lines), lines)
    if "price" in layout.columns:
        (columns["price"],) = read_prices(sheet, [layout.columns["price"]]).values()
    if (unreadable := few_unreadable(layout)).any():
        columns["price"] = np.where(unreadable, UNUSABLE_PRICE, columns.get("price", np.nan))
    rows = f.complete(keys, f.MATCH_KEYS, len(sheet)).assign(origin=sheet.origin, line=sheet.lines)
    return rows, f.complete(columns, f.QUOTE_FIELDS, len(sheet)).assign(row=np.arange(len(sheet)))


def read_wide_quotes(layout: Layout) -> pd.DataFrame:
    """The quotes in the columns of a file with one match a row."""
    sheet = layout.sheet
    found = [*_in_own_fields(layout), *layout.preset.find_quotes(sheet)]
    if not found:
        return f.complete({}, (*f.QUOTE_FIELDS, "row"), 0).astype({"row": int})
    shared = f.complete(read_fields(layout, SHARED_FIELDS), f.QUOTE_FIELDS, len(sheet))
    shared["row"] = np.arange(len(sheet))
    prices = read_prices(sheet, [column for quote in found for column in quote.prices.values()])
    sides = [side for quote in found for side in _sides(layout, quote, shared, prices)]
    quotes = pd.concat(sides or [shared[:0]], ignore_index=True)
    if sheet.faults:
        quotes.loc[sheet.unreadable()[quotes["row"]], "price"] = UNUSABLE_PRICE
    return quotes


def as_handicap(layout: Layout, lines: Floats) -> Floats:
    """With a favourite negative, whichever way the file has it."""
    sign = layout.preset.spread_sign if layout.preset.name else layout.options.spread_sign
    return 0 - lines if sign == "favourite_positive" else lines


def _sides(
    layout: Layout, quote: FoundQuote, shared: pd.DataFrame, prices: dict[int, Floats]
) -> Iterator[pd.DataFrame]:
    rule, nothing = quote.rule, np.full(len(shared), np.nan)
    line, unreadable = np.full(len(shared), rule.fixed_line or np.nan), np.zeros(len(shared), bool)
    if quote.line is not None:
        line, unreadable = parse_numbers(layout.sheet, quote.line)
    line = as_handicap(layout, line) if rule.market == "spread" else line
    constants: dict[str, Any] = {"market": float(f.WORDS["market"].index(rule.market))}
    constants |= {"book": quote.book} if quote.book else {}
    constants |= {"phase": float(f.WORDS["phase"].index(rule.phase))} if rule.phase else {}
    # A line with no price is quoted once. A preset's line is shared by books, so alone it is no quote.
    has_own_line = (unreadable | ~np.isnan(line)) & (quote.book is None)
    for position, side in enumerate(rule.prices):
        price = prices[quote.prices[side]] if side in quote.prices else nothing
        is_quoted = ~np.isnan(price) | (has_own_line & (position == 0))
        if is_quoted.any():
            side_line = 0 - line if side == "away" else line
            yield shared.assign(**constants, side=side, price=price, line=side_line)[is_quoted]


def _in_own_fields(layout: Layout) -> Iterator[FoundQuote]:
    for rule in IN_ROW:
        prices = {side: layout.columns[field] for side, field in rule.prices.items() if layout.has(field)}
        line = layout.columns.get(rule.line[0]) if rule.line else None
        if line is not None or (prices and not rule.line):
            yield FoundQuote(rule, None, prices, line)
