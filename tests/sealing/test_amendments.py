"""Changing the record in public, and the verdict that cannot be changed."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pages import page_text
from records import (
    SCORES,
    as_scored,
    counted,
    games,
    kinds,
    known_at,
    latest,
    manifest,
    scored,
    seal_at,
    start_from,
)

BEFORE, AFTER, LATER, LAST = "2026-02-27T12:00", "2026-05-01T12:00", "2026-05-02T12:00", "2026-05-03T12:00"


def rmse(ledger):
    return np.sqrt(((ledger["pred_margin"] - ledger["home_score"] + ledger["away_score"]) ** 2).mean())


def test_amendment_is_public_with_its_figures_and_outlasts_pruning(project):
    ledger = games(days=4)
    seal_at(project, AFTER, ledger)
    mended = ledger.assign(pred_margin=ledger["pred_margin"].mask(ledger.index < 2, 3))
    seal_at(project, LATER, mended[:6], "--amend", "A <b>sign</b> was *wrong*", "--drop", "match_id=G11")
    assert scored() == as_scored(mended[:11])
    assert kinds() == ["forecast_rewritten"] * 2 + ["forecast_removed"]
    seal_at(project, LAST, mended[:3])
    for folder in sorted(Path("snapshots").glob("*Z"))[:2]:
        shutil.rmtree(folder)
    project.ok("build")
    text = page_text("site/history.html")
    assert "“A <b>sign</b> was *wrong*”" in text
    assert "2 forecasts were replaced and 1 was removed, by dropping the match G11." in text
    assert f"Before: 12 games, RMSE {rmse(ledger):.3f}" in text
    assert f"After: 11 games, RMSE {rmse(mended[:11]):.3f}" in text
    assert "2 sealed forecasts were changed and 1 sealed forecast was removed" in text
    project.ok("verify", "--site", "site")


def test_amended_forecast_of_a_game_played_since_the_last_snapshot_is_named_and_loses_its_proof(project):
    ledger = games(days=1)
    seal_at(project, BEFORE, known_at(ledger, BEFORE))
    seal_at(project, AFTER, ledger.assign(pred_margin=[3, *ledger["pred_margin"][1:]]), "--amend", "Typo")
    (found,) = manifest()["findings"]
    assert (found["was"], found["now"]) == ({"pred_margin": ledger["pred_margin"][0]}, {"pred_margin": 3})
    assert counted()["first_sealed"].notna().tolist() == [False, True, True]


def test_figures_of_an_amendment_show_its_effect_alone_and_not_the_days_new_results(project):
    ledger = games(days=2)
    seal_at(project, BEFORE, known_at(ledger, BEFORE))
    seal_at(project, AFTER, mended := ledger.assign(pred_margin=3), "--amend", "Typos")
    (amendment,) = manifest()["amendments"]
    for when, forecasts in (("before", ledger), ("after", mended)):
        (figures,) = amendment[when]
        assert (figures["n_settled"], figures["rmse"]) == (6, pytest.approx(rmse(forecasts)))


@pytest.mark.parametrize(("drop", "left"), [("model=b", 6), ("competition=Cup", 6), ("season=2026", 0)])
def test_drop_removes_a_model_competition_or_season(project, drop, left):
    ledger = games(days=2).assign(competition=["Cup", "League"] * 3)
    ledger = pd.concat([ledger.assign(model="a"), ledger.assign(model="b", pred_margin=1)])
    start_from(project, (AFTER, ledger))
    if left:
        seal_at(project, LATER, ledger, "--amend", "Retired", "--drop", drop)
        assert len(counted()) == left
    else:
        assert "would leave no forecast" in project.error(
            "snapshot", "ledger.csv", "--amend", "x", "--drop", drop
        )


def test_what_was_dropped_stays_out_though_the_files_keep_it_but_later_games_are_new(project):
    ledger = games(days=2)
    both = pd.concat([ledger.assign(model="a"), ledger.assign(model="b", pred_margin=1)])
    seal_at(project, "2026-03-02T09:00", both[both.index < 3])
    seal_at(project, "2026-03-02T10:00", both[both.index < 3], "--amend", "A bug", "--drop", "model=b")
    assert "3 rows that an amendment dropped" in seal_at(project, AFTER, both).err
    assert (counted().query("model == 'b'")["match_id"].tolist(), kinds()) == (["G3", "G4", "G5"], [])
    seal_at(project, LATER, both, "--amend", "No bug after all")
    seal_at(project, LAST, both)
    assert len(counted()) == 12


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--drop", "model=model"], "needs --amend"),
        (["--amend", " "], "needs a reason"),
        (["--amend", "x", "--drop", "team=Ash"], "FIELD=VALUE"),
        (["--amend", "x", "--drop", "model=modle"], 'Did you mean "model"?'),
    ],
)
def test_wrong_amendment_seals_nothing(project, options, message):
    start_from(project, (AFTER, games(days=1)))
    assert message in project.error("snapshot", "ledger.csv", *options)
    assert latest().name == "2026-05-01T1200Z"


def test_dry_run_says_what_would_be_sealed_and_writes_nothing(project):
    ledger = games(days=2)
    seal_at(project, BEFORE, known_at(ledger, BEFORE), "--dry-run")
    assert not Path("snapshots").exists()
    seal_at(project, BEFORE, known_at(ledger, BEFORE))
    before = sorted(Path("snapshots").rglob("*"))
    message = seal_at(project, AFTER, ledger.assign(pred_margin=40), "--dry-run").err
    assert all(
        part in message for part in ("6 games newly settled", "superseded: 6 updates", "Nothing was written")
    )
    assert sorted(Path("snapshots").rglob("*")) == before


def test_score_corrections_do_not_push_a_rewritten_forecast_off_the_page(project):
    ledger = games(days=70)
    seal_at(project, "2026-07-01T12:00", ledger)
    ledger.loc[0, "pred_margin"] = 33.5
    seal_at(project, "2026-07-02T12:00", ledger, "--amend", "Typo")
    seal_at(project, "2026-07-03T12:00", ledger.assign(away_score=69))
    project.ok("build")
    text = page_text("site/history.html")
    assert "(G0), 1 Mar 2026, by model: was margin" in text
    assert text.index("now margin 33.5. Changed 2 Jul 2026.") < text.index("Results corrected (210)")
    assert "pred_margin" not in text


def bad_record():
    """Twenty games in which the favourite, given 90%, loses."""
    ledger = games(days=10, per_day=2).assign(
        p_home=0.9 + np.arange(20) / 1000, home_score=60.0, model="mine"
    )
    return ledger.drop(columns=["pred_margin", "margin_sigma"])


AFTERWARDS = {
    "late results": lambda project, ledger: ledger.assign(home_score=80),
    "a new season": lambda project, ledger: ledger.assign(
        match_id=ledger["match_id"] + "b",
        kickoff=ledger["kickoff"] - pd.Timedelta(days=365),
        home_score=80,
        p_home=0.8,
    ),
    "a deleted file": lambda project, ledger: Path("preregistration.yaml").unlink() or ledger[1:],
    "a later checkpoint": lambda project, ledger: (
        project.write("preregistration.yaml", "checkpoint: {games: 900}") and ledger
    ),
    "new names": lambda project, ledger: ledger.assign(model="fresh", competition="Cup"),
}


@pytest.mark.parametrize("change", AFTERWARDS)
def test_fired_kill_criterion_stays_fired(project, change):
    project.write("preregistration.yaml", "# My secret plan.\nchampion: mine\ncheckpoint: {games: 10}")
    ledger = bad_record()
    start_from(project, (AFTER, ledger))
    (fired,) = project.tables()["kill_criterion"]
    assert fired["status"] == "fired"
    assert fired["difference"] == pytest.approx(-np.log(1 - ledger["p_home"][:10]).mean() - np.log(2))
    seal_at(project, LATER, AFTERWARDS[change](project, ledger))
    owner = {"model": "fresh", "competition": "Cup"} if change == "new names" else {}
    assert project.tables()["kill_criterion"] == [fired | owner]
    assert ("preregistration_changed" in kinds()) == (change == "a later checkpoint")
    if change in ("a deleted file", "new names"):
        project.ok("build")
        assert "sealed on 1 May 2026, for the checkpoint after 10 games" in page_text(
            "site/preregistration.html"
        )
        assert not any(b"secret" in path.read_bytes() for path in Path("site").rglob("*") if path.is_file())
        project.ok("verify", "--site", "site")


@pytest.mark.parametrize("checkpoint", ["{games: 10}", "{date: 2026-03-10}"])
def test_checkpoint_is_not_passed_while_withheld_results_could_fire_it(project, checkpoint):
    """Every other favourite loses at 99%, and the other ten win."""
    project.write("preregistration.yaml", f"checkpoint: {checkpoint}")
    ledger = bad_record().assign(p_home=0.99 + np.arange(20) / 1e5, home_score=[60.0, 80] * 10)
    withheld = ledger.assign(**{name: ledger[name].mask(ledger["home_score"] < 70) for name in SCORES})
    assert "checkpoint" not in seal_at(project, AFTER, withheld).err
    assert "fired" in seal_at(project, LATER, ledger).err


def test_checkpoint_is_passed_where_a_missing_result_could_not_fire_it(project):
    project.write("preregistration.yaml", "checkpoint: {games: 10}")
    ledger = bad_record().assign(home_score=80.0)
    ledger.loc[3, SCORES] = np.nan
    assert "passed" in seal_at(project, AFTER, ledger).err


def test_infinite_verdict_is_sealed_as_such(project):
    project.write("preregistration.yaml", "checkpoint: {games: 10}")
    seal_at(project, AFTER, bad_record().assign(p_home=1))
    (row,) = json.loads(project.ok("report").out)["tables"]["kill_criterion"]
    assert (row["status"], row["difference"], row["limit"]) == ("fired", "inf", None)


@pytest.mark.parametrize(
    ("promise", "message"),
    [
        ("checkpoint: {stage: grup}", 'Did you mean "group"?'),
        ("champion: mine\nbaseline: bare\ncheckpoint: {games: 9}", "has no probabilities"),
        ("baseline: market\ncheckpoint: {games: 9}", "moneyline odds"),
        ("baseline: mine\ncheckpoint: {games: 9}", "could be the champion"),
    ],
)
def test_checkpoint_that_can_never_be_judged_is_refused(project, promise, message):
    ledger = games(days=2).assign(stage="group", model="mine")
    project.write("ledger.csv", pd.concat([ledger, ledger[1:].assign(model="bare", margin_sigma=None)]))
    project.write("preregistration.yaml", promise)
    assert message in project.error("snapshot", "ledger.csv")
    project.write("preregistration.yaml", "checkpoint: {stage: round of 16}")
    project.ok("snapshot", "ledger.csv")
