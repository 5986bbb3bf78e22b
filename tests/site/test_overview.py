"""What a visitor reads: the answer, whose figures they are, and what is said of the odds."""

import json
import re
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from pages import page_text, parse, text_of

from examples.simulate import simulate_odds

NOW = "2026-06-10T12:00Z"


def report_of(project, folder="site"):
    return json.loads(project.read(f"{folder}/report.json"))


def test_the_example_answers_first_and_then_names_its_planted_flaws(example_site):
    paragraphs = list(parse(example_site / "index.html").iter("p"))
    answer, *findings = (
        text_of(one) for one in paragraphs if re.match("answer|finding", one.get("class", ""))
    )
    assert answer.startswith("Only in part")
    assert findings[0].startswith("The model is too sure of itself early in the season.")
    assert findings[1].startswith("The model overrates the home side.")


def test_dixon_coles_clearly_beats_the_base_rate_in_the_bundesliga(example_site):
    findings = pd.DataFrame(json.loads((example_site / "report.json").read_bytes())["tables"]["findings"])
    skill = findings.query(
        "competition == 'Deutsche Bundesliga' and model == 'dixon-coles' and topic == 'skill'"
    )
    assert skill[["verdict", "evidence"]].to_numpy().tolist() == [["better", "clear"]]


def test_the_users_current_model_leads_however_long_the_others_records(project, league):
    recent = league[league["season"] == 2026]
    models = [league.assign(model="elo"), league[:500].assign(model="v1"), recent[-100:].assign(model="v2")]
    report = json.loads(project.ok("report", project.write("l.csv", pd.concat(models))).out)
    assert report["primary"]["model"] == "v2"


def test_with_probabilities_alone_calibration_leads_with_its_chart_and_the_terminal_asks_for_more(
    project, league
):
    told = project.ok(
        "build", project.write("l.csv", league.drop(columns=["pred_margin", "margin_sigma"]))
    ).err
    page = parse("site/calibration.html")
    assert page.find(".//main/h2").get("id") == "reliability" and page.find(".//figure") is not None
    assert "pred_margin" in told and "--odds" in told
    assert "calibration.html#sigma" not in project.read("site/glossary.html")


def test_no_page_speaks_of_a_home_side_where_there_is_none(project, league):
    project.ok(
        "build", project.write("l.csv", league.assign(neutral=True, pred_margin=league["pred_margin"] + 4))
    )
    assert "overrates the first-named side" in page_text("site/index.html")
    for name in ("index", "calibration", "ledger", "methods"):
        assert not re.search(r"(?i)\b(home|away) (side|win)", page_text(f"site/{name}.html")), name


def test_an_evening_game_is_shown_on_its_own_day(project):
    project.write("l.csv", "kickoff,home,away,p_home,outcome\n2026-01-10 20:00,Ayr,Bath,.9,away\n")
    project.ok("build", "l.csv", "--timezone", "America/New_York")
    assert "10 Jan 2026, 20:00 EST" in page_text("site/ledger.html")
    assert "Bath won" in page_text("site/ledger.html")


def test_the_command_on_methods_gives_the_same_figures(project, league):
    project.write("site.yaml", "cutoffs: [20, 25]\ntournament_stages: [regular]\nseason_starts: 01-01\n")
    project.ok("build", project.write("l.csv", league.drop(columns="season")), "--min-games", "18")
    published = report_of(project)["tables"]
    command = shlex.split(parse("site/methods.html").find(".//pre/code").text)
    shutil.copy("site/data/ledger.csv", "ledger.csv")
    project.write("site.yaml", "")
    project.ok(*command[1:], "--out", "again")
    assert published["summary"][0]["min_games"] == 18
    assert report_of(project, "again")["tables"] == published


@pytest.mark.parametrize("asked", [False, True])
def test_the_markets_past_lines_are_published_only_when_asked_for(project, league, asked):
    games = league[["kickoff", "home", "away", "home_score", "away_score"]].assign(spread_line=-123.25)
    games.loc[len(games) - 1, ["kickoff", "home_score", "away_score", "spread_line"]] = (
        pd.Timestamp("2026-04-01T12:00Z"),
        *(np.nan, np.nan, -7.5),
    )
    project.write(
        "site.yaml",
        f"publish_lines: {asked}\nspread_sign: favourite_negative\nmap: {{spread_line: spread_line}}",
    )
    project.ok("build", project.write("l.csv", games))
    lines = pd.read_csv("site/data/ledger.csv")["pred_margin"].dropna().tolist()
    assert lines == [123.25] * (659 * asked) + [7.5]
    files = [
        path for path in (project.folder / "site").rglob("*") if path.suffix in (".html", ".csv", ".json")
    ]
    assert any(re.search(rb"123\.25(?!\d)|by 123\.|\+123\.", path.read_bytes()) for path in files) == asked
    assert ("cannot reproduce the site" in page_text("site/methods.html")) != asked


def test_comments_in_the_preregistration_stay_private(project, league):
    project.write("preregistration.yaml", "# A private doubt.\ncheckpoint: {games: 50}\n")
    project.ok("build", project.write("l.csv", league))
    assert not any(b"private doubt" in path.read_bytes() for path in (project.folder / "site").rglob("*.*"))


