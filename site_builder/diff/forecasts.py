"""Two ledgers side by side, a row for each forecast that counts in either, with what became of it."""

import numpy as np
import pandas as pd

from site_builder.diff import Record
from site_builder.diff.pairing import partners
from site_builder.schema import fields as f
from site_builder.scoring.games import Games
from site_builder.scoring.statuses import NOT_SETTLED
from site_builder.stats import Bools

# A spreadsheet rounds the last digits of whatever it saves.
TOLERANCE = 1e-9


def align(before: Record, after: Record) -> pd.DataFrame:
    """Columns end in `_before` and `_after`, and a flag says each thing that can become of a forecast."""
    pairs = _side_by_side(_standing(before.games), _standing(after.games))

    def differ(*fields: str) -> Bools:
        old, new = (pairs[[f"{field}_{when}" for field in fields]].to_numpy() for when in ("before", "after"))
        return np.asarray(~np.isclose(old, new, rtol=0, atol=TOLERANCE, equal_nan=True).all(axis=1))

    added, removed = pairs["row_before"].isna(), pairs["row_after"].isna()
    in_both = ~(added | removed)
    was_settled, is_settled = pairs["outcome_before"].notna(), pairs["outcome_after"].notna()
    # The earlier snapshot's own word on kickoff, so that moving a kickoff hides nothing.
    kickoff = pairs["kickoff_before"].fillna(pairs["kickoff_after"])
    # --as-of holds back a forecast with a bare date of issue until that day has ended everywhere.
    held_back = (
        before.backdated & (pairs["issued_on_after"] > before.time) & (pairs["issued_on_after"] <= after.time)
    )
    is_new_issue = held_back & (pairs["issued_on_after"] != pairs["issued_on_before"])
    had_started = (was_settled | (kickoff <= before.time)) & ~is_new_issue
    changed = in_both & differ(*f.FORECAST_FIELDS)
    # A score added to a bare outcome corrects nothing.
    corrected = (
        differ("outcome")
        | (differ("margin") & pairs["margin_before"].notna())
        | (differ("home_score") & pairs["home_score_before"].notna())
    )
    return pairs.assign(
        had_started=had_started,
        has_started=is_settled | (pairs["kickoff_after"].fillna(kickoff) <= after.time),
        added=added,
        removed=removed,
        forecasts_rewritten=changed & had_started,
        forecasts_revised=changed & ~had_started,
        results_corrected=in_both & was_settled & corrected,
        settled=in_both & ~was_settled & is_settled,
    )


def _standing(games: Games) -> pd.DataFrame:
    """The forecast that counts for each model and match, with its `row` in the ledger."""
    ledger = games.ledger
    stands = (ledger["status"] >= NOT_SETTLED) | ledger["status"].isin([f.CANCELLED, f.DECIDED_AFTER_DRAW])
    margin = f.margin_of(ledger)
    table = ledger[["match", "match_id", *f.FORECAST_FIELDS, "home_score", "away_score"]].assign(
        **{key: ledger[key].astype("str") for key in ("competition", "model", "home", "away")},
        margin=margin,
        outcome=ledger["outcome"].fillna(pd.Series(f.outcome_of(ledger))),
        day=ledger["kickoff"].dt.floor("D"),
        kickoff=f.latest(ledger, "kickoff"),
        issued_on=np.where(ledger["issued_at_is_date"], f.latest(ledger, "issued_at"), f.NO_TIME),
        row=np.arange(len(ledger)),
    )
    table = table[stands & f.has_forecast(ledger)].drop_duplicates(["match", "model"], keep="last")
    return table.reset_index(drop=True)


def _side_by_side(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    partner = partners(before, after)
    gone = np.setdiff1d(np.arange(len(before)), partner)
    old = before.reindex(np.append(partner, gone)).reset_index(drop=True)
    new = after.reindex(old.index)
    pairs = old.add_suffix("_before").join(new.add_suffix("_after"))
    return pairs.assign(**{key: new[key].fillna(old[key]) for key in ("competition", "model")})


def count_games(pairs: pd.DataFrame) -> dict[str, int]:
    """Games count once however many models forecast them. Forecasts count once a model."""

    def whole_games(flag: str, when: str, other: str) -> int:
        """Those of which no model's forecast is on the other side."""
        match_id = pairs[f"match_id_{when}"].fillna(pairs[f"match_id_{other}"])
        return int(pairs[flag].groupby([pairs["competition"], match_id], sort=False).all().sum())

    return {
        "added": whole_games("added", "after", "before"),
        "removed": whole_games("removed", "before", "after"),
        **{flag: pairs["match_after"][pairs[flag]].nunique() for flag in ("settled", "results_corrected")},
        "forecasts_rewritten": int(pairs["forecasts_rewritten"].sum()),
    }


def first_sealed(after: Record, before: Record | None, pairs: pd.DataFrame | None) -> f.Times:
    """For each later row: when this very forecast was first sealed, if that was before kickoff."""
    ledger = after.games.ledger
    # Only a snapshot made at the time is evidence, and only from the end of its minute.
    now = f.NO_TIME if after.backdated else after.time + np.timedelta64(1, "m")
    times = np.where(f.has_any(ledger, f.RESULT_FIELDS), f.NO_TIME, now)
    if before is not None and pairs is not None:
        kept = pairs[~pairs[["added", "removed", "forecasts_rewritten", "forecasts_revised"]].any(axis=1)]
        old, new = (kept[f"row_{when}"].to_numpy(np.intp) for when in ("before", "after"))
        times[new] = np.fmin(before.games.ledger["first_sealed"].to_numpy()[old], times[new])
    return np.where(times <= f.earliest(ledger, "kickoff"), times, f.NO_TIME)
