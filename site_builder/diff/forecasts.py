"""Two ledgers side by side, a row for each forecast that counts in either, with what became of it."""

import numpy as np
import pandas as pd

from site_builder.diff import Record
from site_builder.ingest.matching.join import turned
from site_builder.schema import fields as f
from site_builder.scoring.games import Games
from site_builder.scoring.statuses import NOT_SETTLED
from site_builder.snapshot.datasets import comparable_ledgers
from site_builder.snapshot.manifest import Rename
from site_builder.snapshot.pairing.likeness import DAY, YEAR
from site_builder.snapshot.pairing.renames import with_new_names
from site_builder.snapshot.pairing.rounds import numbered_after, pair_matches, turned_matches
from site_builder.snapshot.pairing.series import with_series_apart
from site_builder.stats import Bools, Ints

# A spreadsheet rounds the last digits of whatever it saves.
TOLERANCE = 1e-9


def align(before: Record, after: Record) -> tuple[pd.DataFrame, list[Rename]]:
    """Columns end in `_before` and `_after`, and a flag says each thing that can become of a forecast."""
    old, new = comparable_ledgers(before.games.ledger, after.games.ledger)
    old = with_series_apart(old, new)
    new["match"] = numbered_after(old, pair_matches(old, new))[new["match"]]
    is_turned = turned_matches(old, new, max(old["match"].max(), new["match"].max()) + 1)
    old, renames = with_new_names(turned(old, is_turned[old["match"]]), new)
    return _with_fates(old, new, before, after), renames


def align_paired(before: Record, after: Record, partner: Ints, skip: Bools) -> pd.DataFrame:
    """For sealing, which knows each later match's earlier number, and the earlier ones that are unchanged."""
    old, new = comparable_ledgers(before.games.ledger, after.games.ledger)
    new["match"] = numbered_after(old, partner)[new["match"]]
    old, new = (ledger[~ledger["match"].isin(np.flatnonzero(skip))] for ledger in (old, new))
    return _with_fates(old, new, before, after)


def _with_fates(old: pd.DataFrame, new: pd.DataFrame, before: Record, after: Record) -> pd.DataFrame:
    pairs = _side_by_side(_standing(old, before.games), _standing(new, after.games))

    def differ(*fields: str) -> Bools:
        sides = ((pairs[f"{field}_before"], pairs[f"{field}_after"]) for field in fields)
        are_same = [np.isclose(*both, rtol=0, atol=TOLERANCE, equal_nan=True) for both in sides]
        return np.asarray(~np.all(are_same, axis=0))

    added, removed = pairs["row_before"].isna(), pairs["row_after"].isna()
    in_both = ~(added | removed)
    was_settled, is_settled = pairs["is_played_before"].eq(True), pairs["is_played_after"].eq(True)
    # The earlier snapshot's own word on kickoff, so that moving a kickoff hides nothing.
    kickoff = pairs["kickoff_before"].fillna(pairs["kickoff_after"])
    # --as-of holds back a forecast with a bare date of issue until that day has ended everywhere.
    held_back = (
        before.backdated & (pairs["issued_on_after"] > before.time) & (pairs["issued_on_after"] <= after.time)
    )
    is_new_issue = held_back & (pairs["issued_on_after"] != pairs["issued_on_before"])
    had_started = (was_settled | (kickoff <= before.time)) & ~is_new_issue
    is_misdated = _is_misdated(kickoff, added & had_started, before, after)
    had_started &= ~is_misdated
    changed = in_both & differ(*f.FORECAST_FIELDS, *f.question_fields(new))
    # The market's forecasts are its odds, which are often published or corrected after the match.
    is_market = pairs["model"] == f.MARKET_MODEL
    changed &= ~(pairs["withheld_before"].eq(True) | pairs["withheld_after"].eq(True))
    # A score added to a bare outcome corrects nothing.
    corrected = differ("overtime") & pairs["p_draw_before"].gt(0)
    for part in ("outcome", "margin", "total", "home_score"):
        corrected |= differ(part) & pairs[f"{part}_before"].notna()
    return pairs.assign(
        had_started=had_started,
        has_started=is_settled | (pairs["kickoff_after"].fillna(kickoff) <= after.time),
        misdated=is_misdated,
        added=added,
        removed=removed,
        forecasts_rewritten=changed & had_started & ~is_market,
        forecasts_revised=changed & (~had_started | is_market),
        results_corrected=in_both & was_settled & corrected,
        settled=in_both & ~was_settled & is_settled,
    )


def _is_misdated(kickoff: pd.Series, is_late: pd.Series, before: Record, after: Record) -> pd.Series:
    """Where every late addition would be one of these days' games but for its year, that is a slip."""
    is_due = (kickoff + YEAR).between(before.time - 2 * DAY, after.time + 14 * DAY)
    return is_late & is_due[is_late].all()


def _standing(ledger: pd.DataFrame, games: Games) -> pd.DataFrame:
    """The forecast that counts for each model and match, with its `row` in the ledger."""
    status, withheld = games.ledger["status"][ledger.index], games.withheld[ledger.index]
    # The update that a series has set apart counts after all.
    status = status.mask(
        games.ledger["left_out"][ledger.index].notna() & ledger["left_out"].isna(), NOT_SETTLED
    )
    is_void = status.isin([f.CANCELLED, f.DECIDED_AFTER_DRAW]) & (f.has_forecast(ledger) | withheld)
    fields = ["match", "match_id", "competition", "model", "home", "away", "home_score", "away_score"]
    table = ledger[[*fields, *f.FORECAST_FIELDS, *f.question_fields(ledger), "first_sealed"]].assign(
        is_played=f.has_any(ledger, f.RESULT_FIELDS),
        margin=f.margin_of(ledger),
        total=f.total_of(ledger),
        outcome=ledger["outcome"].fillna(pd.Series(f.outcome_of(ledger), ledger.index)),
        overtime=ledger["overtime"].fillna(0),
        withheld=withheld,
        kickoff=f.latest(ledger, "kickoff"),
        issued_on=np.where(ledger["issued_at_is_date"], f.latest(ledger, "issued_at"), f.NO_TIME),
        row=ledger.index,
    )
    return table[(status >= NOT_SETTLED) | is_void].drop_duplicates(["match", "model"], keep="last")


def _side_by_side(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """In the later ledger's order, and then what it lacks."""
    keys, sides = ["match", "model"], {"_after": after, "_before": before}
    # Only the keys are merged and sorted, which spares a large ledger two copies.
    rows = after[[*keys, "row"]].merge(before[[*keys, "row"]], how="outer", on=keys, suffixes=list(sides))
    rows = rows.sort_values(["row_after", "row_before"], ignore_index=True)
    columns = (
        table.drop(columns=keys)
        .set_index("row")
        .reindex(rows[f"row{when}"])
        .add_suffix(when)
        .set_axis(rows.index)
        for when, table in sides.items()
    )
    pairs = pd.concat([rows, *columns], axis=1)
    return pairs.assign(competition=pairs["competition_after"].fillna(pairs["competition_before"]))


def count_games(pairs: pd.DataFrame) -> dict[str, int]:
    """Games count once however many models forecast them. Forecasts count once a model."""
    return {
        **{flag: int(pairs[flag].groupby(pairs["match"]).all().sum()) for flag in ("added", "removed")},
        **{flag: pairs["match"][pairs[flag]].nunique() for flag in ("settled", "results_corrected")},
        "forecasts_rewritten": int(pairs["forecasts_rewritten"].sum()),
    }
