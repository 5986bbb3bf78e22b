"""Names that changed between two ledgers whose matches are paired."""

import numpy as np
import pandas as pd

from site_builder.ingest.matching.assemble import DEFAULT_NAMES
from site_builder.schema import fields as f
from site_builder.snapshot.datasets import renamed
from site_builder.snapshot.manifest import Rename
from site_builder.snapshot.pairing.likeness import UNKNOWN, forecast_codes
from site_builder.snapshot.tables import TEAMS

# An unnamed competition may be divided only by files that hold nearly all of it, and not just its losses.
SHARE_TO_DIVIDE = 0.9


def with_new_names(old: pd.DataFrame, new: pd.DataFrame) -> tuple[pd.DataFrame, list[Rename]]:
    """`old` under the names that `new` uses. Both number their matches alike, and share their categories.

    A name changes for all its rows or for none, so no renaming can set chosen games aside.
    """
    if not new["match"].isin(old["match"]).any():
        return old, []
    labels = [TEAMS, *((name,) for name in ("competition", "season", "stage", *f.group_fields(old)))]
    labels = [fields for fields in labels if _lacks_a_name(old, new, fields)]
    if not (labels or _lacks_a_name(old, new[["model"]][f.has_forecast(new)], ("model",))):
        return old, []
    was_forecast, is_forecast = forecast_codes(old, new)
    ours, theirs = old.assign(forecast=was_forecast), new.assign(forecast=is_forecast)
    models = _models(ours[ours["forecast"] != UNKNOWN], theirs[theirs["forecast"] != UNKNOWN])
    ours["model"] = renamed(ours["model"], models).cat.set_categories(old["model"].cat.categories)
    found = [Rename("model", was, now) for was, now in models.items()]

    slot = ["match", "model"]
    # Games that nobody forecast are spelt as their results spell them, which renames nothing.
    theirs = theirs[theirs["left_out"] != f.NOT_FORECAST]
    twins = (
        theirs.drop_duplicates(slot, keep="last")
        .set_index(slot)
        .reindex(pd.MultiIndex.from_frame(ours[slot]))
    )
    twins = twins.set_axis(ours.index)
    for fields in labels:
        what = "team" if fields == TEAMS else fields[0]
        names = _labels(ours, twins, new, fields)
        found += [Rename(what, was, now) for was, now in names.items()]
        for field in fields if names else ():
            ours[field] = renamed(ours[field], names).cat.set_categories(old[field].cat.categories)

    is_unnamed = ours["competition"] == (unnamed := DEFAULT_NAMES["competition"])
    if is_unnamed.any() and unnamed not in new["competition"].unique():
        given = new.groupby("match")["competition"].first().reindex(ours["match"]).set_axis(ours.index)
        if given[is_unnamed].notna().mean() >= SHARE_TO_DIVIDE:
            found += [
                Rename("competition", unnamed, now) for now in sorted(given[is_unnamed].dropna().unique())
            ]
            ours["competition"] = ours["competition"].mask(is_unnamed & given.notna(), given)
    return ours.drop(columns="forecast"), found


def _lacks_a_name(old: pd.DataFrame, new: pd.DataFrame, fields: tuple[str, ...]) -> bool:
    was, now = (np.concatenate([rows[field].cat.codes.unique() for field in fields]) for rows in (old, new))
    return not np.isin(was[was >= 0], now).all()


def possible_renames(old: pd.DataFrame, new: pd.DataFrame) -> list[Rename]:
    """A name that is new, beside the latest that the files lack. With no row in common, they stay apart."""
    found = []
    for what in ("competition", "model"):
        was, now = (rows[what][f.has_forecast(rows)] for rows in (old, new))
        # Models that differ on a match are rivals.
        rivals = old[what][old["match"].isin(new["match"])].unique() if what == "model" else ()
        gone, fresh = was[~was.isin([*now.unique(), *rivals])], now[~now.isin(was.unique())]
        if len(gone) and len(fresh):
            found.append(Rename(what, gone.iloc[-1], fresh.iloc[0]))
    return found


def _models(old: pd.DataFrame, new: pd.DataFrame) -> dict[str, str]:
    """A model that the files no longer name, most of whose forecasts they give under another name."""
    gone = old.loc[~old["model"].isin(new["model"].unique()), ["match", "model", "forecast"]]
    if gone.empty:
        return {}
    held = gone[gone["match"].isin(new["match"])].groupby("model", observed=True)["match"].nunique()
    # A model that already had its own forecast of the match is a rival, however alike the two are.
    slots = pd.MultiIndex.from_frame(new[["match", "model"]])
    fresh = new.loc[~slots.isin(pd.MultiIndex.from_frame(old[["match", "model"]])), gone.columns]
    alike = gone.merge(fresh, on=["match", "forecast"], suffixes=("", "_new"))
    votes = alike.groupby(["model", "model_new"], observed=True)["match"].nunique()
    names: dict[str, str] = {}
    for (was, now), count in votes.sort_values(ascending=False, kind="stable").items():
        shares_games = old.loc[old["model"] == was, "match"].isin(old.loc[old["model"] == now, "match"]).any()
        if 2 * count > held[was] and not shares_games and was not in names and now not in names.values():
            names[was] = now
    return names


def _labels(
    old: pd.DataFrame, twins: pd.DataFrame, new: pd.DataFrame, fields: tuple[str, ...]
) -> dict[str, str]:
    """A label that the files no longer use, and that one other has replaced wherever they hold its rows."""

    def stacked(table: pd.DataFrame) -> pd.Series:
        return pd.concat([table[field] for field in fields], ignore_index=True)

    was, now = stacked(old), stacked(twins)
    is_replaced = now.notna() & was.notna() & ~was.isin(stacked(new).dropna().unique())
    if not is_replaced.any():
        return {}
    rows = pd.DataFrame({"was": was, "now": now})
    rows["same_forecast"] = np.tile(old["forecast"] == twins["forecast"], len(fields))
    labels = (
        rows[is_replaced]
        .groupby("was", observed=True)
        .agg(
            now=("now", "first"),
            choices=("now", "nunique"),
            held=("now", "size"),
            kept=("same_forecast", "any"),
        )
    )
    is_mostly_held = 2 * labels["held"] > was.value_counts().reindex(labels.index)
    # From a few rows, a new stage may be a correction, and a new team a replacement with its own forecast.
    may_be_name = (labels["kept"] & (fields == TEAMS)) | (fields == ("competition",))
    is_renamed = is_mostly_held | (may_be_name & ~labels["now"].isin(was.dropna().unique()))
    return dict(labels.loc[(labels["choices"] == 1) & is_renamed, "now"].items())
