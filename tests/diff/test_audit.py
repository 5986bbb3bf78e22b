import json

import numpy as np
import pandas as pd
import pytest

from examples.simulate import simulate_ledger, simulate_odds

DAYS = ("2026-02-01T12:00Z", "2026-02-04T20:30Z", "2026-02-05T03:00Z", "2026-02-09T12:00Z")
SCORES = ["home_score", "away_score"]


def bare_dates(ledger, column):
    return ledger.assign(**{column: ledger[column].dt.date})


LAYOUTS = {
    "ids": lambda ledger: ledger,
    "no ids": lambda ledger: ledger.drop(columns="match_id"),
    "no teams": lambda ledger: ledger.drop(columns=["match_id", "home", "away"]),
    "no dates": lambda ledger: ledger.drop(columns=["match_id", "kickoff"]),
    "bare dates": lambda ledger: bare_dates(ledger.drop(columns="match_id"), "kickoff"),
    "two models": lambda ledger: pd.concat([ledger, ledger.assign(model="rival", pred_margin=1, p_home=0.6)]),
}


@pytest.fixture
def season():
    ledger = simulate_ledger(seasons=1, teams=12)
    return ledger.drop(columns=["true_margin", "true_total", "issued_at"])


def known_at(ledger, time):
    """The file as its owner keeps it: the next week's forecasts, and the results of games that have ended."""
    now = pd.Timestamp(time)
    known = ledger[ledger["kickoff"] < now + pd.Timedelta(days=7)].copy()
    known.loc[known["kickoff"] > now - pd.Timedelta(hours=3), SCORES] = np.nan
    return known


def seal(project, ledger, time, *options):
    """The findings, as the manifest records them."""
    run = project.ok("snapshot", project.write("ledger.csv", ledger), "--as-of", time, *options)
    manifest = json.loads(project.read(f"snapshots/{run.out.strip().replace(':', '')}/manifest.json"))
    assert ("alters the record" in run.err) == bool(manifest["findings"])
    return manifest["findings"]


def compare(project):
    return json.loads(project.run("diff", "--json").out)


def test_edited_forecasts_and_results_are_named_by_snapshot_diff_and_history(project, season):
    seal(project, season, DAYS[0])
    edited = season.copy()
    edited.loc[[10, 20, 30], "pred_margin"] = 33.5
    edited.loc[[40, 50], "home_score"] = 150
    warning = project.ok("snapshot", project.write("l.csv", edited), "--as-of", DAYS[1]).err
    project.ok("build")
    for text in (warning, project.run("diff").out, project.read("site/history.html")):
        for game in season.loc[[10, 20, 30, 40, 50]].itertuples():
            was, now = (
                (f"{game.pred_margin:g}", "33.5")
                if game.Index < 40
                else (f"{game.home_score:g}–{game.away_score:g}", f"150–{game.away_score:g}")
            )
            named = (game.match_id, f"{game.home} v {game.away}", was, now)
            assert any(all(part in line for part in named) for line in text.splitlines()), named


@pytest.mark.parametrize("layout", LAYOUTS)
def test_honest_routine_raises_no_finding_and_each_edit_raises_one(project, season, layout):
    arrange = LAYOUTS[layout]
    for day in DAYS[:-1]:
        season.loc[season["kickoff"] > day, "pred_margin"] += 0.5
        assert seal(project, arrange(known_at(season, day)), day) == []
    edited = known_at(season, DAYS[-1]).drop(index=5)
    edited.loc[20, "pred_margin"] = 40
    edited.loc[40, "home_score"] += 1
    kinds = [finding["kind"] for finding in seal(project, arrange(edited), DAYS[-1])]
    removals = ["forecast_removed"] * (2 if layout == "two models" else 1)
    assert kinds == ["forecast_rewritten", "result_corrected", *removals]


