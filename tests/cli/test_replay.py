import json

import pandas as pd
import pytest
from scipy.stats import binomtest

TEAMS = ["Alder Bay", "Alder Creek", "Alder Falls", "Alder Hill"]


@pytest.fixture
def results(project, league):
    return project.write("results.csv", league[["kickoff", "home", "away", "home_score", "away_score"]][:200])


def test_ledger_and_tournament_chances_build_a_site(project, results):
    project.write("bracket.yaml", json.dumps({"knockout": [TEAMS[:2], TEAMS[2:]]}))
    project.ok(
        "replay", results, "--model", "kalman", "elo", "--out", "made/ledger.csv", "--bracket", "bracket.yaml"
    )
    assert pd.read_csv("made/ledger.csv")["model"].value_counts().to_dict() == {"kalman": 200, "elo": 200}
    chances = json.loads(project.read("made/tournament.json"))["teams"]
    assert sum(chances[team][-1] for team in TEAMS) == pytest.approx(1)
    team, (*_, title) = next(iter(chances.items()))
    expected = binomtest(round(title * 10_000), 10_000).proportion_ci(method="wilson")
    interval = json.loads(project.read("made/tournament.json"))["intervals"][team][-1]
    assert interval == pytest.approx(expected, abs=1e-5)
    project.ok("build", "made/ledger.csv", "--tournament", "made/tournament.json")
    assert TEAMS[0] in project.read("site/models.html")


def test_no_input_is_overwritten(project, results):
    before = project.read(results)
    (project.folder / "link.csv").symlink_to(results)
    for out in (results, f"./{results}", "link.csv"):
        assert "one of the inputs" in project.error("replay", results, "--model", "elo", "--out", out)
    bracket = project.write("tournament.json", "{}")
    assert "one of the inputs" in project.error(
        "replay", results, "--model", "elo", "--out", "l.csv", "--bracket", bracket
    )
    assert (project.read(results), project.read(bracket)) == (before, "{}")


def test_sealed_ledger_is_not_overwritten(project, league, results):
    project.ok("snapshot", project.write("l.csv", league[:5]), "--as-of", "2026-01-01")
    out = "snapshots/2026-01-01T0000Z/ledger.csv"
    assert "inside a sealed snapshot" in project.error("replay", results, "--model", "elo", "--out", out)
    project.ok("verify")


def test_unknown_model_is_refused_with_the_nearest(project, results):
    assert '"kalman"' in project.error("replay", results, "--model", "kalmann", "--out", "l.csv")


def internationals(name, days):
    rivals = ["Wales", "Italy", "Malta"]
    rows = "".join(f"2024-03-{day:02},{name},{rivals[day % 3]},2,1\n" for day in days)
    return "date,home,away,home_score,away_score\n" + rows


def test_files_that_overlap_teach_a_teams_other_name(project):
    project.write("a.csv", internationals("Turkey", range(1, 20, 4)))
    project.write("b.csv", internationals("Türkiye", range(13, 30, 4)))
    project.ok("replay", "a.csv", "b.csv", "--model", "elo", "--out", "l.csv")
    assert pd.read_csv("l.csv")["home"].tolist() == ["Turkey"] * 8


def test_two_spellings_that_no_schedule_confirms_are_pointed_out(project):
    project.write("a.csv", internationals("Turkey", range(1, 20, 4)) + "2024-03-25,Türkiye,Italy,1,1\n")
    notes = project.ok("replay", "a.csv", "--model", "elo", "--out", "l.csv").err
    assert 'aliases:\n  "Türkiye": "Turkey"\n' in notes


def test_goal_models_answer_questions_and_the_inputs_answers_are_dropped(project):
    games = pd.read_csv(project.write("a.csv", internationals("Turkey", range(1, 20, 4))))
    project.write("a.csv", games.assign(p_btts=0.999))
    project.ok("replay", "a.csv", "--model", "elo", "poisson", "--out", "l.csv")
    answers = pd.read_csv("l.csv").groupby("model")[["p_over_2.5", "p_btts"]].max()
    assert answers.loc["elo"].isna().all() and answers.loc["poisson"].between(0.1, 0.9).all()
