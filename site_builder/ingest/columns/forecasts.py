"""One model's forecasts, from all the ways in which a row may state them."""

import logging

import numpy as np
import pyarrow.compute as pc

from site_builder.errors import quoted
from site_builder.ingest.checks.forecast_witnesses import check_forecasts_agree
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.results import Columns, lists_visitor_first, needs_beside
from site_builder.ingest.columns.typed_fields import read_fields
from site_builder.ingest.columns.unplayed import HIGH_SCORING
from site_builder.ingest.doubt import Doubt
from site_builder.ingest.formats.sheet import as_mask
from site_builder.ingest.values.scores import read_scores
from site_builder.schema import fields as f
from site_builder.stats import Bools, Floats

log = logging.getLogger(__name__)

CHANCE_FIELDS = (*f.PROBABILITY_FIELDS, "p_pick", "p_yes")
MIXED_SCALES = "looks like a fraction, among percentages. Write every chance on one scale, or as in 55%."
NOT_A_PROBABILITY = "is not a probability. Use 0 to 1, or a percentage like 55%, and one scale throughout."


def read_forecasts(layout: Layout) -> Columns:
    """The forecast fields and questions that the file gives, and the `pick` if it has one."""
    fields = (*(field for field in f.FORECAST_COLUMNS if field != "pred_score"), *layout.questions, "pick")
    stated = read_fields(layout, fields)
    for family in (CHANCE_FIELDS, *((question,) for question in layout.questions)):
        stated |= _as_fractions(layout, {field: stated[field] for field in family if field in stated})
    if layout.has("pred_score"):
        first, second, _ = read_scores(layout.sheet, layout.columns["pred_score"])
        home, away = (second, first) if lists_visitor_first(layout) else (first, second)
        stated |= {"pred_home_score": home, "pred_away_score": away}
    if layout.options.margin_sign == "away_minus_home" and not layout.preset.has_forecasts:
        stated |= {field: 0 - stated[field] for field in stated.keys() & {"pred_margin"}}
    stated |= _without_placeholders(stated)
    check_forecasts_agree(layout, stated)
    # What a file states outright comes before what can be worked out from it.
    forecasts = _from_scores(stated) | _from_pick(layout, stated) | stated
    kept = (*f.FORECAST_FIELDS, *layout.questions, "pick")
    return {field: forecasts[field] for field in kept if field in forecasts}


def _as_fractions(layout: Layout, chances: Columns) -> Columns:
    """Read 55 as 55% where the row, the header or the whole column says so, but never for one stray value."""
    sheet, values = layout.sheet, np.concatenate([np.empty(0), *chances.values()])
    in_percent = np.zeros(1, bool)
    if (values > 1).any():
        # Decimal odds taken for probabilities lie mostly below 10.
        is_percent = np.nanmedian(values) > (
            1 if any("percent" in layout.says(one) for one in chances) else 10
        )
        in_percent = _rows_in_percent(chances, is_percent)
    if in_percent.any():
        log.info(f"{sheet.name}: probabilities are read as percentages")
    fractions = {}
    for field, cells in chances.items():
        column = layout.columns[field]
        if in_percent.any():
            is_bare = in_percent & ~as_mask(pc.ends_with(sheet.text(column), "%"))
            # Real chances of under 1% come with more of a few per cent.
            is_tiny = is_bare & (cells > 0) & (cells < 1)
            if is_tiny.sum() > np.sum((cells >= 1) & (cells < 10)):
                others = sum(np.nan_to_num(chances[name]) for name in chances if name != field)
                sheet.mark_unreadable(is_tiny & (others < 50), column, MIXED_SCALES)
            cells = np.where(is_bare, np.round(cells / 100, 15), cells)
        # A sum of many small chances may pass 1 by a rounding error.
        cells = np.where(np.abs(cells - 1) < 1e-9, 1, cells)
        is_impossible = (cells < 0) | (cells > 1)
        sheet.mark_unreadable(is_impossible, column, NOT_A_PROBABILITY)
        fractions[field] = np.where(is_impossible, np.nan, cells) if is_impossible.any() else cells
    return fractions


