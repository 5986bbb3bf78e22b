"""Forecasts that are not the home side's: reversed, reversed in part, or the favourite's."""

import logging
from collections.abc import Sequence

import numpy as np

from site_builder.ingest.checks.agreement import AGAINST, LEANS_AGAINST, MIN_GAMES, agreement, correlation
from site_builder.ingest.checks.forecast_witnesses import turned_margins
from site_builder.ingest.checks.track_record import WAIVER, TrackRecord
from site_builder.ingest.doubt import Way
from site_builder.schema import fields as f
from site_builder.stats import Floats

log = logging.getLogger(__name__)

OTHER_ORDER = {"score": "score_away_first", "score_away_first": "score", "matchup": "matchup_away_first"}
SOURCES = {
    "p_home": ("p_home", "p_away", "p_pick", "p_yes"),
    "pred_margin": ("pred_margin", *f.FORECAST_COLUMNS),
}


def check_direction(record: TrackRecord, unread: Sequence[Way]) -> None:
    for field, forecast in (("p_home", record.lead), ("pred_margin", record.margin)):
        column = record.column(*SOURCES[field])
        if _runs_against(record, field, forecast):
            is_set = field == "pred_margin" and record.given.margin_sign
            # What the file leaves open is likelier to be the wrong way round than what it names.
            suspects = [*(name for name in OTHER_ORDER if name in record.labels.unwitnessed), field]
            raise record.doubt(
                f"the forecasts in {column} run against the results, so the sign looks reversed. "
                + ("margin_sign is set, and seems wrong for this file." if is_set else WAIVER),
                *(_turned(record, name) for name in suspects),
            )
        if not record.is_waived and (row := _turning_point(forecast, record.result)):
            raise record.doubt(
                f"{column} follows the results on one side of about line {record.rows['line'].iloc[row]}, "
                f"and runs against them on the other. Give every row the home side's view. {WAIVER}"
            )
        if field in record.labels.unwitnessed and _may_be_the_favourites(record, field, forecast):
            raise record.doubt(
                f"{column} always favours the same side. If it is the picked team's, map it as "
                f"{'p_pick' if field == 'p_home' else 'pick_margin'}, with --map pick=COLUMN. If it is the "
                f"home side's, map it as {field}.",
                # Its side is unknown, but the model's margin may be in another column.
                *({field: ""} | dict(way) for way in unread if field == "p_home" and "pred_margin" in way),
            )
    if "pred_margin" in record.labels.open and not record.given.margin_sign:
        log.warning(
            f"{record.name}: {record.column('pred_margin')} is read as home minus away. If a home favourite "
            "is negative there, add --margin-sign away_minus_home."
        )


def _runs_against(record: TrackRecord, field: str, forecast: Floats) -> bool:
    if record.is_waived:
        return False
    if field == "pred_margin" and field in record.labels.open and not record.given.margin_sign:
        # A model's "spread" is as often the handicap as the margin, so any sign of that is enough.
        return correlation(forecast, record.result)[0] < 0
    is_open = any(not record.is_mapped(name) for name in record.labels.open if name != "pred_margin")
    return agreement(forecast, record.result) < (LEANS_AGAINST if is_open else AGAINST)


def _turned(record: TrackRecord, field: str) -> Way:
    of = record.labels.of
    if field in OTHER_ORDER:
        return {OTHER_ORDER[field]: of[field]}
    if field == "pred_margin":
        return turned_margins(record.given) if field in of else {}
    swaps = (("p_home", "p_away"), ("p_away", "p_home"))
    return {record.key(new): of[old] for old, new in swaps if old in of}


def _turning_point(forecast: Floats, result: Floats) -> int | None:
    """A row on one side of which the forecasts clearly follow the results, and on the other oppose them."""
    if np.isnan(forecast).all():
        return None
    for row in (len(forecast) * eighths // 8 for eighths in (4, 3, 5, 2, 6, 1, 7)):
        parts = agreement(forecast[:row], result[:row]), agreement(forecast[row:], result[row:])
        if min(parts) < AGAINST and max(parts) > -AGAINST:
            return row
    return None


def _may_be_the_favourites(record: TrackRecord, field: str, forecast: Floats) -> bool:
    """On a day or two, every home side may be the favourite. So may they for a very cautious model."""
    sizes = np.abs(forecast[~np.isnan(forecast)])
    if len(sizes) < MIN_GAMES or ((forecast > 0).any() and (forecast < 0).any()):
        return False
    if record.is_mapped(field) or record.is_waived or record.labels.favourite_is_first:
        return False
    # With the sign taken off, the toss-ups crowd at zero. A home edge keeps clear of it.
    reaches_zero = np.quantile(sizes, 0.1) < 0.5 * np.median(sizes)
    return bool(reaches_zero and record.rows["kickoff"].dt.floor("D").nunique() not in (1, 2))
