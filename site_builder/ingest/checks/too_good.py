"""Records that no forecaster could have, because a column was filled in after the games."""

import numpy as np

from site_builder.ingest.checks.agreement import MIN_GAMES, correlation
from site_builder.ingest.checks.track_record import TrackRecord
from site_builder.schema import fields as f

# No sport's margins, or their errors, can be foreseen with such a correlation.
TOO_CLOSE = 0.97
# What the forecasts themselves expect this many times does not fail to happen.
EXPECTED_TIMES = 8
NAME_THE_RESULT = "Name the real result with --map, as outcome, actual_margin, or home_score and away_score."


def check_not_too_good(record: TrackRecord) -> None:
    _check_sigma(record)
    r, n = correlation(record.margin, f.margin_of(record.rows))
    if n >= MIN_GAMES and abs(r) > TOO_CLOSE:
        raise record.doubt(
            f"the predicted margins all but equal those in {record.column(*f.RESULT_COLUMNS)}, which is too "
            f"good to be true. {NAME_THE_RESULT}"
        )
    _check_upsets(record)


def _check_sigma(record: TrackRecord) -> None:
    miss, sigma = np.abs(record.margin - f.margin_of(record.rows)), record.rows["margin_sigma"].to_numpy()
    r, n = correlation(sigma, miss)
    # Being the same number in every row takes no statistics to see.
    is_copy = n >= 3 and r > 0 and not (np.abs(sigma - miss) > 0.051).any()
    if is_copy or (n >= MIN_GAMES and r > TOO_CLOSE):
        raise record.doubt(
            f"{record.column('margin_sigma')} is the size of each error, which is known only after the game. "
            "A σ is stated before it. Leave that column unread.",
            {record.key("margin_sigma"): ""},
        )


def _check_upsets(record: TrackRecord) -> None:
    # With margins alone, their own size stands in for the model's doubt.
    size = np.sqrt(np.nanmean(np.append(record.margin, 1) ** 2))
    lead = np.where(np.isnan(record.lead), np.tanh(record.margin / size), record.lead)
    lead, result = lead[~np.isnan(lead)], record.result[~np.isnan(lead)]
    # A forecast that never changes owes nothing to the results.
    if len(lead) < MIN_GAMES or np.ptp(lead) == 0:
        return
    upsets, expected = np.sum(lead * result < 0), np.sum(1 - np.abs(lead)) / 2
    results, of = record.column(*f.RESULT_COLUMNS), record.labels.of
    if (expected >= EXPECTED_TIMES and upsets <= expected // 20) or expected + upsets == 0:
        is_a_pick = expected > 0 and of.keys() & f.RESULT_COLUMNS == {"outcome"}
        raise record.doubt(
            f"the favourite loses {upsets} of {len(lead):,} games, which is too good to be true. Either "
            f"{results} holds the picks, or the forecasts were made from the results. {NAME_THE_RESULT}",
            {"pick": of["outcome"]} if is_a_pick else {},
        )
    for side, name in ((1, "home"), (-1, "away")):
        wins, expected = np.sum(side * result > 0), np.sum(1 + side * lead) / 2
        if expected >= EXPECTED_TIMES and wins <= expected // 50:
            raise record.doubt(
                f"by {results}, the {name} side wins {wins} of {len(lead):,} games. If a margin or a score "
                "is the winner's, name the winner with --map outcome=COLUMN, and a margin as winning_margin."
            )
