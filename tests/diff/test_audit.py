import json
import re

import numpy as np
import pandas as pd
import pytest
from pages import page_text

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
    warning = project.ok(
        "snapshot", project.write("l.csv", edited), "--as-of", DAYS[1], "--amend", "Typos"
    ).err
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
def test_new_and_missing_rows_raise_no_finding_and_each_edit_raises_one(project, season, layout):
    arrange = LAYOUTS[layout]
    for day in DAYS[:2]:
        assert seal(project, arrange(known_at(season, day)), day) == []
    edited = known_at(season, DAYS[-1]).drop(index=5)
    edited.loc[20, "pred_margin"] = 40
    edited.loc[40, "home_score"] += 1
    kinds = [finding["kind"] for finding in seal(project, arrange(edited), DAYS[-1], "--amend", "Typos")]
    assert kinds == ["forecast_rewritten", "result_corrected"]
    assert [finding["kind"] for finding in compare(project)["audit"]] == kinds


def test_new_rows_that_look_like_old_ones_are_not_corrections(project):
    rows = ["p_home,outcome", "0.6,away", "0.6,away", "0.7,home"]
    seal(project, "\n".join(rows), DAYS[0])
    assert seal(project, "\n".join([*rows, "0.6,home"]), DAYS[1]) == []
    assert compare(project)["games"]["added"] == 1
    assert seal(project, "\n".join(rows), DAYS[2]) == []
    assert not any(compare(project)["games"].values())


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


def test_sites_built_from_edited_files_are_audited_against_each_other(project, season):
    def build(ledger, time, out):
        project.ok("build", project.write("ledger.csv", ledger), "--as-of", time, "--out", out)

    build(season.drop(index=3), DAYS[0], "old")
    updated, withdrawn = season.index[season["kickoff"] > DAYS[0]][:2]
    season.loc[[updated, season.index[-1]], "pred_margin"] = 40
    season.loc[8, ["kickoff", "pred_margin"]] = pd.Timestamp("2026-06-01T12:00Z"), 40
    build(season.drop(index=[5, withdrawn]), DAYS[-1], "new")
    found = json.loads(project.run("diff", "old", "new", "--json").out)
    assert {(finding["kind"], finding["match_id"]) for finding in found["audit"]} == {
        ("forecast_rewritten", "S9"),
        ("result_corrected", "S9"),
        ("forecast_removed", "S6"),
        ("forecast_added", "S4"),
    }
    # These may have been edited before kickoff.
    ids = season["match_id"][[updated, withdrawn]].tolist()
    assert ([edit["match_id"] for edit in found["unproven"]], found["forecasts_revised"]) == (ids, 2)
    assert ", ".join(ids) in project.run("diff", "old", "new").out


def test_lines_that_a_site_withholds_reach_neither_history_nor_the_diff_page(project):
    rows = [f"2026-03-{day:02},Ash,Beech {day},{60 + day},60,-{day + 10}.25" for day in range(1, 7)]
    for n_rows, day, out in ((3, "2026-03-20", "old"), (6, "2026-03-21", "new")):
        rows[0] = rows[0].replace("11.25", "11.75") if out == "new" else rows[0]
        text = "\n".join(["kickoff,home,away,home_score,away_score,spread_line", *rows[:n_rows]])
        assert seal(project, text, day) == []
        project.ok("build", "--out", out)
    project.ok("verify", "--site", "new")
    for pair in ((), ("old", "new")):
        found = json.loads(project.run("diff", *pair, "--json", "--html", "diff.html").out)
        assert (found["games"]["added"], found["games"]["removed"], found["n_findings"]) == (3, 0, 0)
        rmse = next(move for move in found["moves"] if move["figure"] == "rmse")
        assert (rmse["before"], rmse["after"]) == pytest.approx(
            (10.25, ((10.75**2 + 5 * 10.25**2) / 6) ** 0.5)
        )
        assert not re.search(
            r"1[1-6]\.[27]5\b|\+1[1-6]\.", page_text("diff.html") + page_text("new/history.html")
        )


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
    assert "now a checkpoint after 500 games" in page_text("site/history.html")
