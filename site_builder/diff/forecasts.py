"""Two ledgers side by side, a row for each forecast that counts in either, with what became of it."""

import numpy as np
import pandas as pd

from site_builder.games import NOT_SETTLED, Games
from site_builder.ingest import fields as f
from site_builder.stats import Bools

# A forecast that changed in several ways is put under the first of these.
CAUSES = ("removed", "added", "forecasts_rewritten", "results_corrected", "settled", "other_details")
# A spreadsheet rounds the last digits of whatever it saves.
TOLERANCE = 1e-9


def counted(games: Games) -> pd.DataFrame:
    """The forecast that stands for each model and match, with its `row` in the ledger."""
    ledger = games.ledger
    stands = (ledger["status"] >= NOT_SETTLED) | ledger["status"].isin([f.CANCELLED, f.DECIDED_AFTER_DRAW])
    margin = f.margin_of(ledger)
    table = ledger[["match_id", *f.FORECAST_FIELDS, "home_score", "away_score"]].assign(
        **{key: ledger[key].astype("str") for key in ("competition", "model")},
        margin=margin,
        outcome=ledger["outcome"].fillna(pd.Series(f.DRAW - np.sign(margin))),
        kickoff=f.latest(ledger, "kickoff"),
        row=np.arange(len(ledger)),
    )
    return table[stands & f.has_forecast(ledger)].drop_duplicates(
        ["competition", "model", "match_id"], keep="last"
    )


def align(before: Games, after: Games, earlier_time: np.datetime64) -> pd.DataFrame:
    """Columns end in `_before` and `_after`. There is a flag for each cause, and `had_started`."""
    pairs = counted(before).merge(
        counted(after), on=["competition", "model", "match_id"], how="outer", suffixes=("_before", "_after")
    )

    def differ(*fields: str) -> Bools:
        old, new = (pairs[[f"{field}_{when}" for field in fields]].to_numpy() for when in ("before", "after"))
        return np.asarray(~np.isclose(old, new, rtol=0, atol=TOLERANCE, equal_nan=True).all(axis=1))

    added, removed = pairs["row_before"].isna(), pairs["row_after"].isna()
    in_both = ~(added | removed)
    was_settled, is_settled = pairs["outcome_before"].notna(), pairs["outcome_after"].notna()
    # The earlier snapshot's own word on kickoff, so that moving a kickoff hides nothing.
    had_started = was_settled | (pairs["kickoff_before"].fillna(pairs["kickoff_after"]) <= earlier_time)
    changed = in_both & differ(*f.FORECAST_FIELDS)
    # A score added to a bare outcome corrects nothing.
    corrected = (
        differ("outcome")
        | (differ("margin") & pairs["margin_before"].notna())
        | (differ("home_score") & pairs["home_score_before"].notna())
    )
    return pairs.assign(
        had_started=had_started,
        added=added,
        removed=removed,
        forecasts_rewritten=changed & had_started,
        forecasts_revised=changed & ~had_started,
        results_corrected=in_both & was_settled & corrected,
        settled=in_both & ~was_settled & is_settled,
        other_details=True,
    )


def count_games(pairs: pd.DataFrame) -> dict[str, int]:
    """Games count once however many models forecast them. Forecasts count once a model."""
    by_match = pairs.groupby(["competition", "match_id"], sort=False)
    every, some = (
        by_match[["added", "removed"]].all().sum(),
        by_match[["settled", "results_corrected"]].any().sum(),
    )
    return {
        name: int(n)
        for name, n in (
            *every.items(),
            *some.items(),
            ("forecasts_rewritten", pairs["forecasts_rewritten"].sum()),
        )
    }


def first_sealed(
    pairs: pd.DataFrame | None, before: Games | None, after: Games, now: np.datetime64
) -> f.Times:
    """For each row of the later ledger: when this very forecast was first sealed, if that was before kickoff."""
    times = np.full(len(after.ledger), now)
    if pairs is not None and before is not None:
        same = pairs[~pairs[["added", "removed", "forecasts_rewritten", "forecasts_revised"]].any(axis=1)]
        old, new = (same[f"row_{when}"].to_numpy(np.intp) for when in ("before", "after"))
        times[new] = np.fmin(before.ledger["first_sealed"].to_numpy()[old], now)
    is_fresh_but_settled = (times == now) & f.has_any(after.ledger, f.RESULT_FIELDS)
    return np.where((times <= f.earliest(after.ledger, "kickoff")) & ~is_fresh_but_settled, times, f.NO_TIME)
