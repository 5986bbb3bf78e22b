"""Make the two example snapshots again: `python -m examples.make_snapshots FOOTBALL_JSON`.

The argument is `data/football.json` from the npm package vega-datasets 3.3.1 (`npm pack vega-datasets`).
"""

import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import pandas as pd
import yaml

from examples.simulate import BRACKET, FEATURES, LAST_SEASON, MODEL, NOTICE, simulate_ledger, simulate_odds
from site_builder.cli import main

FIRST, SECOND = "2026-03-12T15:00Z", "2026-03-19T15:00Z"
SNAPSHOTS = Path(__file__).parents[1] / "snapshots"
# A game is in the conference of its home side, which goes by the last word of its name.
CONFERENCES = dict(zip(FEATURES, 2 * ["Coastal", "Eastern", "Highland", "Northern", "Prairie"], strict=True))


def run(command: str, *paths: Path) -> None:
    if main([*command.split(), *map(str, paths)]):
        sys.exit(f"site-builder {command} failed")


def make(football: Path) -> None:
    ledger = simulate_ledger()
    ledger = ledger[ledger["issued_at"] <= SECOND]
    conference = ledger["home"].str.split().str[1].map(CONFERENCES)
    ledger.assign(conference=conference).to_csv("model.csv", index=False)
    simulate_odds(ledger[ledger["season"] >= LAST_SEASON - 1]).to_csv("odds.csv", index=False)

    first_round = ledger[(ledger["season"] == LAST_SEASON) & (ledger["stage"] == "tournament")][
        : BRACKET // 2
    ]
    Path("bracket.yaml").write_text(
        yaml.safe_dump({"knockout": first_round[["home", "away"]].to_numpy().tolist()})
    )
    run(f"replay model.csv --model kalman --out kalman.csv --bracket bracket.yaml --as-of {SECOND}")
    kalman = pd.read_csv("kalman.csv", parse_dates=["kickoff"])
    kalman.assign(issued_at=kalman["kickoff"] - NOTICE).to_csv("kalman.csv", index=False)
    run("replay --model elo poisson dixon-coles --out football.csv --", football)

    promise = {
        "champion": MODEL,
        "baseline": "uniform",
        "checkpoint": {"games": 12_000},
        "excluded_matches": [first_round["match_id"].iloc[3]],
    }
    Path("preregistration.yaml").write_text(yaml.safe_dump(promise, sort_keys=False))
    Path("site.yaml").write_text("group_by: conference\n")
    files = "model.csv kalman.csv football.csv --odds odds.csv"
    run(f"snapshot {files} --as-of {FIRST}")
    run(f"snapshot {files} --as-of {SECOND} --tournament tournament.json")


if __name__ == "__main__":
    source = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        make(source)
        shutil.rmtree(SNAPSHOTS)
        shutil.copytree("snapshots", SNAPSHOTS)
