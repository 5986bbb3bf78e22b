"""Seasons and games played, where a ledger does not state them."""

import pandas as pd
import pytest
from reading import left_out

DERIVED = ["season", "home_games_played", "away_games_played"]


def weekly(*spells):
    """Each spell is a first day, a last day and the lowest-numbered of eight teams."""
    rows = [
        (day, f"T{lowest + game}", f"T{lowest + 4 + (game + week) % 4}", 0.6, "home")
        for first, last, lowest in spells
        for week, day in enumerate(pd.date_range(first, last, freq="7D"))
        for game in range(4)
    ]
    return pd.DataFrame(rows, columns=["date", "home", "away", "p_home", "outcome"])


RUSSIA = [
    spell
    for n, year in enumerate(range(2020, 2023))
    for spell in ((f"{year}-07-20", f"{year}-12-05", n), (f"{year + 1}-03-05", f"{year + 1}-05-25", n))
]


@pytest.mark.parametrize(
    ("spells", "starts"),
    [
        (RUSSIA, "2020-07-20, 2021-07-20, 2022-07-20"),
        ([("2021-10-20", "2022-04-10", 0), ("2022-10-18", "2023-04-09", 0)], "2021-10-20, 2022-10-18"),
        ([("2022-08-05", "2022-11-12", 0), ("2022-12-26", "2023-05-28", 0)], "2022-08-05"),
    ],
    ids=["long winter break", "same teams", "mid-season pause"],
)
def test_season_turns_at_the_right_break(project, spells, starts):
    assert f"starting {starts}\n" in project.ok("report", project.write("l.csv", weekly(*spells))).err


def test_season_starts_overrides(project):
    project.write("site.yaml", "season_starts: 01-01\n")
    assert project.tables(project.write("l.csv", weekly(*RUSSIA)))["summary"][0]["seasons"] == 4


def test_derived_games_played_match_the_simulations_own(project, league):
    regular = league[league["stage"] == "regular"]
    stated = project.tables(project.write("a.csv", regular))
    assert (
        project.tables(project.write("b.csv", regular.drop(columns=DERIVED)))["buckets"] == stated["buckets"]
    )


def test_games_played_restart_in_each_competition_and_count_a_match_once(project):
    games = weekly(("2024-01-01", "2024-01-15", 0))
    ledger = pd.concat(games.assign(competition=cup, model=model) for cup in "xy" for model in "ab")
    buckets = project.tables(project.write("l.csv", ledger), "--min-games", 2)["cumulative"]
    assert [row["n"] for row in buckets] == [4] * 4


def test_floor_is_five_games_unless_most_fall_short(project):
    assert left_out(project.tables(project.write("l.csv", weekly(("2024-01-01", "2024-03-04", 0))))) == {
        "below_floor": 20
    }
    assert left_out(project.tables(project.write("l.csv", weekly(("2024-01-01", "2024-02-26", 0))))) == {}
