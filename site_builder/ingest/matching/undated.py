"""Dating a forecast that says only when it was issued, from the schedule in the results."""

import numpy as np
import pandas as pd

from site_builder.ingest.matching.days import DAY, SIDES, days_of

# A forecast is for a game this soon, and another meeting this close to the issue or the game leaves a doubt.
SOON, CLOSE = 60 * DAY, 3 * DAY


def with_next_meetings(rows: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """Such a row takes the day of its teams' first game on or after the day of issue."""
    is_undated = rows["kickoff"].isna() & rows[["issued_at", *SIDES]].notna().all(axis=1)
    if not is_undated.any():
        return rows
    games = results[[*SIDES, "neutral"]].assign(day=days_of(results)).dropna(subset=[*SIDES, "day"])
    other_way = games[games["neutral"] == 1].rename(columns={"home": "away", "away": "home"})
    games = pd.concat([games, other_way])[[*SIDES, "day"]].drop_duplicates()
    asked = rows[SIDES].assign(row=np.arange(len(rows)), issued=rows["issued_at"].dt.floor("D"))[is_undated]
    pairs = asked.merge(games)
    pairs = pairs[pairs["day"].between(pairs["issued"] - CLOSE, pairs["issued"] + SOON)]
    pairs = pairs[pairs["day"] <= pairs.groupby("row")["day"].transform("min") + CLOSE]
    days = pairs[~pairs["row"].duplicated(keep=False) & (pairs["day"] >= pairs["issued"])]
    kickoff = days.set_index("row")["day"].reindex(range(len(rows))).to_numpy()
    is_found = ~np.isnat(kickoff)
    return rows.assign(
        kickoff=rows["kickoff"].mask(is_found, kickoff), kickoff_is_date=rows["kickoff_is_date"] | is_found
    )
