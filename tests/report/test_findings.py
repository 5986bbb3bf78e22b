"""Findings, looked at as often as a site is rebuilt. All games are simulated."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from site_builder import api
from site_builder.report import assemble
from site_builder.stats.sequential import boundary

TEAMS, ROUNDS, GAMES, LOOKS = 30, 82, 1230, 20
LUCK, NOISE = 12.0, 2.0


def season(rng, sigma=1.0, bias=0.0, total_bias=0.0):
    """The model and the market each see half of what can be known, so both are honest and equally good."""
    home, away = rng.permuted(np.tile(np.arange(TEAMS), (ROUNDS, 1)), axis=1).reshape(-1, 2).T
    played = np.arange(GAMES) // (TEAMS // 2)
    known = {"margin": rng.normal(2.5, 6, GAMES), "total": rng.normal(220, 8, GAMES)}
    ours, theirs = ({name: rng.normal(0, NOISE, GAMES) for name in known} for _ in range(2))
    margin, total = (known[name] + ours[name] + theirs[name] + rng.normal(0, LUCK, GAMES) for name in known)
    honest = np.hypot(LUCK, NOISE)
    chance = stats.norm.cdf((known["margin"] + theirs["margin"]) / honest)
    return pd.DataFrame(
        {"match_id": np.arange(GAMES), "kickoff": np.datetime64("2025-10-20") + 2 * played}
        | {"home": home, "away": away, "home_games_played": played, "away_games_played": played}
        | {"season": 2026, "home_score": (total + margin) / 2, "away_score": (total - margin) / 2}
        | {"pred_margin": known["margin"] + ours["margin"] + bias, "margin_sigma": honest * sigma}
        | {"pred_total": known["total"] + ours["total"] + total_bias}
        | {"spread_line": -known["margin"] - theirs["margin"], "total_line": known["total"] + theirs["total"]}
        | {"home_price": 1 / chance, "away_price": 1 / (1 - chance)}
    )


def findings_of(ledger, **settings):
    return api.report(ledger, project="no-project", **settings)["findings"]


@cache
def looked_at(seasons, looks, **flaw):
    """The findings at each look at each season, which stands in the ledger as a competition of its own."""
    rng = np.random.default_rng(14)
    ledger = pd.concat(
        games[: GAMES * look // looks].assign(competition=f"{number} {look}")
        for number, games in enumerate(season(rng, **flaw) for _ in range(seasons))
        for look in range(1, looks + 1)
    )
    with pytest.MonkeyPatch.context() as patch:
        # The other tables can be spared in two thousand reports.
        patch.setattr(
            "site_builder.diff.build_report",
            lambda snapshot, games, _: {"tables": assemble.headline_tables(snapshot, games)},
        )
        found = findings_of(ledger, cutoffs=[5])
    return found.assign(season=found["competition"].str.split().str[0])


def test_boundary_has_its_published_values():
    assert boundary(np.array([100, 1230])) == pytest.approx([3.66, 3.05], abs=0.005)


def test_an_honest_model_watched_all_season_is_rarely_accused():
    found = looked_at(100, LOOKS).query("topic not in ('skill', 'returns')")
    assert {"market", "bias", "total_bias", "sigma", "early_sigma", "confidence", "tails"} <= {
        *found["topic"]
    }
    clear = found.query("evidence == 'clear'")
    assert clear["season"].nunique() <= 15
    assert clear.query("topic == 'market'")["season"].nunique() <= 5
    # The usual 95% rule would have accused it in most seasons.
    assert found.query("evidence != 'none'")["season"].nunique() > 50


@pytest.mark.parametrize(
    ("flaw", "topic", "verdict"),
    [({"sigma": 0.9}, "sigma", "too_narrow"), ({"bias": 1.5}, "bias", "overrates_home")],
    ids=str,
)
def test_a_modest_flaw_is_clear_by_the_end_of_a_season(flaw, topic, verdict):
    found = looked_at(100, 1, **flaw).query("topic == @topic")
    assert ((found["evidence"] == "clear") & (found["verdict"] == verdict) & found["is_flaw"]).sum() >= 80


def test_estimate_and_interval_are_those_of_a_t_test():
    games = season(np.random.default_rng(1), bias=0.9)
    test = stats.ttest_1samp(games["pred_margin"] - games["home_score"] + games["away_score"], 0)
    bias = findings_of(games).query("topic == 'bias'").iloc[0]
    assert (bias["estimate_low"], bias["estimate_high"]) == pytest.approx(test.confidence_interval())
    assert bias["estimate"] / bias["standard_error"] == pytest.approx(test.statistic)


@pytest.mark.parametrize(
    ("errors", "evidence"), [(1.9, "none"), (2.1, "suggestive"), (3.0, "suggestive"), (3.1, "clear")]
)
def test_grades_of_evidence_change_at_the_two_bars(errors, evidence):
    games = season(np.random.default_rng(2))
    error = games["pred_margin"] - games["home_score"] + games["away_score"]
    games["pred_margin"] += errors * error.sem() - error.mean()
    assert findings_of(games).query("topic == 'bias'")["evidence"].item() == evidence


def test_no_finding_on_sigma_claims_what_its_calibration_row_does_not():
    """Each team's games have their own scale, which makes the interval from teams the wider."""
    rng, seasons = np.random.default_rng(3), []
    for number in range(12):
        games, scale = season(rng), rng.lognormal(-0.03, 0.15, TEAMS)
        sigma = games["margin_sigma"] * scale[games["home"]] * scale[games["away"]]
        seasons.append(games.assign(competition=f"c{number}", margin_sigma=sigma))
    report = api.report(pd.concat(seasons), project="no-project")
    both = report["findings"].query("topic == 'sigma'").merge(report["summary"], on="competition")
    unshown = both.query("sigma_status == 'not_measurably_off'")
    assert ((unshown["estimate"] - 1) / unshown["standard_error"] > 3.1).any()
    assert (unshown["evidence"] == "none").all()


