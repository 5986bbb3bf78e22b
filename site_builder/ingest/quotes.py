"""One file's odds as quotes: one row a side, each with the `row` of the file that it came from."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from site_builder.errors import Problems, quoted
from site_builder.ingest import fields as f
from site_builder.ingest.cells import read_fields
from site_builder.ingest.layout import Layout
from site_builder.ingest.numbers import parse_numbers, read_prices
from site_builder.ingest.preset import QuoteColumns
from site_builder.ingest.sheet import plain
from site_builder.ingest.signs import runs_against

log = logging.getLogger(__name__)

# The quotes that a ledger row can hold, by our own field names.
IN_ROW = (
    QuoteColumns("moneyline", {"home": "home_price", "draw": "draw_price", "away": "away_price"}),
    QuoteColumns("spread", {"home": "home_spread_price", "away": "away_spread_price"}, ("spread_line",)),
    QuoteColumns("total", {"over": "over_price", "under": "under_price"}, ("total_line",)),
    QuoteColumns("spread", {"home": ""}, ("opening_spread",), phase="open"),
    QuoteColumns("total", {"over": ""}, ("opening_total",), phase="open"),
)
SHARED_FIELDS = ("book", "quoted_at", "phase", "volume")


@dataclass(frozen=True)
class _Found:
    rule: QuoteColumns
    book: str | None
    prices: dict[str, int]
    line: int | None


def read_long_quotes(layout: Layout) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A file with one side of one market a row: the matches that it names, and its quotes."""
    sheet, problems = layout.sheet, Problems()
    if not {"line", "price"} & layout.columns.keys():
        raise layout.missing("a line or a price", "line or price, or both", ("line", "price"))
    keys = read_fields(layout, f.MATCH_KEYS, problems)
    columns = read_fields(layout, (*SHARED_FIELDS, "market", "side"), problems)
    problems.raise_any()
    if "line" in layout.columns:
        lines = parse_numbers(sheet, layout.columns["line"])[0]
        columns["line"] = np.where(columns["market"] == f.SPREAD, _as_handicap(layout, lines), lines)
    if "price" in layout.columns:
        (columns["price"],) = read_prices(sheet, [layout.columns["price"]]).values()
    rows = f.complete(keys, f.MATCH_KEYS, len(sheet))
    return rows, f.complete(columns, f.QUOTE_FIELDS, len(sheet)).assign(row=np.arange(len(sheet)))


def read_wide_quotes(layout: Layout, rows: pd.DataFrame) -> pd.DataFrame:
    """The quotes in the columns of a file with one match a row."""
    sheet, problems = layout.sheet, Problems()
    found = [*_in_own_fields(layout, rows), *_in_preset_columns(layout)]
    if not found:
        for field in SHARED_FIELDS:
            layout.columns.pop(field, None)
        return f.complete({}, (*f.QUOTE_FIELDS, "row"), 0).astype({"row": int})
    shared = f.complete(read_fields(layout, SHARED_FIELDS, problems), f.QUOTE_FIELDS, len(sheet))
    problems.raise_any()
    prices = read_prices(sheet, [column for quote in found for column in quote.prices.values()])
    sides = []
    for quote in found:
        rule = quote.rule
        line = (
            np.full(len(sheet), rule.fixed_line or np.nan)
            if quote.line is None
            else parse_numbers(sheet, quote.line)[0]
        )
        line = _as_handicap(layout, line) if rule.market == "spread" else line
        constants: dict[str, Any] = {
            "market": float(f.WORDS["market"].index(rule.market)),
            "row": np.arange(len(sheet)),
        }
        constants |= {"book": quote.book} if quote.book else {}
        constants |= {"phase": float(f.WORDS["phase"].index(rule.phase))} if rule.phase else {}
        for position, side in enumerate(rule.prices):
            price = prices[quote.prices[side]] if side in quote.prices else np.full(len(sheet), np.nan)
            # A line with no price is quoted once. A preset's line is shared by books, so it is not a quote.
            is_quoted = ~np.isnan(price) | (~np.isnan(line) & (position == 0) & (quote.book is None))
            if is_quoted.any():
                sides.append(
                    shared.assign(
                        **constants, side=side, price=price, line=0 - line if side == "away" else line
                    )[is_quoted]
                )
    return pd.concat(sides or [shared.assign(row=0)[:0]], ignore_index=True)


def _as_handicap(layout: Layout, lines: Any) -> Any:
    sign = layout.preset.spread_sign if layout.preset.name else layout.options.spread_sign
    return 0 - lines if sign == "favourite_positive" else lines


def _in_own_fields(layout: Layout, rows: pd.DataFrame) -> Iterator[_Found]:
    for field in sorted({"spread_line", "opening_spread"} & layout.guessed & layout.columns.keys()):
        favoured_by = -_as_handicap(layout, parse_numbers(layout.sheet, layout.columns[field])[0])
        if layout.options.spread_sign is None and runs_against(favoured_by, f.margin_of(rows)):
            name = layout.sheet.header[layout.columns.pop(field)]
            log.info(
                f"{layout.sheet.name}: column {quoted(name)} is ignored. It might be the market's spread, but "
                "its sign runs against the results. If it is one, add --spread-sign favourite_positive."
            )
    for rule in IN_ROW:
        prices = {
            side: layout.columns[field] for side, field in rule.prices.items() if field in layout.columns
        }
        line = layout.columns.get(rule.line[0]) if rule.line else None
        if line is not None or (prices and not rule.line):
            yield _Found(rule, None, prices, line)


def _in_preset_columns(layout: Layout) -> Iterator[_Found]:
    position = {plain(name): column for column, name in enumerate(layout.sheet.header)}
    for rule in layout.preset.quotes:
        for prefix, book in layout.preset.books.items():
            names = {side: plain(name.format(book=prefix)) for side, name in rule.prices.items()}
            lines = [
                position[name] for line in rule.line if (name := plain(line.format(book=prefix))) in position
            ]
            if position.keys() >= set(names.values()) and (lines or not rule.line):
                prices = {side: position[name] for side, name in names.items()}
                layout.extra.update(dict.fromkeys([*prices.values(), *lines[:1]], "odds"))
                yield _Found(rule, book, prices, lines[0] if lines else None)
