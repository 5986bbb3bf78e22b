"""A log of bets may mix markets, such as winners and totals. One score of them all says little of any."""

import logging
import shlex

import numpy as np

from site_builder.errors import printable, quoted
from site_builder.ingest.checks.agreement import MIN_GAMES
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import MOST, says_something
from site_builder.ingest.doubt import Way
from site_builder.ingest.formats.json_records import LIST_COLUMN
from site_builder.ingest.values.words import parse_words
from site_builder.schema import fields as f

log = logging.getLogger(__name__)

MOST_MARKETS = 20


def market_ways(layout: Layout) -> list[Way]:
    """A score for each market. A handful of bets is too few to divide."""
    if layout.has("competition") or layout.is_switched_off("competition") or len(layout.sheet) < MIN_GAMES:
        return []
    return [layout.way_of({"competition": at}) for at in _market_columns(layout)[:1]]


def warn_of_pooled_markets(layout: Layout) -> None:
    for label in map(layout.name_of, _market_columns(layout)[:1] if layout.has("p_yes") else ()):
        log.warning(
            f"{layout.sheet.name}: column {quoted(label)} names several kinds of bet, which are scored as "
            f"one. To see each apart as well, add --group-by {printable(shlex.quote(label))}"
        )


def _market_columns(layout: Layout) -> list[int]:
    """The ignored columns that divide the settled bets: by markets' names, or by a JSON file's lists."""
    sheet = layout.sheet
    named = {one.column for one in layout.candidates if one.field == "market"} | {*sheet.find(LIST_COLUMN)}
    for field in [field for field in f.RESULT_COLUMNS if layout.has(field)][:1]:
        sheet = sheet.keep(says_something(sheet, layout.columns[field]))

    def holds_markets(at: int) -> bool:
        markets = parse_words(sheet, at, "market")[0]
        known = markets[~np.isnan(markets)]
        return len(known) >= (1 - MOST) * len(markets) and len(np.unique(known)) > 1

    texts = [at for at in layout.ignored() if "text" in layout.looks(at)]
    few = [at for at in texts if 1 < len(sheet.text(at).drop_null().unique()) <= MOST_MARKETS]
    return sorted(
        filter(lambda at: at in named or holds_markets(at), few), key=lambda at: not holds_markets(at)
    )
