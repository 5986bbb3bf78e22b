"""Breakdowns, teams and the search for weak spots. All games are simulated."""

import numpy as np
import pandas as pd
import pytest
from pages import page_text
from scipy import stats

from site_builder import api
from site_builder.report import assemble
from site_builder.report.blocks import findings, teams, weak_spots

LUCK, NOISE = 11.0, 2.0


def season(rng, games=2400, clubs=144):
    """Twelve conferences. The model and the market each see half of what can be known, so both are honest."""
    home = rng.integers(clubs, size=games)
    known, (ours, theirs) = rng.normal(3, 7, games), rng.normal(0, NOISE, (2, games))
    margin = known + ours + theirs + rng.normal(0, LUCK, games)
    return pd.DataFrame(
        {
            "match_id": np.arange(games),
            "kickoff": np.datetime64("2025-11-01") + np.arange(games) * 150 // games,
        }
        | {"home": [f"T{at}" for at in home], "conference": [f"C{at % 12}" for at in home]}
        | {"away": [f"T{at}" for at in (home + rng.integers(1, clubs, games)) % clubs]}
        | {"season": 2026, "neutral": rng.random(games) < 0.1, "actual_margin": margin}
        | {"pred_margin": known + ours, "margin_sigma": np.hypot(LUCK, NOISE), "spread_line": -known - theirs}
    )


def as_chances(games):
    market = stats.norm.cdf(-games["spread_line"] / games["margin_sigma"])
    return games.assign(
        p_home=stats.norm.cdf(games["pred_margin"] / games["margin_sigma"]),
        outcome=np.where(games["actual_margin"] > 0, "home", "away"),
        home_price=1 / market,
        away_price=1 / (1 - market),
    ).drop(columns=["pred_margin", "margin_sigma", "actual_margin", "spread_line"])


def planted(games, points=4):
    return games.assign(pred_margin=games["pred_margin"] + points * (games["conference"] == "C7"))


def report_of(ledger):
    return api.report(ledger, project="no-project", group_by=["conference"])


def spots_in(ledgers, monkeypatch):
    """Each ledger stands as a competition of its own. `ledgers` gives each with its season's number."""
    monkeypatch.setattr(assemble, "BLOCKS", (weak_spots, teams, findings))
    monkeypatch.setattr(assemble, "_log_accounts", lambda *_: None)
    monkeypatch.setattr(assemble.scoreboard, "rows", lambda _: [])
    whole = pd.concat(games.assign(competition=f"{number} {len(games)}") for number, games in ledgers)
    found = report_of(whole)["findings"].query("topic == 'weak_spot'")
    return found.assign(season=found["competition"].str.split().str[0])


@pytest.mark.parametrize("kind", [lambda games: games, as_chances], ids=["margins", "probabilities"])
def test_an_honest_model_watched_all_season_rarely_has_a_weak_spot(kind, monkeypatch):
    rng = np.random.default_rng(15)
    seasons = (kind(season(rng, 1230, 30)) for _ in range(60))
    looks = ((at, games[:end]) for at, games in enumerate(seasons) for end in (250, 500, 850, 1230))
    spots = spots_in(looks, monkeypatch)
    assert spots.query("evidence == 'clear'")["season"].nunique() <= 0.05 * 60
    assert spots["competition"].nunique() <= 0.12 * 240


def test_a_bias_planted_in_one_conference_is_the_worst_spot(monkeypatch):
    rng = np.random.default_rng(16)
    worst = spots_in(((at, planted(season(rng))) for at in range(40)), monkeypatch).drop_duplicates("season")
    assert len(worst.query("by == 'conference' and subject == 'C7' and verdict == 'overrates_home'")) >= 34


def test_a_fault_in_every_game_is_no_weak_spot(monkeypatch):
    rng = np.random.default_rng(17)
    seasons = (season(rng).eval("pred_margin = pred_margin + 4") for _ in range(20))
    assert spots_in(enumerate(seasons), monkeypatch).query("evidence == 'clear'").empty


def test_harder_games_are_no_weak_spot(monkeypatch):
    rng = np.random.default_rng(18)
    seasons = [season(rng) for _ in range(20)]
    for games in seasons:
        games["actual_margin"] += rng.normal(0, 15, len(games)) * (games["conference"] == "C7")
    assert spots_in(enumerate(seasons), monkeypatch).query("evidence == 'clear'").empty


def test_the_overview_names_the_weak_spot(project):
    ledger = project.write("l.csv", planted(season(np.random.default_rng(19), 5400)))
    project.ok("build", ledger, "--group-by", "conference")
    for page in ("index", "weak-spots"):
        assert "The model overrates the home side in games whose conference is C7." in page_text(
            f"site/{page}.html"
        )


