"""The one check on the assembled ledger, however its columns were chosen: could this be a real record?

A model that is merely bad or good passes. tests/ingest/test_plausibility.py counts the needless stops.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from site_builder.errors import quoted
from site_builder.ingest.checks.agreement import MIN_GAMES
from site_builder.ingest.checks.direction import check_direction
from site_builder.ingest.checks.too_good import check_not_too_good
from site_builder.ingest.checks.track_record import WAIVER, TrackRecord
from site_builder.ingest.columns.names import field_names
from site_builder.ingest.doubt import Way
from site_builder.ingest.files import File
from site_builder.project.settings import Reading
from site_builder.schema import fields as f
from site_builder.schema.spelling import plain

COMMON_DRAWS, FEWEST_DRAWS = 0.1, 5
EXPECTED_DRAWS = 10
OTHER_SCALE = 3
HARDLY_ANY = 0.2
USED = [*f.FORECAST_FIELDS, *f.RESULT_FIELDS, "overtime", "kickoff", "competition", "line"]


def check_plausible(
    ledger: pd.DataFrame, files: Sequence[File], given: Reading, may_be_too_good: bool = False
) -> None:
    """Each model in each file, on the games that will be scored."""
    is_late = f.is_after(ledger, "issued_at", ledger["kickoff"].to_numpy(), f.latest(ledger, "kickoff"))
    is_settled = ledger["left_out"].isna().to_numpy() & ~np.isnan(f.lead_of(ledger))
    for (index, model), rows in ledger.groupby(["file", "model"], observed=True).indices.items():
        file = files[index]
        if not (labels := file.labels.get(model) or file.labels.get("")):
            continue
        settled = rows[is_settled[rows]]
        in_time = settled[~is_late[settled]]
        # Each game counts once, however often its forecast was updated.
        scored = in_time[~ledger["match"].take(in_time).duplicated(keep="last").to_numpy()]
        if ledger["kickoff"].take(scored).isna().all():
            scored = scored[np.argsort(ledger["line"].take(scored), kind="stable")]
        name = file.name if model == "model" else f"{file.name}, model {quoted(model)}"
        record = TrackRecord(name, ledger[USED].take(scored), labels, given)
        if len(settled) >= MIN_GAMES and len(in_time) < len(settled):
            _check_time_of_issue(record, ledger["match"].take(settled).nunique())
        if not may_be_too_good:
            check_not_too_good(record)
        check_direction(record, file.unread)
        _check_scale(record)
        _check_sigma_scale(record)
        _check_lone_chance(record)
        _check_has_draws(record)
        _check_can_be_scored(record, file.unread)


def _check_time_of_issue(record: TrackRecord, games: int) -> None:
    """The time at which a file was saved may still come before its last few games."""
    label, in_time = record.labels.of.get("issued_at", "issued_at"), len(record.rows)
    if label != "issued_at" and not record.is_mapped("issued_at") and in_time <= HARDLY_ANY * games:
        raise record.doubt(
            f"by {record.column('issued_at')}, {games - in_time:,} of {games:,} games were forecast only "
            "after they began, and would not be scored. If that is when the row was saved, or this is a "
            "backtest, leave it unread. If it is when the forecast was made, map it as issued_at.",
            {"issued_at": ""},
        )


def _check_scale(record: TrackRecord) -> None:
    """Against the size of the results. Small margins may be mere caution, so only large ones count."""
    rows = record.rows
    pairs = {
        "pred_margin": (record.margin, f.margin_of(rows)),
        "pred_total": (rows["pred_total"].to_numpy(), (rows["home_score"] + rows["away_score"]).to_numpy()),
    }
    for field, (forecast, actual) in pairs.items():
        known = ~np.isnan(forecast + actual)
        if known.sum() < MIN_GAMES or record.is_waived:
            continue
        size, real = np.abs(forecast[known]).mean(), np.abs(actual[known]).mean()
        if size > OTHER_SCALE * real or (field == "pred_total" and real > OTHER_SCALE * size):
            source = [field] if field in record.labels.of else ["pred_home_score", "pred_away_score"]
            raise record.doubt(
                f"{field} from {record.column(*source, *f.FORECAST_COLUMNS)} is {size:.3g} on average, where "
                f"the results have {real:.3g}, so it is on another scale. Leave it unread. {WAIVER}",
                {record.key(name): "" for name in source},
            )


def _check_sigma_scale(record: TrackRecord) -> None:
    """The disagreement within an ensemble is a standard deviation too, but not that of the result."""
    label = record.labels.of.get("margin_sigma")
    if not label or plain(label) in field_names()["margin_sigma"] or record.is_mapped("margin_sigma"):
        return
    z = (np.abs(record.margin - f.margin_of(record.rows)) / record.rows["margin_sigma"]).dropna()
    if len(z) >= MIN_GAMES and z.median() > OTHER_SCALE:
        raise record.doubt(
            f"the errors are {z.median():.0f} times {record.column('margin_sigma')}, so it is hardly the σ "
            "of the result. Leave it unread, or map it as margin_sigma if it is.",
            {record.key("margin_sigma"): ""},
        )


def _check_lone_chance(record: TrackRecord) -> None:
    """What is not a home win would be scored as an away win, and a draw as half of each."""
    rows = record.rows
    is_lone = rows["p_draw"].isna() & (rows["p_home"].isna() != rows["p_away"].isna())
    is_draw = is_lone & (record.result == 0) & ~rows["outcome"].isin((f.HOME, f.AWAY))
    if not is_draw.any() or record.is_mapped("p_draw"):
        return
    counts = pd.DataFrame({"games": is_lone, "draws": is_draw}).groupby(rows["competition"], observed=True)
    for games, draws in counts.sum().to_numpy().tolist():
        if games >= MIN_GAMES and draws >= max(COMMON_DRAWS * games, FEWEST_DRAWS):
            raise record.doubt(
                f"{draws:,} of {games:,} games are drawn, and {record.column('p_pick', 'p_home', 'p_away')} "
                "is one chance for three outcomes. Name the draw's with --map p_draw=COLUMN, or score it as "
                "a yes or no with p_yes. If it is the chance where a draw is void, add --map p_draw=",
                _as_yes_or_no(record),
            )


def _as_yes_or_no(record: TrackRecord) -> Way:
    """Such rows name no match, so their results must be beside them."""
    of = record.labels.of
    if (
        record.labels.prefix
        or "p_draw" in of
        or not of.keys() & f.RESULT_COLUMNS
        or not of.keys() & {"p_pick", "p_home"}
    ):
        return {}
    if "p_pick" in of:
        return {"p_yes": of["p_pick"]}
    return {"p_yes": of["p_home"]} | ({"pick": ""} if "pick" in of else {})


def _check_has_draws(record: TrackRecord) -> None:
    expected = record.rows["p_draw"].sum()
    has_draws = ((record.result == 0) | (record.rows["overtime"] == 1)).any()
    if (
        expected >= EXPECTED_DRAWS
        and len(record.rows) >= MIN_GAMES
        and not (has_draws or record.is_mapped("overtime"))
    ):
        raise record.doubt(
            f"the forecasts expect {expected:.0f} draws, and {record.column(*f.RESULT_COLUMNS)} has none. If "
            "the results include overtime, mark those games with --map overtime=COLUMN. If no game was "
            "level, add --map overtime="
        )


def _check_can_be_scored(record: TrackRecord, unread: Sequence[Way]) -> None:
    rows = record.rows
    has_figure = f.has_any(rows, (*f.SCORE_FIELDS, "p_home", "p_away", "margin_sigma")).any()
    if np.isfinite(record.margin).sum() >= MIN_GAMES and not (
        has_figure or record.is_mapped("actual_margin")
    ):
        raise record.doubt(
            f"the forecasts are margins, and {record.column(*f.RESULT_COLUMNS)} gives only who won, so "
            "none can be scored. Give the scores, here or with --results FILE, or give each forecast a "
            "chance or a σ. To go on without them, add --map actual_margin=",
            *unread,
        )