def test_a_lean_in_tournament_totals_is_found_but_not_said_twice():
    games = season(np.random.default_rng(4)).assign(
        stage=lambda games: np.where(games.index > 1000, "playoffs", "")
    )
    only_there = games.assign(pred_total=games["pred_total"] + 4 * (games["stage"] == "playoffs"))
    everywhere = games.assign(pred_total=games["pred_total"] + 4)
    subjects = [
        findings_of(ledger)
        .query("topic == 'total_bias' and evidence == 'clear'")["subject"]
        .fillna("all")
        .tolist()
        for ledger in (only_there, everywhere)
    ]
    assert subjects == [["tournament"], ["all"]]


def test_running_lead_ends_at_the_finding_and_leaves_the_band_when_it_is_clear():
    games = season(np.random.default_rng(5), bias=4).drop(columns=["pred_total", "home_price", "away_price"])
    report = api.report(games, project="no-project")
    margin = games["home_score"] - games["away_score"]
    ours, theirs = (
        np.sqrt(((line - margin) ** 2).mean()) for line in (games["pred_margin"], -games["spread_line"])
    )
    last, market = report["running_lead"].iloc[-1], report["findings"].query("topic == 'market'").iloc[0]
    assert last["lead"] == pytest.approx(GAMES * (theirs - ours))
    assert last["luck"] == pytest.approx(GAMES * 3.05 * market["standard_error"], rel=0.002)
    assert market["evidence"] == "clear" and last["lead"] < -last["luck"]


def test_advice_needs_a_clear_flaw_and_a_gain_that_matters():
    """In 49,200 games a lean of half a point is clear, but taking it out gains under a tenth of a percent."""
    rng = np.random.default_rng(6)
    for bias, advised in ((0.5, False), (2, True)):
        games = pd.concat(
            season(rng, bias=bias).assign(season=year, kickoff=np.datetime64(f"{year}-01-01"))
            for year in range(1980, 2020)
        )
        report = api.report(games.assign(match_id=range(len(games))), project="no-project")
        assert report["findings"].query("topic == 'bias'")["evidence"].item() == "clear"
        assert ("recommended" in {*report["recalibration"]["verdict"]}) == advised
