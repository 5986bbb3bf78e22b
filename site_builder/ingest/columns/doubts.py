"""A second look at the columns that were recognised by a loose name: do their values bear it out?"""

import logging

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.errors import InputError, quoted
from site_builder.ingest.checks.signs import correlation, runs_against
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.quote_rows import as_handicap
from site_builder.ingest.columns.recognise import map_option
from site_builder.ingest.formats.sheet import as_mask
from site_builder.ingest.values.numbers import SCORE, parse_numbers, tidy
from site_builder.schema import fields as f
from site_builder.schema.spelling import plain
from site_builder.stats import Bools, Floats

log = logging.getLogger(__name__)

# With this many values all on one side, a column is not from the home side's view.
ONE_SIDED_ROWS = 20
SIDELESS_CHANCES = ("winprob", "winprobability", "win%")
WON_OR_LOST = r"^(w|l|win|won|loss|lost|lose|push)$"
YES_OR_NO = r"^([01](\.0)?|y|n|yes|no|true|false)$"
# 0, 1 and 2 are also outcomes.
ONLY_A_MARGIN = r"^(-\d+|\+?([3-9]|[1-9]\d+))([.,]\d+)?$"


def settle_doubts(layout: Layout) -> Layout:
    """Drop or move a column that is not what its name suggests, and stop where only the user can say."""
    if layout.is_long_odds:
        return layout
    layout = _settle_margin(_settle_result(_settle_id(layout)))
    _check_forecast_sides(layout)
    return layout


def settle_lines(layout: Layout, rows: pd.DataFrame) -> Layout:
    """The same for spreads, whose sign only the rows' results can show."""
    _check_model_spread(layout, rows)
    for field in sorted(layout.guessed & {"spread_line", "opening_spread"}):
        lines = as_handicap(layout, _values(layout, field))
        is_bare = plain(layout.label(field)) in ("spread", "line")
        if _is_one_sided(lines) or _is_one_sided(-lines) or (is_bare and layout.has("pick")):
            layout = _ignore(
                layout, field, "It may be the favourite's or the pick's. If it is the home side's"
            )
        elif layout.options.spread_sign is None and runs_against(-lines, f.lead_of(rows)):
            reason = "Its sign runs against the results. If it is the market's spread"
            layout = _ignore(layout, field, reason, "--spread-sign favourite_positive")
    return layout


def _values(layout: Layout, field: str) -> Floats:
    return parse_numbers(layout.sheet, layout.columns[field])[0]


def _matches(layout: Layout, field: str, pattern: str) -> Bools:
    """For each distinct value of the field's column."""
    distinct = tidy(pc.unique(layout.sheet.text(layout.columns[field]))).drop_null()
    return as_mask(pc.match_substring_regex(distinct, pattern))


def _is_one_sided(values: Floats, middle: float = 0) -> bool:
    return bool(np.count_nonzero(values > middle) >= ONE_SIDED_ROWS and not (values < middle).any())


def _ignore(layout: Layout, field: str, reason: str, option: str = "") -> Layout:
    label = layout.label(field)
    option = option or map_option(field, label)
    log.warning(f"{layout.sheet.name}: column {quoted(label)} is ignored. {reason}, add {option}.")
    return layout.without(field)


def _settle_id(layout: Layout) -> Layout:
    """A bare "id" that differs between the rows of one fixture numbers the rows, not the matches."""
    fixture = ("kickoff", "home", "away")
    if not (layout.has("match_id", *fixture) and layout.has_any("model", "issued_at")):
        return layout
    if "match_id" not in layout.guessed or plain(layout.label("match_id")) != "id":
        return layout
    table = pa.table({field: layout.sheet.text(layout.columns[field]) for field in ("match_id", *fixture)})
    ids, fixtures = len(pc.unique(table["match_id"])), len(table.group_by(fixture).aggregate([]))
    return layout.without("match_id") if ids == len(table) > 1.2 * fixtures else layout


