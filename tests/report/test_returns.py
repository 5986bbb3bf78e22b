"""Returns and goal questions, against pandas. All games but those of `real_data` are simulated."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pages import page_text
from scipy import optimize, stats

from site_builder import api

SIDES = ["home", "draw", "away"]


def report_of(ledger, odds=None):
    return api.report(ledger, odds=odds, project="no-project")


def fair(prices):
    """De-vigged by the power method, a row at a time."""

    def row(implied):
        return implied ** optimize.brentq(lambda power: (implied**power).sum() - 1, 0.2, 5, xtol=1e-14)

    return np.array([row(implied) for implied in 1 / np.asarray(prices)])


def check_returns(found, chances, market, prices, won):
    edges = np.asarray(chances) - market
    side = np.arange(len(edges)), edges.argmax(axis=1)
    bets = pd.DataFrame({"edge": edges[side], "profit": np.asarray(won)[side] * np.asarray(prices)[side] - 1})
    assert found["min_edge"].tolist() == [0, 0.02, 0.05, 0.1]
    for row in found.to_dict("records"):
        profit = bets.loc[bets["edge"] > row["min_edge"], "profit"]
        drawdown = (profit.cumsum().cummax().clip(lower=0) - profit.cumsum()).max()
        assert (row["n"], row["profit"], row["yield"]) == pytest.approx(
            (len(profit), profit.sum(), profit.mean())
        )
        assert row["drawdown"] in (pytest.approx(drawdown), round(drawdown))


def check_question(row, chance, happened, market):
    def losses(p):
        return ((p - happened) ** 2).mean(), -np.log(np.where(happened, p, 1 - p)).mean()

    found = row[["n", "brier", "log_loss", "market_brier", "market_log_loss"]].tolist()
    assert found == pytest.approx([len(chance), *losses(chance), *losses(market)])


def football(rng, n=900, market_noise=0.0, model_noise=0.25):
    """A ledger, and each market's prices at one book."""
    rates = np.exp(rng.normal([[0.35], [0.1]], 0.35, (2, n)))

    def chances(noise):
        home, away = rates * np.exp(rng.normal(0, noise, rates.shape))
        draw, lost, over = (
            stats.skellam.pmf(0, home, away),
            stats.skellam.cdf(-1, home, away),
            stats.poisson.sf(2, home + away),
        )
        both = np.expm1(-home) * np.expm1(-away)
        return {
            "moneyline": np.c_[1 - draw - lost, draw, lost],
            "total": np.c_[over, 1 - over],
            "btts": np.c_[both, 1 - both],
        }

    ours, goals = chances(model_noise), rng.poisson(rates)
    ledger = pd.DataFrame(
        {"match_id": np.arange(n), "kickoff": np.datetime64("2020-01-01") + np.arange(n)}
        | {f"p_{side}": ours["moneyline"][:, at] for at, side in enumerate(SIDES)}
        | {"p_over_2.5": ours["total"][:, 0], "p_btts": ours["btts"][:, 0]}
        | {"home_score": goals[0], "away_score": goals[1]}
    )
    return ledger, {
        market: np.round(theirs**-0.95, 2).clip(1.01) for market, theirs in chances(market_noise).items()
    }


def quotes_of(ledger, prices, book="a"):
    sides = {"moneyline": SIDES, "total": ["over", "under"], "btts": ["yes", "no"]}
    return pd.concat(
        ledger[["match_id"]].assign(
            book=book,
            market=market,
            side=side,
            price=prices[market][:, at],
            line=2.5 if market == "total" else np.nan,
        )
        for market in prices
        for at, side in enumerate(sides[market])
    )


def winners(games):
    return np.eye(3)[1 - np.sign(games["home_score"] - games["away_score"]).astype(int)]


def test_returns_and_questions_match_pandas():
    rng = np.random.default_rng(1)
    ledger, prices = football(rng)
    books = [
        {name: 1 + (at - 1) * rng.uniform(0.95, 1.02, at.shape) for name, at in prices.items()}
        for _ in range(3)
    ]
    report = report_of(
        ledger, pd.concat(quotes_of(ledger, book, f"book {at}") for at, book in enumerate(books))
    )

    def median(market):
        chances = np.median([fair(book[market]) for book in books], axis=0)
        return chances / chances.sum(axis=1, keepdims=True), np.median(
            [book[market] for book in books], axis=0
        )

    returns, scores = report["returns"], report["question_scores"].set_index("question")
    check_returns(
        returns.query("market == 'moneyline'"),
        ledger[["p_home", "p_draw", "p_away"]],
        *median("moneyline"),
        winners(ledger),
    )
    goals = ledger[["home_score", "away_score"]]
    for name, market, happened in (
        ("over_2.5", "total", goals.sum(axis=1) > 2),
        ("btts", "btts", goals.min(axis=1) > 0),
    ):
        chance, (theirs, price) = ledger[f"p_{name}"], median(market)
        check_question(scores.loc[name], chance, happened, theirs[:, 0])
        check_returns(
            returns.query("market == @name"),
            np.c_[chance, 1 - chance],
            theirs,
            price,
            np.c_[happened, ~happened],
        )
    assert report["question_reliability"].groupby("question")["n"].sum().tolist() == [900, 900]