def test_new_rows_that_look_like_old_ones_are_not_corrections(project):
    rows = ["p_home,outcome", "0.6,away", "0.6,away", "0.7,home"]
    seal(project, "\n".join(rows), DAYS[0])
    assert seal(project, "\n".join([*rows, "0.6,home"]), DAYS[1]) == []
    assert compare(project)["games"]["added"] == 1
    assert [found["kind"] for found in seal(project, "\n".join(rows), DAYS[2])] == ["forecast_removed"]
    assert compare(project)["games"]["removed"] == 1


def test_new_alias_moved_date_and_new_ids_are_no_findings(project, season):
    unnamed = season.drop(columns="match_id")
    seal(project, unnamed, DAYS[0])
    project.write("site.yaml", "aliases: {Alder Bay: Alder Bay United}")
    unnamed.loc[unnamed.index[~unnamed.isin(["Alder Bay"]).any(axis=1)][0], "kickoff"] += pd.Timedelta(days=1)
    assert seal(project, unnamed, DAYS[1]) == []
    assert seal(project, season, DAYS[2]) == []


def test_forecast_with_a_bare_date_of_issue_is_not_called_late_in_a_replay(project, season):
    season = bare_dates(season.assign(issued_at=season["kickoff"]), "issued_at")
    assert [seal(project, season, day) for day in DAYS] == [[]] * len(DAYS)


def test_market_results_that_arrive_days_late_are_no_findings(project):
    season = simulate_ledger(seasons=1, teams=12)
    odds = "--odds", project.write("odds.csv", simulate_odds(season))
    results = season[["match_id", "kickoff", "home", "away", *SCORES]]
    seal(project, results[results["kickoff"] < "2026-01-20"], DAYS[0], *odds)
    assert seal(project, results, DAYS[1], *odds) == []
    moves = compare(project)["moves"]
    assert {move["model"] for move in moves} == {"market"}
    assert [sum(move["causes"].values()) for move in moves] == pytest.approx([move["move"] for move in moves])


def test_forecast_slipped_in_or_hidden_behind_a_moved_kickoff_is_found(project, season):
    seal(project, season.drop(index=3), DAYS[0])
    season.loc[8, ["kickoff", "pred_margin"]] = pd.Timestamp("2026-06-01T12:00Z"), 40
    assert {(found["kind"], found["match_id"]) for found in seal(project, season, DAYS[1])} == {
        ("forecast_rewritten", "S9"),
        ("result_corrected", "S9"),
        ("forecast_added", "S4"),
    }


def test_edit_to_a_game_played_between_snapshots_is_named_but_is_no_finding(project, season):
    seal(project, season, DAYS[0])
    updated, withdrawn = season.index[season["kickoff"] > DAYS[0]][:2]
    season.loc[[updated, season.index[-1]], "pred_margin"] = 40
    assert seal(project, season.drop(index=withdrawn), DAYS[-1]) == []
    found = compare(project)
    assert (found["games"]["forecasts_rewritten"], found["forecasts_revised"]) == (0, 2)
    ids = season["match_id"][[updated, withdrawn]].tolist()
    assert [edit["match_id"] for edit in found["unproven"]] == ids
    assert ", ".join(ids) in project.run("diff").out


def test_changed_preregistration_is_a_finding_but_a_new_comment_is_not(project, season):
    def sealed_at():
        return json.loads(project.ok("report").out)["preregistration"]["sealed_at"]

    project.write("preregistration.yaml", "checkpoint: {games: 72}")
    seal(project, season, DAYS[0])
    project.write("preregistration.yaml", "# As agreed.\ncheckpoint: {games: 72}")
    assert seal(project, season, DAYS[1]) == []
    assert sealed_at() == DAYS[0]
    project.ok("verify")

    project.write("preregistration.yaml", "checkpoint: {games: 500}")
    unsealed = project.run("verify")
    assert len(seal(project, season, DAYS[2])) == 1
    assert sealed_at() == DAYS[2]
    for run in (unsealed, project.run("verify"), project.run("diff")):
        assert run.status == 1
        assert "checkpoint games: 72 → checkpoint games: 500" in run.out + run.err
    project.ok("build")
    assert "checkpoint games: 500" in project.read("site/history.html")