def _settle_result(layout: Layout) -> Layout:
    """A column named "result" may hold outcomes, scores, margins, or how a bet did."""
    if layout.has("home_score"):
        layout = layout.without("score")
    if "outcome" not in layout.guessed:
        return layout
    if layout.has_any("home_score", "score"):
        return layout.without("outcome")
    if plain(layout.label("outcome")) != "result":
        return layout
    if _matches(layout, "outcome", SCORE).any():
        return layout.moved("outcome", "score")
    if layout.has("actual_margin") and not _is_one_sided(_values(layout, "actual_margin")):
        return layout.without("outcome")
    if _matches(layout, "outcome", ONLY_A_MARGIN).any():
        return layout.moved("outcome", "actual_margin")
    is_binary = _matches(layout, "outcome", YES_OR_NO).all()
    if _matches(layout, "outcome", WON_OR_LOST).any() or (layout.has("pick") and is_binary):
        return _ignore(layout, "outcome", "It may say how a pick did. If it says whether the home side won")
    return layout


def _settle_margin(layout: Layout) -> Layout:
    """A column named "margin" may be the model's, or the winner's."""
    if layout.has_any("home_score", "score", "actual_margin"):
        layout = layout.without("winning_margin")
    if layout.has_any("home_score", "score") and (layout.preset.name or "actual_margin" in layout.guessed):
        return layout.without("actual_margin")
    if "actual_margin" not in layout.guessed:
        return layout
    margins = _values(layout, "actual_margin")
    if (margins % 1 > 0).any():
        return _ignore(layout, "actual_margin", "It holds fractions, as a forecast does. If it is the result")
    if layout.has("outcome") and not (margins < 0).any():
        return layout.moved("actual_margin", "winning_margin")
    if _is_one_sided(margins):
        raise _ask(layout, "actual_margin", "is never negative", "winning_margin", "the winner's margin")
    return layout


def _check_forecast_sides(layout: Layout) -> None:
    if "p_home" in layout.guessed and plain(layout.label("p_home")) in SIDELESS_CHANCES:
        chances = _values(layout, "p_home")
        if layout.has("pick") or _is_one_sided(chances, 50 if (chances > 1).any() else 0.5):
            raise _ask(layout, "p_home", "does not say whose chance it is", "p_pick", "the picked team's")
    if "pred_margin" in layout.guessed:
        margins = _values(layout, "pred_margin")
        if _is_one_sided(margins) or (layout.has("pick") and (margins > 0).any() and not (margins < 0).any()):
            raise _ask(layout, "pred_margin", "is never negative", "pick_margin", "the picked team's margin")
    if layout.guessed >= {"pred_home_score", "pred_away_score"}:
        home, away = _values(layout, "pred_home_score"), _values(layout, "pred_away_score")
        if (home + away > 0).any() and not (home + away > 1.02).any():
            raise _ask(layout, "pred_home_score", "looks like a chance", "p_home", "a chance")


def _check_model_spread(layout: Layout, rows: pd.DataFrame) -> None:
    """A model's "spread" is as often the handicap as the margin, so any sign of that is enough to stop."""
    if "pred_margin" not in layout.guessed or layout.options.margin_sign:
        return
    label = layout.label("pred_margin")
    if not plain(label).endswith(("spread", "line")):
        return
    margins = rows["pred_margin"].to_numpy()
    where = f"{layout.sheet.name}: column {quoted(label)}"
    fix = "If a home favourite is negative there, add --margin-sign away_minus_home"
    evidence = rows["p_home"].to_numpy() if layout.has("p_home") else f.lead_of(rows)
    if correlation(margins, evidence)[0] < 0:
        raise InputError(
            f"{where}: the sign looks reversed. {fix}; if not, set `margin_sign: home_minus_away`."
        )
    log.warning(f"{where} is read as home minus away. {fix}.")


def _ask(layout: Layout, field: str, doubt: str, other: str, meaning: str) -> InputError:
    label = layout.label(field)
    return InputError(
        f"{layout.sheet.name}: column {quoted(label)} {doubt}. If it is {meaning}, add "
        f"{map_option(other, label)}; if it is {field}, add {map_option(field, label)}."
    )
