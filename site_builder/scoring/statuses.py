"""What becomes of each ledger row: it is scored, or it has a reason."""

import numpy as np

from site_builder.schema import fields as f
from site_builder.scoring.scored import Scored
from site_builder.stats import Ints

# A row takes the first of these that applies. Those of `left_out` are decided as files are read.
STATUSES = (
    *f.WORDS["left_out"],
    *("no_forecast", "issued_after_kickoff", "not_settled", "no_margin_to_score", "settled"),
)
NO_FORECAST, LATE, NOT_SETTLED, UNSCORABLE, SETTLED = range(len(f.WORDS["left_out"]), len(STATUSES))


def statuses_of(scored: Scored) -> Ints:
    ledger, stated = scored.ledger, scored.field("left_out")
    is_late = np.logical_or.reduce(
        [
            f.is_after(ledger, "issued_at", scored.field(field), f.latest(ledger, field))
            for field in ("kickoff", "settled_at")
        ]
    )
    status = np.select(
        [~np.isnan(stated), ~f.has_forecast(ledger), is_late],
        [np.nan_to_num(stated).astype(np.intp), NO_FORECAST, LATE],
        SETTLED,
    )
    if ledger["issued_at"].notna().any():
        in_time = ledger.loc[status == SETTLED, ["match", "model", "issued_at"]].sort_values(
            "issued_at", na_position="first", kind="stable"
        )
        status[in_time.index[in_time.duplicated(["match", "model"], keep="last")]] = f.SUPERSEDED
    needs_points = f.has_any(ledger, ("pred_total", *f.question_fields(ledger)))
    is_by_points = needs_points & ~np.isnan(scored.points)
    # A total alone settles no forecast of who wins.
    is_waiting = np.isnan(scored.outcome) & (
        ~is_by_points | scored.has_chances | f.has_any(ledger, ("pred_margin",))
    )
    status[(status == SETTLED) & is_waiting] = NOT_SETTLED
    is_scorable = scored.has_chances | ~np.isnan(scored.error) | is_by_points
    status[(status == SETTLED) & ~is_scorable] = UNSCORABLE
    return status
