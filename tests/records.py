"""Sealing at a chosen time, and asking what the record then holds."""

import json
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from site_builder.project.settings import Reading, Scoring
from site_builder.schema.fields import margin_of
from site_builder.scoring.games import join_games
from site_builder.scoring.statuses import NOT_SETTLED
from site_builder.sealing import draft
from site_builder.snapshot.read import load_bundle

SCORES = ["home_score", "away_score"]
TEAMS = ["Ash", "Beech", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine", "Rowan", "Yew"]
_RECORDS = {}


def games(days=10, per_day=3, seed=0):
    """Simulated games from 1 March 2026, with results. Forecasts differ, and no pair soon meets again."""
    random, n = np.random.default_rng(seed), days * per_day
    day, turn = np.divmod(np.arange(n), per_day)
    margin = (random.permutation(n) - n / 2) * 20 / n + 0.01
    result = np.round(margin + random.normal(0, 10, n))
    return pd.DataFrame(
        {
            "match_id": [f"G{number}" for number in range(n)],
            "kickoff": pd.Timestamp("2026-03-01T15:00") + pd.to_timedelta(24 * day + 3 * turn, "h"),
            "home": [f"{TEAMS[(one + 4 * other) % 12]} Town" for one, other in zip(day, turn, strict=True)],
            "away": [
                f"{TEAMS[(one // 4 + 4 * other) % 12]} {one % 4} City"
                for one, other in zip(day, turn, strict=True)
            ],
            "pred_margin": margin.round(2),
            "margin_sigma": 10,
            "home_score": 70 + np.where(result == 0, 1, result),
            "away_score": 70,
        }
    )


def known_at(ledger, time):
    """Without the results of games that have not ended."""
    unplayed = pd.to_datetime(ledger["kickoff"]) > pd.Timestamp(time) - pd.Timedelta(hours=2)
    return ledger.assign(**{name: ledger[name].mask(unplayed) for name in SCORES})


def clock(time):
    return patch.object(draft, "_now", lambda: datetime.fromisoformat(str(time)))


def seal_at(project, time, ledger, *options):
    with clock(time):
        return project.ok("snapshot", project.write("ledger.csv", ledger), *options)


def start_from(project, *snapshots):
    """Seals each time and ledger in a new project, or copies the record that another test made of them."""
    steps = [(time, ledger.to_csv(index=False)) for time, ledger in snapshots]
    key = (*steps, *(project.read(path.name) for path in sorted(Path().glob("*.yaml"))))
    if key not in _RECORDS:
        for time, ledger in steps:
            seal_at(project, time, ledger)
        _RECORDS[key] = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    for path, content in _RECORDS[key].items():
        project.write(path, content)


def latest():
    return max(Path("snapshots").glob("*Z"))


def manifest():
    return json.loads((latest() / "manifest.json").read_bytes())


def kinds():
    return [finding["kind"] for finding in manifest()["findings"]]


def counted():
    """The ledger rows whose forecasts count."""
    ledger = join_games(load_bundle(latest(), Reading()).dataset, Scoring()).ledger
    return ledger[ledger["status"] >= NOT_SETTLED]


def scored():
    """Each counted forecast of a margin, with the real margin."""
    rows = counted()
    return sorted(zip(rows["pred_margin"], np.nan_to_num(margin_of(rows)), strict=True))


def as_scored(ledger):
    real = (ledger["home_score"] - ledger["away_score"]).fillna(0)
    return sorted(zip(ledger["pred_margin"], real, strict=True))