def test_breakdowns_match_pandas():
    games = planted(season(np.random.default_rng(20)))
    games.loc[::3, "spread_line"] = np.nan
    report = report_of(games)
    games = games.eval("error = pred_margin - actual_margin").eval("theirs = -spread_line - actual_margin")
    groupings = {
        "conference": games["conference"],
        "month": games["kickoff"].dt.month_name(),
        "venue": games["neutral"].map({True: "neutral ground", False: "home ground"}),
    }
    for by, labels in groupings.items():
        found = report["breakdowns"].groupby("by").get_group(by).set_index("group")
        assert set(found.index) == set(labels)
        for label, group in games.groupby(labels):
            row, priced = found.loc[label], group.dropna(subset="theirs")
            low, high = stats.ttest_1samp(group["error"], 0).confidence_interval()
            ours, theirs = (priced[name].pow(2).mean() ** 0.5 for name in ("error", "theirs"))
            won = stats.norm.cdf(
                np.sign(group["actual_margin"]) * group["pred_margin"] / group["margin_sigma"]
            )
            assert row[
                ["n", "bias", "bias_low", "bias_high", "rmse", "log_loss", "market_gap"]
            ].tolist() == pytest.approx(
                [
                    len(group),
                    group["error"].mean(),
                    low,
                    high,
                    group["error"].pow(2).mean() ** 0.5,
                    -np.log(won).mean(),
                    ours - theirs,
                ]
            )
    chance = stats.norm.cdf(games["pred_margin"] / games["margin_sigma"])
    sizes = np.histogram(chance, [0, 0.2, 0.4, 0.6, 0.8, 1])[0][::-1].tolist()
    assert report["breakdowns"].query("by == 'favourite'")["n"].tolist() == sizes
    assert report.summarise("favourite")["n"].tolist() == sizes


def test_teams_are_seen_from_their_own_side():
    games = season(np.random.default_rng(21), 1230, 30)
    games["pred_margin"] += 9 * ((games["home"] == "T3").astype(int) - (games["away"] == "T3"))
    report, error = report_of(games), games["pred_margin"] - games["actual_margin"]
    sides = pd.concat(
        pd.DataFrame({"team": games[side], "error": sign * error, "won": sign * games["actual_margin"] > 0})
        for side, sign in (("home", 1), ("away", -1))
    ).groupby("team")
    found = report["teams"].set_index("team").sort_index()
    assert found["bias"].tolist() == pytest.approx(sides["error"].mean().tolist())
    assert (found["n"].tolist(), found["won"].tolist()) == (
        sides.size().tolist(),
        sides["won"].sum().tolist(),
    )
    worst = report["findings"].query("topic == 'weak_spot'").iloc[0]
    assert worst[["by", "subject", "verdict", "evidence"]].tolist() == ["team", "T3", "overrated", "clear"]


@pytest.mark.parametrize("is_market", [False, True])
def test_no_group_gives_away_one_games_line(is_market):
    games = season(np.random.default_rng(22), 300, 10).assign(neutral=lambda games: games.index == 7)
    games.loc[7, "home"] = "Visitors"
    report = report_of(games.drop(columns=["pred_margin", "margin_sigma"]) if is_market else games)
    venues = report["breakdowns"].query("by == 'venue'")
    assert venues["n"].tolist() == [299, 1]
    assert venues[["bias", "rmse"] if is_market else ["market_gap"]].isna().all(axis=1).tolist() == [
        False,
        True,
    ]
    assert report["teams"]["bias"].isna().sum() == is_market


@pytest.mark.parametrize("is_market", [False, True])
def test_no_running_figure_steps_by_one_games_line(is_market):
    games = season(np.random.default_rng(23), 40, 10)
    report = report_of(games.drop(columns=["pred_margin", "margin_sigma"]) if is_market else games)
    assert report["running_lead"]["n"].tolist() == [30, 35, 40]
    over_time = report["score_over_time"]
    assert (len(over_time), over_time["score"].count()) == ((8, 0) if is_market else (40, 40))


def test_a_stray_game_in_a_group_of_its_own_hides_no_other_group():
    games = planted(season(np.random.default_rng(24)), 8)
    games.loc[games.index[games["conference"] == "C0"][0], "conference"] = "C12"
    groups = report_of(games)["breakdowns"].query("by == 'conference'").set_index("group")
    assert groups.index[groups["market_gap"].isna()].tolist() == ["C12"]


def test_a_group_with_chances_but_no_margins_is_tested_on_its_chances():
    games = season(np.random.default_rng(25))
    games = games.assign(p_home=as_chances(planted(games, 8))["p_home"])
    games.loc[games["conference"] == "C7", ["pred_margin", "margin_sigma"]] = np.nan
    own = games.query("conference == 'C7'")
    report = report_of(games)
    spot = report["findings"].query("topic == 'weak_spot'").iloc[0]
    assert (spot["subject"], spot["metric"], spot["evidence"]) == ("C7", "chance_bias", "clear")
    assert spot["estimate"] == pytest.approx((own["p_home"] - (own["actual_margin"] > 0)).mean())
    assert report["breakdowns"].dropna(subset="drawn")["group"].tolist() == ["C7"]


def test_a_row_of_one_game_does_not_give_away_a_withheld_line():
    games = season(np.random.default_rng(26), 300, 10).drop(columns=["pred_margin", "margin_sigma"])
    played = np.where(games.index == 299, 30, 6)
    rows = report_of(games.assign(home_games_played=played, away_games_played=played))["cumulative"]
    assert rows["rmse"].notna().tolist() == (rows["n"] == 300).tolist() and 1 in rows["n"].tolist()
