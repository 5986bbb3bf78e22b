"""Figures by any grouping, against pandas."""

import numpy as np
import pandas as pd
import pytest

from site_builder import api

pytestmark = pytest.mark.usefixtures("project")


@pytest.fixture
def games(league):
    error = league["pred_margin"] - league["home_score"] + league["away_score"]
    return league.assign(error=error, region=league["home"].str.split().str[0])


@pytest.mark.parametrize("by", ["season", "month", "region", "games_played"])
def test_each_group_has_the_figures_of_its_games(games, by):
    found = api.report(games.drop(columns="error"), group_by="region", timezone="Asia/Tokyo").summarise(by)
    labels = {
        "season": games["season"].astype("str"),
        "month": games["kickoff"].dt.tz_convert("Asia/Tokyo").dt.month_name(),
        "region": games["region"],
        "games_played": games["home_games_played"],
    }
    errors, found = games["error"].groupby(labels[by]), found.set_index(by)
    assert found["n"].to_dict() == errors.size().to_dict()
    assert found["bias"].to_dict() == pytest.approx(errors.mean().to_dict())
    assert found["rmse"].to_dict() == pytest.approx(
        errors.apply(lambda error: np.sqrt((error**2).mean())).to_dict()
    )
    assert ((found["rmse_low"] < found["rmse"]) & (found["rmse"] < found["rmse_high"])).all()


def test_a_teams_bias_is_from_its_own_side(games, league):
    sides = pd.concat([games["error"].set_axis(games["home"]), -games["error"].set_axis(games["away"])])
    found = api.report(league).summarise("team").set_index("team")
    assert found["bias"].to_dict() == pytest.approx(sides.groupby(level=0).mean().to_dict())


def test_an_unknown_grouping_names_the_nearest(league):
    with pytest.raises(api.InputError, match='Did you mean "month"'):
        api.report(league).summarise("months")


def test_an_empty_table_has_its_columns(league):
    table = api.report(league)["versus_market"]
    assert table.empty and {"model", "market", "difference_low", "verdict"} <= set(table)


def test_a_score_of_two_games_has_no_interval_below_zero(league):
    pairs = api.report(league[:40].assign(pair=league.index[:40] // 2), project="no-project", group_by="pair")
    lows = pairs.summarise("pair").filter(like="_low").min()
    assert lows[["rmse_low", "sd_z_low", "log_loss_low"]].tolist() == [0, 0, 0] and lows["bias_low"] < 0
