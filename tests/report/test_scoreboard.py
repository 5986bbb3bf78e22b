"""The scoreboard, against pandas. All games but Prediction Tracker's are simulated."""

import numpy as np
import pandas as pd
import pytest
from pages import page_text

from site_builder import api


def board_of(ledger, **settings):
    return api.report(ledger, project="no-project", **settings)["scoreboard"].set_index("entry")


def check(row, forecast, actual, line):
    known = forecast.notna() & actual.notna()
    forecast, actual, line = forecast[known], actual[known], line[known]
    covered = np.sign((forecast - line).round(9)) * np.sign(actual - line)
    gap = ((forecast - actual).abs() - (line - actual).abs()).mean()
    expected = {
        "n": known.sum(),
        "mae": (forecast - actual).abs().mean(),
        "winners_picked": (forecast * actual > 0).sum(),
        "n_picks": (forecast != 0).sum(),
        "ats_won": (covered > 0).sum(),
        "ats_lost": (covered < 0).sum(),
        "gap": gap,
    }
    assert row[list(expected)].to_dict() == pytest.approx(expected)
    return gap


@pytest.fixture
def versions():
    """v2 is nearer the truth than v1, but met games with far more luck in them."""
    rng, n = np.random.default_rng(3), 3000
    is_later, truth = np.arange(n) >= n / 2, rng.normal(3, 8, n)
    return pd.DataFrame(
        {"match_id": np.arange(n), "kickoff": np.datetime64("2025-01-01") + np.arange(n) // 10}
        | {"version": np.where(is_later, "v2", "v1"), "spread_line": -np.round(2 * truth) / 2}
        | {"pred_margin": np.round(truth + rng.normal(0, np.where(is_later, 2, 6)), 1)}
        | {"actual_margin": np.round(truth + rng.normal(0, np.where(is_later, 15, 9)))}
    )


@pytest.mark.parametrize("as_models", [True, False])
def test_a_better_version_that_met_harder_games_ranks_higher(versions, as_models):
    if as_models:
        board, name = board_of(versions.rename(columns={"version": "model"})), "{}"
    else:
        board, name = board_of(versions, group_by=["version"]), "model {}"
    v1, v2 = (board.loc[name.format(version)] for version in ("v1", "v2"))
    assert v2["mae"] > v1["mae"] and v2["rank"] < v1["rank"]
    assert (v2["ahead_of"], v2["evidence"]) == (name.format("v1"), "clear")
    for version, games in versions.groupby("version"):
        check(
            board.loc[name.format(version)],
            games["pred_margin"],
            games["actual_margin"],
            -games["spread_line"],
        )


def test_models_with_nothing_in_common_are_not_ranked(versions, project):
    ledger = versions.rename(columns={"version": "model"}).drop(columns="spread_line")
    assert board_of(ledger)["rank"].isna().all()
    project.ok("build", project.write("l.csv", ledger))
    page = page_text("site/models.html")
    assert "cannot be ranked fairly" in page and "Dixon" not in page and "Kalman" not in page


def test_a_baseline_stands_in_for_the_market(versions):
    ledger = versions.rename(columns={"version": "model"})
    baseline = ledger.assign(model="elo", pred_margin=-0.5 * ledger["spread_line"])
    board = board_of(pd.concat([ledger, baseline]).drop(columns="spread_line"))
    assert set(board["yardstick"]) == {"elo"} and board.loc["v2", "rank"] < board.loc["v1", "rank"]


def test_opening_odds_alone_are_not_called_closing(versions):
    odds = versions[["match_id"]].assign(
        market="spread", side="home", phase="open", line=versions["spread_line"]
    )
    assert set(board_of(versions.drop(columns="spread_line"), odds=odds).index) == {
        "model",
        "pre-closing line",
    }


def test_prediction_tracker(real_data):
    path = real_data / "prediction-tracker/ncaabb24.csv"
    board, games = board_of(path), pd.read_csv(path)
    # A few games are listed twice, and the later row counts.
    games = (
        games.dropna(subset="hscore")
        .query("hscore > 0")
        .drop_duplicates(["date", "home", "road", "hscore", "rscore"], keep="last")
    )
    actual, systems = games["hscore"] - games["rscore"], board.query("kind == 'model'")
    assert len(systems) == 15 and board["rank"].tolist() == list(range(1, 18))
    gaps = [
        check(row, games[f"line{name}"], actual, games["line"].fillna(games["lineopen"]))
        for name, row in systems.iterrows()
    ]
    assert gaps == sorted(gaps) and board.index[0] == "closing line"


def test_a_finished_tournament_has_no_favourite(project, league):
    chances = '{"runs": 100, "rounds": ["Final", "Winner"], "teams": {"Spain": [1, 1], "Italy": [1, 0]}}'
    project.ok("build", project.write("l.csv", league), "--tournament", project.write("t.json", chances))
    page = page_text("site/models.html")
    assert "Spain reached the last stage" in page and "favourite" not in page and "Monte Carlo" not in page


def test_a_win_in_overtime_counts_alike_for_every_entry(project):
    """Both favour the home side, which wins one game in regular time and one in overtime."""
    header = "match_id,p_home,p_draw,home_score,away_score,overtime,home_price,away_price"
    rows = [f"{at},.5,.2,{score},1.6,2.4" for at, score in enumerate(("3,1,no", "3,2,yes", "0,1,no"))]
    board = project.tables(project.write("l.csv", "\n".join([header, *rows])))["scoreboard"]
    assert [(row["winners_picked"], row["n_picks"]) for row in board] == [(1, 3), (1, 3)]