def test_spreads_push_and_split_and_are_not_bet_without_a_price():
    # The home side is always backed, and wins by 1. At 1.9: a win, half a win, a push, half a loss, a loss.
    lines = np.tile([-0.5, -0.75, -1, -1.25, -1.5, -1.5], 4)
    ledger = pd.DataFrame(
        {"match_id": range(24), "pred_margin": 4.0, "margin_sigma": 2.0, "actual_margin": 1}
    )
    odds = pd.concat(
        ledger[["match_id"]].assign(
            market="spread", side=side, line=sign * lines, price=np.tile([1.9] * 5 + [np.nan], 4)
        )
        for side, sign in (("home", 1), ("away", -1))
    )
    report = report_of(ledger, odds)
    assert report["returns"].loc[0, ["n", "profit"]].tolist() == pytest.approx(
        [20, 4 * (0.9 + 0.45 + 0 - 0.5 - 1)]
    )
    assert report["unstaked"][["market", "reason", "n"]].to_numpy().tolist() == [["spread", "no_price", 4]]


def seasons(seed, count, **noise):
    rng, ledgers, odds = np.random.default_rng(seed), [], []
    for number in range(count):
        ledger, prices = football(rng, **noise)
        ledger = ledger.drop(columns=["p_over_2.5", "p_btts"]).eval(f"match_id = match_id + {number * 10**4}")
        ledgers.append(ledger.assign(competition=str(number)))
        odds.append(quotes_of(ledger, {"moneyline": prices["moneyline"]}))
    return report_of(pd.concat(ledgers), pd.concat(odds))


def test_only_a_profit_beyond_luck_is_a_finding():
    report = seasons(2, 40, n=400, model_noise=0.5)
    found, tested = (
        report["findings"].query("topic == 'returns'"),
        report["returns"].query("min_edge == 0.05"),
    )
    assert set(found["competition"]) == set(tested.query("profit > 0")["competition"])
    assert not found["is_flaw"].any() and (found["evidence"] != "none").sum() <= 3
    assert "clear" not in set(found["evidence"])
    sharp = seasons(3, 5, market_noise=0.4, model_noise=0)["findings"].query("topic == 'returns'")
    assert sharp[["verdict", "evidence"]].to_numpy().tolist() == [["profit", "clear"]] * 5


def test_no_two_profits_differ_by_one_winning_bet():
    rng = np.random.default_rng(4)
    for n in (3, 8, 15, 60, 200):
        ledger, prices = football(rng, n)
        # Each price has digits of its own, so no sum of others can be taken for it.
        prices = prices["moneyline"] + rng.uniform(0, 0.01, (n, 3))
        report = report_of(ledger, quotes_of(ledger, {"moneyline": prices}))
        shown = [0, *report["returns"]["profit"].dropna(), *report["running_profit"]["profit"]]
        gaps = np.array(
            [*(a - b for a, b in combinations(shown, 2)), *report["returns"]["drawdown"].dropna()]
        )
        assert not np.isclose(
            np.append(gaps, -gaps)[:, None] % 1, prices.ravel() % 1, rtol=0, atol=1e-10
        ).any()


def test_the_preregistered_edge_gives_the_verdict(project):
    ledger, prices = football(np.random.default_rng(5), 300)
    project.write("preregistration.yaml", "champion: model\nmin_edge: 0.03\n")
    odds = quotes_of(ledger, {"moneyline": prices["moneyline"]}).assign(phase="open")
    files = project.write("l.csv", ledger), "--odds", project.write("o.csv", odds)
    assert [row["min_edge"] for row in project.tables(*files)["returns"] if row["verdict"]] == [0.03]
    project.ok("build", *files)
    text = page_text("site/ledger.html")
    assert "over 3 percentage points above the market's" in text and "a pre-closing one in all" in text


@pytest.mark.parametrize("subject", ["btts", "total"])
def test_a_ledger_of_only_questions_or_totals_builds(project, subject):
    ledger, prices = football(np.random.default_rng(6), model_noise=0)
    column = (
        {"p_btts": ledger["p_btts"]}
        if subject == "btts"
        else {"pred_total": 4.5 * ledger["p_over_2.5"] + 0.4}
    )
    files = (
        project.write("l.csv", ledger[["match_id", "kickoff", "home_score", "away_score"]].assign(**column)),
        *("--odds", project.write("o.csv", quotes_of(ledger, prices))),
    )
    project.ok("build", *files)
    (skill,) = (row for row in project.tables(*files)["findings"] if row["topic"] == "skill")
    assert (skill["subject"], skill["verdict"]) == (subject, "better")


def test_real_returns_and_question_scores(project, real_data):
    """A baseline's forecasts of a Premier League season, at Pinnacle's close."""
    path = real_data / "football-data/E0-2425.csv"
    project.ok("replay", path, "--model", "poisson", "--out", "l.csv")
    prices, totals = ["PSCH", "PSCD", "PSCA"], ["PC>2.5", "PC<2.5"]
    odds = pd.read_csv(path)[["Div", "Date", "Time", "HomeTeam", "AwayTeam", *prices, *totals]]
    report = api.report("l.csv", odds=project.write("o.csv", odds))
    games = pd.read_csv("l.csv").merge(odds, left_on=["home", "away"], right_on=["HomeTeam", "AwayTeam"])
    chances = games[["p_home", "p_draw", "p_away"]]
    check_returns(
        report["returns"].query("market == 'moneyline'"),
        chances.div(chances.sum(axis=1), axis=0),
        *(fair(games[prices]), games[prices], winners(games)),
    )
    is_over, priced = games["home_score"] + games["away_score"] > 2, games[totals].notna().all(axis=1)
    row = report["question_scores"].set_index("question").loc["over_2.5"]
    assert row["brier"] == pytest.approx(((games["p_over_2.5"] - is_over) ** 2).mean())
    theirs = fair(games.loc[priced, totals])[:, 0]
    assert row["market_log_loss"] == pytest.approx(
        -np.log(np.where(is_over[priced], theirs, 1 - theirs)).mean()
    )
