"""Real games, sealed day by day: four days, or as many as REPLAY_DAYS says. 30 take about a minute."""

import os
from pathlib import Path

import pandas as pd
import pytest
from records import SCORES, counted, kinds, manifest, seal_at

# The end of a month, whose weekly parts become one, is the costliest time.
DAYS = pd.date_range("2026-01-31", periods=int(os.environ.get("REPLAY_DAYS", "4")))


def size():
    return sum(path.stat().st_size for path in Path("snapshots").rglob("*") if path.is_file())


def test_daily_files_raise_no_finding_score_every_game_and_take_little_space(project, real_data):
    """Five seasons, and then each morning that day's forecasts, with recent results that have no ids."""
    ledger = pd.read_csv(real_data / "ncaa-men/ledger.csv", dtype={"match_id": str})
    local = pd.to_datetime(ledger["kickoff"], utc=True, format="ISO8601").dt.tz_convert("America/New_York")
    day = local.dt.tz_localize(None).dt.floor("D")
    results = ledger[["home", "away", *SCORES]].assign(date=day.dt.date)
    project.write("site.yaml", "timezone: America/New_York")
    seal_at(project, f"{DAYS[0]:%Y-%m-%d}T11:00", ledger[day < DAYS[0]])
    sizes = [size()]
    for today in DAYS:
        project.write("results.csv", results[day.between(today - pd.Timedelta(days=3), today, "left")])
        forecasts = ledger[(day == today) & (today < DAYS[-1])].drop(columns=SCORES)
        seal_at(project, f"{today:%Y-%m-%d}T12:00", forecasts, "--results", "results.csv")
        assert (kinds(), manifest().get("renames"), manifest().get("totals")) == ([], None, None)
        sizes.append(size())
    daily_growth = (sizes[-1] - sizes[0]) / len(DAYS)
    assert 20 * daily_growth <= sizes[0]
    whole = ledger[day < DAYS[-1]]
    error = whole["pred_margin"] - whole["home_score"] + whole["away_score"]
    scores = project.tables()["scores"][0]
    assert (scores["n_settled"], scores["rmse"]) == (len(whole), pytest.approx((error**2).mean() ** 0.5))
    assert counted()["first_sealed"].count() == day.between(DAYS[0], DAYS[-1], "left").sum()
