"""Whether the market's spreads are the home side's handicap, as they are read."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd

from site_builder.errors import InputError, quoted
from site_builder.ingest.checks.agreement import AGAINST, agreement
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.quote_rows import as_handicap
from site_builder.ingest.doubt import Doubt, as_options
from site_builder.ingest.values.numbers import parse_numbers
from site_builder.project.settings import Reading
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset, one_row_a_match
from site_builder.schema.spelling import plain

log = logging.getLogger(__name__)

# With this many lines all on one side, a column is not from the home side's view.
ONE_SIDED_ROWS = 20


def without_doubtful_spreads(layout: Layout, rows: pd.DataFrame) -> Layout:
    """A loosely named spread is no reason to stop: it is ignored, with a notice."""
    for field in filter(layout.is_guessed, ("spread_line", "opening_spread")):
        label = layout.label(field)
        margins = -as_handicap(layout, parse_numbers(layout.sheet, layout.columns[field])[0])
        sides = np.sum(margins > 0), np.sum(margins < 0)
        # The model's own forecasts bear witness before there are results.
        evidence = (f.lead_of(rows), rows["pred_margin"].to_numpy(), rows["p_home"].to_numpy())
        t = next(filter(None, (agreement(margins, witness) for witness in evidence)), 0)
        is_one_sided = (
            max(sides) >= ONE_SIDED_ROWS and not min(sides) and rows["kickoff"].dt.floor("D").nunique() != 1
        )
        is_a_bets = (
            plain(label) in ("spread", "line") and layout.has("pick") and "pick" in layout.says("pick")
        )
        if (is_one_sided and layout.sides.scheme != "favourite") or is_a_bets:
            reason, option = (
                "It may be the favourite's or the pick's. If it is the home side's",
                as_options({field: label}),
            )
        elif layout.options.spread_sign is None and t < AGAINST:
            reason, option = (
                "Its sign runs against the results. If it is the market's spread",
                "--spread-sign favourite_positive",
            )
        else:
            continue
        log.warning(f"{layout.sheet.name}: column {quoted(label)} is ignored. {reason}, add {option}.")
        layout = layout.without(field)
    return layout


def check_spreads(dataset: Dataset, names: Sequence[str], given: Reading) -> None:
    """Each file's, against the results. Stating the default convention waives that."""
    quotes = dataset.quotes
    is_spread = (quotes["market"] == f.SPREAD) & (quotes["match"] >= 0)
    if not is_spread.any():
        return
    matches = one_row_a_match(dataset.ledger)
    for file, spreads in quotes.loc[is_spread, ["file", "match", "side", "line"]].groupby("file"):
        home, away = (
            spreads[spreads["side"] == side].groupby("match")["line"].mean().reindex(matches.index).to_numpy()
            for side in ("home", "away")
        )
        if 2 * np.count_nonzero((home == away) & (home != 0)) > np.count_nonzero(~np.isnan(home + away)):
            raise InputError(
                f"{names[file]}: both sides of a spread have the same line. Give each side its own handicap, "
                "as in -3.5 and +3.5, or keep only the home side's rows."
            )
        t = agreement(np.where(np.isnan(home), away, -home), f.lead_of(matches))
        if given.spread_sign != "favourite_negative" and t < AGAINST:
            fix = "If the file is right as it is, set `spread_sign: favourite_negative`."
            raise Doubt(
                f"{names[file]}: the spreads run against the results, so the sign looks reversed. "
                + ("spread_sign is set, and seems wrong for this file." if given.spread_sign else fix),
                {"--spread-sign": "favourite_negative" if given.spread_sign else "favourite_positive"},
            )
