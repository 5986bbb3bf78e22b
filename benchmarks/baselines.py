"""Accuracy and speed of the baseline models: python -m benchmarks.baselines [DATA_FOLDER]

Without a folder the games are simulated, at the size of the real ones.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from site_builder.baselines import MODELS, Replay, replay
from site_builder.baselines.bracket import Tournament
from site_builder.baselines.bracket.files import read_bracket
from site_builder.baselines.models import run_models
from site_builder.baselines.schedule import schedule_of
from site_builder.schema.fields import RESULT_FIELDS

T = TypeVar("T")
WORLD_CUP = Path(__file__).parents[1] / "examples" / "world-cup-2026.yaml"
SPELLINGS = {"USA": "United States", "Bosnia & Herzegovina": "Bosnia and Herzegovina"}


def as_matches(**columns: Any) -> pd.DataFrame:
    """The table that `replay` takes, with defaults for the columns not given."""
    blank = dict.fromkeys(["stage", "neutral", *RESULT_FIELDS], np.nan)
    table = pd.DataFrame(blank | {"competition": "League", "season": 1, "kickoff_is_date": True} | columns)
    teams = pd.CategoricalDtype(sorted({*table["home"], *table["away"]}))
    table = table.astype(
        dict.fromkeys(["neutral", *RESULT_FIELDS], float)
        | {"kickoff": "datetime64[us]", "home": teams, "away": teams}
    )
    table["match_id"] = table["kickoff"].astype(str) + table["home"].astype(str) + table["away"].astype(str)
    return table.sort_values("kickoff", kind="stable", ignore_index=True)


def simulated_league(
    sport: str, teams: int = 20, seasons: int = 3, rounds: int = 38, seed: int = 0, days_a_round: int = 3
) -> pd.DataFrame:
    """Random pairings of teams whose strength changes between seasons. `true_margin` is the expectation."""
    random = np.random.default_rng(seed)
    strength = random.normal(size=teams)
    tables = []
    for season in range(seasons):
        strength = 0.9 * strength + np.sqrt(1 - 0.9**2) * random.normal(size=teams)
        home, away = np.concatenate([random.permutation(teams) for _ in range(rounds)]).reshape(-1, 2).T
        lead = strength[home] - strength[away]
        if sport == "football":
            means = 1.5 * np.exp(0.2 * lead), 1.15 * np.exp(-0.2 * lead)
            scores = random.poisson(means)
        else:
            means = 72 + 3.5 * lead, 69 - 3.5 * lead
            scores = random.normal(means, 11 / np.sqrt(2)).round()
            scores[0] += (scores[0] == scores[1]) * random.choice([-1, 1], len(lead))
        days = np.arange(len(home)) * 2 * days_a_round // teams
        table = {"home": home, "away": away, "home_score": scores[0], "away_score": scores[1]}
        table |= {"kickoff": np.datetime64(f"{2015 + season}-08-01") + days, "season": 2015 + season}
        tables.append(pd.DataFrame(table).assign(true_margin=means[0] - means[1]))
    games = pd.concat(tables, ignore_index=True)
    games[["home", "away"]] = f"{sport} " + games[["home", "away"]].astype(str)
    return as_matches(**games, competition=sport)


def college_basketball(data: Path) -> pd.DataFrame:
    games = pd.read_parquet(data / "ncaa-men" / "results.parquet")
    games = games.rename(columns={"home_team": "home", "away_team": "away", "neutral_site": "neutral"})
    return as_matches(**games, kickoff=games["game_datetime"].dt.tz_localize(None), kickoff_is_date=False)


def premier_league(data: Path) -> pd.DataFrame:
    names = {"HomeTeam": "home", "AwayTeam": "away", "FTHG": "home_score", "FTAG": "away_score"}
    files = {season: data / "football-data" / f"E0-{season}.csv" for season in (1617, 1718, 1819)}
    seasons = [
        pd.read_csv(file, usecols=["Date", *names]).assign(season=season) for season, file in files.items()
    ]
    games = pd.concat(seasons, ignore_index=True).rename(columns=names)
    return as_matches(**games, kickoff=pd.to_datetime(games["Date"], dayfirst=True, format="mixed"))


def internationals(data: Path, since: str, as_of: str) -> pd.DataFrame:
    games = pd.read_csv(data / "internationals" / "results.csv", parse_dates=["date"])
    names = {"date": "kickoff", "home_team": "home", "away_team": "away", "tournament": "competition"}
    games = games[games["date"] >= since].rename(columns=names)
    games.loc[games["kickoff"] >= as_of, ["home_score", "away_score"]] = np.nan
    return as_matches(**games, season=games["kickoff"].dt.year)


def quiet_replay(matches: pd.DataFrame, *models: str, **options: Any) -> Replay:
    return replay(matches, models, **{"elo_k": {}, "progress": lambda _: None} | options)


def margin_scores(ledger: pd.DataFrame, first_season: int) -> tuple[int, float, float]:
    """Games, RMSE and sd(z) once both teams have played five games of the season."""
    sides = pd.DataFrame(
        {"team": ledger[["home", "away"]].to_numpy().ravel(), "season": np.repeat(ledger["season"], 2)}
    )
    played = sides.groupby(["team", "season"]).cumcount().to_numpy().reshape(-1, 2).min(axis=1)
    games = ledger[(played >= 5) & (ledger["season"] >= first_season)]
    errors = games["pred_margin"] - games["home_score"] + games["away_score"]
    return len(games), np.sqrt((errors**2).mean()), (errors / games["margin_sigma"]).std()


def rps(ledger: pd.DataFrame, first_season: int) -> float:
    games = ledger[ledger["season"] >= first_season]
    margin = games["home_score"] - games["away_score"]
    return float(((games["p_home"] - (margin > 0)) ** 2 + (games["p_away"] - (margin < 0)) ** 2).mean() / 2)


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def bench_kalman(matches: pd.DataFrame) -> None:
    result, seconds = timed(lambda: quiet_replay(matches, "kalman"))
    tracemalloc.start()
    quiet_replay(matches, "kalman")
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    games, rmse, sd_z = margin_scores(result.ledger, first_season=2021)
    print(f"Kalman, {len(matches):,} games: {seconds:.1f} s, {peak:.0f} MiB allocated")
    print(f"  {games:,} scored: RMSE {rmse:.3f}, sd(z) {sd_z:.3f}")


def rps_by_model(matches: pd.DataFrame, first_season: int) -> str:
    ledger = quiet_replay(matches, *MODELS).ledger
    return ", ".join(f"{model} {rps(rows, first_season):.4f}" for model, rows in ledger.groupby("model"))


def bench_dixon_coles(matches: pd.DataFrame) -> None:
    _, seconds = timed(lambda: quiet_replay(matches, "dixon-coles"))
    print(f"Dixon-Coles, {len(matches):,} matches: {seconds:.2f} s")
    print(f"  RPS {rps_by_model(matches, matches['season'].min() + 1)}")
    try:
        from penaltyblog.models import DixonColesGoalModel, dixon_coles_weights
    except ImportError:
        print("  penaltyblog is not installed, so there is no comparison")
        return

    def refit_each_day() -> None:
        for day in matches.loc[matches["season"] > matches["season"].min(), "kickoff"].unique():
            past = matches[matches["kickoff"] < day]
            goals = [np.array(past[side], dtype=int) for side in ("home_score", "away_score")]
            teams = [np.array(past[side], dtype=str) for side in ("home", "away")]
            DixonColesGoalModel(*goals, *teams, np.array(dixon_coles_weights(past["kickoff"]))).fit()

    _, peer = timed(refit_each_day)
    print(f"  penaltyblog, refitted each match day after the first season: {peer:.2f} s")
    print(f"  {peer / seconds:.0f} times as fast")


def bench_world_cup(matches: pd.DataFrame, bracket: Path) -> None:
    tournament, reading = timed(lambda: Tournament.read(bracket, matches, SPELLINGS))
    schedule = tournament.add_pairings(schedule_of(matches, np.zeros(len(matches))))
    forecasts, fitting = timed(lambda: run_models(schedule, ["dixon-coles"], lambda _: None)["dixon-coles"])
    pairings = {field: values[len(matches) :] for field, values in forecasts.items()}
    chances, simulating = timed(lambda: tournament.simulate(pairings))
    print(f"World Cup 2026, {chances['runs']:,} runs: {reading + simulating:.2f} s")
    print(f"  after a Dixon-Coles replay of {len(matches):,} matches: {fitting:.1f} s")


def simulated_internationals() -> pd.DataFrame:
    teams = read_bracket(WORLD_CUP, {}).teams
    league = simulated_league("football", teams=len(teams), seasons=10)
    return league.assign(**{side: league[side].cat.rename_categories(teams) for side in ("home", "away")})


def run(data: Path | None) -> None:
    if data is None:
        print("The games are simulated.")
        bench_kalman(simulated_league("basketball", teams=364, seasons=12, rounds=30, days_a_round=4))
        bench_dixon_coles(simulated_league("football"))
        bench_world_cup(simulated_internationals(), WORLD_CUP)
    else:
        bench_kalman(college_basketball(data))
        bench_dixon_coles(premier_league(data))
        matches = internationals(data, since="1872", as_of="2026-06-11")
        bench_world_cup(matches, data / "internationals" / "worldcup-2026.json")
        every_match = internationals(data, since="1872", as_of="2100")
        print(f"Internationals from 2010: RPS {rps_by_model(every_match, 2010)}")


if __name__ == "__main__":
    run(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
