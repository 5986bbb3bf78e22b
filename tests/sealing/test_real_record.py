"""A real season, sealed day by day."""

from pathlib import Path

import pandas as pd
import pytest
from records import SCORES, counted, kinds, manifest, seal_at


def size():
    return sum(path.stat().st_size for path in Path("snapshots").rglob("*") if path.is_file())


def replay_days(project, real_data, days):
    """Each morning: that day's forecasts alone, and three days of results from a source with no ids."""
    ledger = pd.read_csv(real_data / "ncaa-men/ledger.csv", dtype={"match_id": str})
    day = (
        pd.to_datetime(ledger["kickoff"], utc=True, format="ISO8601")
        .dt.tz_convert("America/New_York")
        .dt.tz_localize(None)
        .dt.floor("D")
    )
    project.write("site.yaml", "timezone: America/New_York")
    results = ledger[["home", "away", *SCORES]].assign(date=day.dt.date)
    for today in days:
        recent = project.write(
            "results.csv", results[day.between(today - pd.Timedelta(days=3), today, "left")]
        )
        forecasts = ledger[(day == today) & (today < days[-1])].drop(columns=SCORES)
        seal_at(project, f"{today:%Y-%m-%d}T12:00", forecasts, "--results", recent)
        assert (kinds(), manifest().get("renames"), set(manifest().get("notes", ())) - {"carried"}) == (
            [],
            None,
            set(),
        )
    return ledger[day.between(days[0], days[-1], "left")]


def test_file_a_day_gives_the_figures_of_the_whole_ledger(project, real_data):
    whole = replay_days(project, real_data, pd.date_range("2026-01-08", periods=5))
    error = whole["pred_margin"] - whole["home_score"] + whole["away_score"]
    scores = project.tables()["scores"][0]
    assert (scores["n_settled"], scores["rmse"]) == (len(whole), pytest.approx((error**2).mean() ** 0.5))
    assert counted()["first_sealed"].notna().all()