def _rows_in_percent(chances: Columns, is_mostly: np.bool_) -> Bools:
    """A script may change scale. A row shows its own where its chances add up, or where it has the pick's."""
    sums = np.sum(np.nan_to_num([*chances.values()]), axis=0)
    if chances.keys() >= {"p_home", "p_away"}:
        is_fraction, is_percent = np.abs(sums - 1) < 0.03, np.abs(sums - 100) < 3
    elif chances.keys() == {"p_pick"}:
        is_fraction, is_percent = sums <= 1, sums > 25
    else:
        is_fraction = is_percent = np.zeros(len(sums), bool)
    return np.asarray(is_percent | (is_mostly & ~is_fraction))


def _without_placeholders(stated: Columns) -> Columns:
    """A script with no forecast writes 0: for both sides' chances, or for a score in a high-scoring sport."""
    emptied: Columns = {}
    if stated.keys() >= {"p_home", "p_away"} and (is_blank := stated["p_home"] + stated["p_away"] == 0).any():
        is_blank &= ~(stated.get("p_draw", is_blank * 0) > 0)
        emptied |= dict.fromkeys(stated.keys() & f.PROBABILITY_FIELDS, is_blank)
    if stated.keys() >= {"pred_home_score", "pred_away_score"}:
        lower = np.minimum(stated["pred_home_score"], stated["pred_away_score"])
        if (lower == 0).any() and np.nanmedian(lower) > 4 * HIGH_SCORING:
            emptied |= dict.fromkeys(stated.keys() & {"pred_home_score", "pred_away_score"}, lower == 0)
    return {field: np.where(rows, np.nan, stated[field]) for field, rows in emptied.items()}


def _from_scores(stated: Columns) -> Columns:
    home, away = stated.get("pred_home_score"), stated.get("pred_away_score")
    if home is None or away is None:
        return {}
    return {"pred_margin": np.round(home - away, 10), "pred_total": np.round(home + away, 10)}


def _from_pick(layout: Layout, stated: Columns) -> Columns:
    """A chance or a margin for the picked team, turned to the home side's view."""
    converted = {"p_home": stated["p_yes"]} if "p_yes" in stated else {}
    if "pick_margin" in stated:
        if not stated.keys() & {"pick", "p_home"}:
            raise needs_beside(layout, "pick_margin", "pick", "the picked team")
        for_home = f.DRAW - (stated["pick"] if "pick" in stated else favoured_side(stated))
        # A favourite's line is written with a minus.
        size = stated["pick_margin"] if (stated["pick_margin"] > 0).any() else -stated["pick_margin"]
        # Adding zero turns -0.0 into 0.0.
        converted["pred_margin"] = for_home * size + 0
    if "p_pick" in stated and not layout.has_any(*f.PROBABILITY_FIELDS):
        if "pick" not in stated:
            raise needs_beside(layout, "p_pick", "pick", "the picked team")
        pick, chance, label = stated["pick"], stated["p_pick"], layout.label("p_pick")
        if (pick == f.DRAW).any():
            raise Doubt(
                f"{layout.sheet.name}: column {quoted(layout.label('pick'))} picks a draw, and one chance "
                "does not cover three outcomes. Give p_home, p_draw and p_away, or score each pick as a yes "
                "or no.",
                {"p_yes": label},
            )
        converted["p_home"] = np.select(
            [pick == f.HOME, pick == f.AWAY], [chance, np.round(1 - chance, 15)], np.nan
        )
    return converted


def favoured_side(forecasts: Columns) -> Floats:
    """Home or away, by the chances or else the margin."""
    if forecasts.keys() & {"p_home", "p_away"}:
        lead = forecasts.get("p_home", 0.5) - forecasts.get("p_away", 0.5)
    else:
        lead = forecasts.get("pred_margin", np.nan)
    return np.select([lead >= 0, lead < 0], [f.HOME, f.AWAY], np.nan)
