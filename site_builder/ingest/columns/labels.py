"""What is kept of a layout once its rows are read, so that a later check can name columns and settings."""

from collections.abc import Mapping
from dataclasses import dataclass

from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.loose_names import SCORES
from site_builder.ingest.columns.names import SIDES
from site_builder.ingest.columns.results import lists_visitor_first
from site_builder.ingest.columns.sides import visitor_is_first


@dataclass(frozen=True)
class Labels:
    """For one model's forecasts."""

    of: Mapping[str, str]
    # What comes before a forecast's field in `--map`.
    prefix: str
    # The fields whose side is shown neither by their names nor by another column.
    unwitnessed: frozenset[str]
    # Those of them that custom does not settle either.
    open: frozenset[str]
    favourite_is_first: bool


def labels_of(layout: Layout) -> Labels:
    has_witness = layout.has_any("pick", "pred_home_score")
    has_sides = layout.has_any("home", *SCORES) and layout.sides.scheme != "team"
    names_side = layout.has("p_home") and bool(layout.says("p_home") & SIDES)
    is_versus = layout.has("matchup") and not visitor_is_first(layout.sheet, layout.columns["matchup"]).all()
    is_loose_margin = layout.has("pred_margin") and layout.label("pred_margin") != "pred_margin"
    unwitnessed = {
        "score": not layout.has("outcome"),
        "score_away_first": not layout.has("outcome"),
        "matchup": is_versus and not layout.has_any(*SCORES, "actual_margin", "p_pick", "p_yes"),
        "p_home": has_sides and not (names_side or has_witness),
        "pred_margin": is_loose_margin and not (has_witness or layout.has("p_home")),
    }
    is_open = {
        "score": lists_visitor_first(layout) or not layout.has("home"),
        "score_away_first": True,
        "matchup": layout.mentions("home"),
        "p_home": lists_visitor_first(layout),
        "pred_margin": is_loose_margin and "spread" in layout.says("pred_margin"),
    }
    fields = frozenset(field for field, is_so in unwitnessed.items() if is_so and layout.has(field))
    return Labels(
        {field: layout.label(field) for field in layout.columns},
        layout.key(""),
        fields,
        frozenset(field for field in fields if is_open[field]),
        layout.sides.scheme == "favourite",
    )
