"""Figures for public files, each computed separately with pandas and scipy."""

import pytest
from reading import only, quotes, versus


def check(row, **figures):
    """Each figure is text, and must hold to its last digit."""
    for name, figure in figures.items():
        assert f"{row[name]:.{len(figure.partition('.')[2])}f}" == figure, name


def test_college_basketball(project, real_data):
    tables = project.tables(real_data / "ncaa-men/ledger.csv", "--odds", real_data / "ncaa-men/odds.csv")
    check(
        tables["summary"][0],
        n_scored="26375",
        rmse="11.2664",
        bias="0.2173",
        sd_z="1.0017",
        mean_gate="16",
        sigma_gate="5",
    )
    floor = only(tables["cumulative"], cutoff=5)
    assert (floor["sd_z_low"], floor["sd_z_high"]) == pytest.approx((0.989, 1.013), abs=0.002)
    check(floor, width_ratio="1.33")
    check(only(tables["cumulative"], cutoff=18), n="12283", rmse="11.0896", bias="0.1500", sd_z="0.9995")
    check(
        tables["tails"][0],
        within_1="0.6904",
        within_2="0.9522",
        beyond_3="0.00466",
        excess_kurtosis="0.2416",
        ks_p="0.0000072",
    )
    pooled = only(tables["tournament"], season="pooled", market="spread")
    check(pooled, n="401", rmse="11.7907", pred_sigma="11.0816", actual_sd="14.2874", residual_sd="11.8036")
    check(only(tables["scores"], model="kalman"), n="32384", brier="0.18126", log_loss="0.53486")
    assert quotes(tables)["late"] == 363
    check(versus(tables, "spread"), n="10090", model_score="11.6165", market_score="11.2711")
    check(versus(tables, "total"), n="10097", model_score="16.8248", market_score="16.4334")


def test_world_cup(project, real_data):
    tables = project.tables(
        real_data / "world-cup-2026/ledger.csv", "--odds", real_data / "world-cup-2026/odds.csv"
    )
    check(only(tables["scores"], model="model"), n="69", log_loss="0.85156", rps="0.15168", brier="0.50885")
    check(only(tables["versus_market"], model="model"), market_score="0.84675")


def test_world_cup_as_its_author_keeps_it(project, real_data):
    tables = project.tables(
        real_data / "hobby/wc26-predictions.csv", "--results", real_data / "hobby/wc26-fixtures.csv"
    )
    check(only(tables["scores"], model="model"), n="69", log_loss="0.85156")


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("fivethirtyeight/nba_games.csv", {"n": "8886", "brier": "0.21465", "log_loss": "0.61909"}),
        ("fivethirtyeight/nfl_games.csv", {"n": "1889", "brier": "0.22011", "log_loss": "0.63197"}),
        ("fivethirtyeight/world_cup_matches_men.csv", {"n": "176", "log_loss": "0.89917", "rps": "0.20401"}),
        ("football-data/E0-1819.csv", {"n": "380", "log_loss": "0.88899", "rps": "0.18467"}),
    ],
)
def test_published_probabilities(project, real_data, name, figures):
    check(only(project.tables(real_data / name)["scores"]), **figures)


def test_club_soccer_against_pinnacle(project, real_data):
    odds = [
        word
        for season in (1617, 1718, 1819)
        for word in ("--odds", real_data / f"football-data/E0-{season}.csv")
    ]
    files = (real_data / "fivethirtyeight/spi_matches.csv", *odds)
    tables = project.tables(*files)
    assert (len(tables["summary"]), sum(row["n_rows"] for row in tables["summary"])) == (37, 23931)
    assert sum(row["n"] for row in tables["left_out"] if row["reason"] == "not_settled") == 1647
    check(versus(tables, "moneyline"), n="1140", model_score="0.91573", market_score="0.91180")


def test_nfl_closing_lines(project, real_data):
    tables = project.tables(real_data / "nflverse/games.csv", "--min-games", 0)
    check(only(tables["summary"], model="market"), n_scored="7184", rmse="13.2131")


def test_hobby_backtest(project, real_data):
    maps = ("pred_margin=pred_score_diff", "margin_sigma=pred_std", "actual_margin=score_diff")
    arguments = (real_data / "hobby/nba-backtest.csv", *(f"--map={pair}" for pair in maps))
    check(project.tables(*arguments)["summary"][0], n_scored="3199", rmse="13.7359", sd_z="2.0186")
    assert "48 rows repeat" in project.ok("report", *arguments).err


@pytest.mark.parametrize(
    "name", ["football-data/E0-9394.csv", "internationals/worldcup-2026.json", "ncaa-men/results.parquet"]
)
def test_bare_results(project, real_data, name):
    assert "holds no forecasts" in project.error("report", real_data / name)