@pytest.mark.parametrize(
    ("opening", "called"), [(60, "the pre-closing market"), (20, "the market"), (0, "the closing market")]
)
def test_opening_odds_are_not_called_closing_and_give_no_clv(project, league, opening, called):
    odds = simulate_odds(pd.DataFrame(league[:60]).assign(true_margin=league["pred_margin"], true_total=140))
    odds = odds.query("market == 'moneyline'").drop_duplicates(["match_id", "side"]).drop(columns="quoted_at")
    odds["phase"] = np.where(odds["match_id"].isin(league["match_id"][:opening]), "open", "close")
    project.ok("build", project.write("l.csv", league), "--odds", project.write("o.csv", odds))
    tables = report_of(project)["tables"]
    assert [(row["n"], row["n_pre_closing"]) for row in tables["versus_market"]] == [(60, opening)]
    assert sum(row["n"] for row in tables["clv"]) == 60 - opening
    assert called in page_text("site/index.html")
    assert ("the closing market" in page_text("site/calibration.html")) == (not opening)


@pytest.fixture
def slate(project):
    """150 games to come, in which the last has the widest gaps, both against the model's home side."""
    games = pd.DataFrame({"match_id": [f"g{game}" for game in range(150)], "kickoff": "2026-06-11T12:00Z"})
    games = games.assign(home="H" + games["match_id"], away="A" + games["match_id"], pred_margin=1.0)
    games = games.assign(p_home=0.45, p_draw=0.25, p_away=0.30)
    games.loc[149, ["p_home", "p_draw", "p_away", "pred_margin"]] = 0.1, 0.45, 0.45, -9
    odds = games[["match_id"]].assign(book="live", quoted_at="2026-06-10T09:00Z", spread_line=-0.5)
    odds = odds.assign(home_price=2.5, draw_price=10 / 3, away_price=10 / 3)
    stale = [odds.assign(book=book, quoted_at="2026-05-01T09:00Z", spread_line=-30) for book in "xy"]
    project.write("l.csv", games)
    project.ok("build", "l.csv", "--odds", project.write("o.csv", pd.concat([odds, *stale])), "--as-of", NOW)
    return page_text("site/divergence.html")


def test_divergence_leads_with_the_largest_gaps_of_either_sign_and_drops_no_match(slate):
    assert "the model gives Hg149 10.0% and the market 40.0%" in slate
    assert "the model has Ag149 by 9.0 and the market Hg149 by 0.5" in slate
    assert all(slate.count(f"Hg{game} v Ag{game}1") == 2 for game in range(149))
    assert "odds 3 hours old" in slate and slate.lower().count("not checked") <= 2


def test_a_lean_to_the_home_side_is_found_in_chances_alone(project):
    rng = np.random.default_rng(0)
    truth = rng.uniform(0.2, 0.7, 2000)
    home_won = rng.random(2000) < truth
    games = pd.DataFrame({"p_home": truth + 0.1, "outcome": np.where(home_won, "home", "away")})
    project.ok("build", project.write("l.csv", games))
    lean = 100 * (games["p_home"] - home_won).mean()
    said = f"The model overrates the home side. Over 2,000 games it put that side's chance {lean:.1f} percent"
    assert said in page_text("site/index.html")
    assert f"the bias is {lean:.1f} percentage points" in page_text("site/ledger.html")


def test_an_overrated_away_favourite_is_called_that(project):
    rng = np.random.default_rng(0)
    truth = rng.normal(0, 8, 3000)
    games = pd.DataFrame({"pred_margin": truth, "actual_margin": (truth + rng.normal(0, 10, 3000)).round()})
    games.loc[truth < -9, "actual_margin"] += 7
    project.ok("build", project.write("l.csv", games))
    said = r"overrates big away favourites\. Over \d+ games it put their margin [67]\.\d points too high"
    assert re.search(said, page_text("site/weak-spots.html"))


def test_a_fault_that_is_an_echo_of_a_narrow_sigma_does_not_lead(project, league):
    tables = project.tables(project.write("l.csv", league.assign(margin_sigma=6).drop(columns="p_home")))
    clear = [row["topic"] for row in tables["findings"] if row["evidence"] == "clear" and row["is_flaw"]]
    assert clear[0] == "sigma" and "tails" in clear


def test_lines_with_no_prices_give_no_returns_block_and_no_column_that_the_model_lacks(project, league):
    lines = league[["match_id"]].assign(spread_line=-league["pred_margin"].round() + 0.5)
    project.write("o.csv", lines)
    told = project.ok(
        "build", project.write("l.csv", league.drop(columns="pred_total")), "--odds", "o.csv"
    ).err
    assert "prices beside the lines" in told and "have paid" not in page_text("site/ledger.html")
    assert "Against the spread" in page_text("site/models.html")

    lines.assign(opening_spread=1.5, home_price=1.9, away_price=1.9).to_csv("o.csv", index=False)
    project.write("l.csv", league.drop(columns=["pred_margin", "margin_sigma"]))
    told = project.ok("build", "l.csv", "--odds", "o.csv").err
    assert "pred_margin, for" in told
    assert not re.search("MAE(?! of)|Against the spread", text_of(parse("site/models.html").find(".//table")))


def test_a_question_that_is_clearly_answered_badly_is_a_fault_on_the_overview(project):
    rng = np.random.default_rng(0)
    means = rng.uniform(0.3, 2.5, (2, 600))
    home, away = rng.poisson(means)
    games = pd.DataFrame({"pred_margin": means[0] - means[1], "home_score": home, "away_score": away})
    project.ok("build", project.write("l.csv", games.assign(p_btts=rng.uniform(0.1, 0.9, 600))))
    said = "The forecasts do worse than a simple guess on both teams to score."
    assert "Only in part" in page_text("site/index.html")
    assert said in page_text("site/index.html") and said in page_text("site/ledger.html")
