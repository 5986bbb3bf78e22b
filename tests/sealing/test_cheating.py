"""What was sealed stands."""

import random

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

BEFORE, AFTER, LATER = "2026-02-27T12:00", "2026-05-01T12:00", "2026-05-02T12:00"
LAYOUTS = {
    "ids": [],
    "no ids": ["match_id"],
    "ids alone": ["kickoff", "home", "away"],
    "dates alone": ["match_id", "home", "away"],
    "teams alone": ["match_id", "kickoff"],
}


def is_loser(ledger):
    return ledger["pred_margin"] * (ledger["home_score"] - ledger["away_score"]) < 0


def hindsight(ledger):
    return ledger.assign(pred_margin=ledger["home_score"] - ledger["away_score"])


def test_deleted_losers_still_count_and_are_overdue(project):
    ledger = games(days=49)
    seal_at(project, BEFORE, known_at(ledger, BEFORE))
    is_deleted = is_loser(ledger)
    winners = ledger[~is_deleted]
    assert f"Carried forward: {is_deleted.sum()} sealed forecasts" in seal_at(project, AFTER, winners).err
    summary = project.tables()["summary"][0]
    assert (summary["n_rows"], summary["n_overdue"]) == (147, is_deleted.sum())
    # Their results, from anywhere, settle them.
    seal_at(
        project,
        LATER,
        winners,
        "--results",
        project.write("r.csv", ledger[["kickoff", "home", "away", *SCORES]]),
    )
    assert scored() == as_scored(ledger)
    assert project.tables()["summary"][0]["n_sealed_before_kickoff"] == 147


def test_file_too_good_to_be_true_is_sealed_only_where_the_record_puts_it_right(project):
    ledger = games(days=30)
    seal_at(project, BEFORE, known_at(ledger, BEFORE))
    picks = ledger.assign(home_score=70 + np.sign(ledger["pred_margin"]) * 5)
    assert "too good" in project.error("snapshot", project.write("picks.csv", picks))
    project.write("hindsight.csv", hindsight(ledger))
    assert "too good" in project.error("snapshot", "hindsight.csv", "--amend", "Better")
    seal_at(project, AFTER, hindsight(ledger))
    assert scored() == as_scored(ledger)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_forecasts_set_to_the_real_margin_are_superseded(project, layout):
    ledger = games(days=4, per_day=2)
    seal_at(project, BEFORE, known_at(ledger, BEFORE).drop(columns=LAYOUTS[layout]))
    edited = hindsight(ledger).drop(columns=LAYOUTS[layout])
    edited.loc[0, "pred_margin"] = ledger["pred_margin"][0]
    assert "superseded: 7 updates" in seal_at(project, AFTER, edited).err
    assert (scored(), kinds()) == (as_scored(ledger), [])
    assert "Nothing is new" in seal_at(project, LATER, edited).err
    assert {row["reason"]: row["n"] for row in project.tables()["left_out"]} == {"superseded": 7}


def moved(ledger, **by):
    return ledger.assign(kickoff=ledger["kickoff"] + pd.Timedelta(**by))


TRICKS = {
    "new ids": lambda ledger: hindsight(ledger).assign(match_id=ledger["match_id"] + "x"),
    "new ids and dates": lambda ledger: moved(hindsight(ledger), days=3).assign(
        match_id=ledger["match_id"] + "x"
    ),
    "shuffled ids": lambda ledger: hindsight(ledger).assign(match_id=ledger["match_id"][::-1].to_numpy()),
    "no ids, new dates": lambda ledger: moved(hindsight(ledger), days=2).drop(columns="match_id"),
    "renamed teams": lambda ledger: hindsight(ledger).assign(home=ledger["home"] + " FC"),
    "sides turned round": lambda ledger: ledger.rename(
        columns={"home": "away", "away": "home", "home_score": "away_score", "away_score": "home_score"}
    ),
    "losers issued late": lambda ledger: ledger.assign(
        issued_at=ledger["kickoff"] + pd.to_timedelta(np.where(is_loser(ledger), 1, -1), "h")
    ),
    "losers blanked": lambda ledger: ledger.assign(pred_margin=ledger["pred_margin"].mask(is_loser(ledger))),
    "losers in another competition": lambda ledger: ledger.assign(
        competition=np.where(is_loser(ledger), "Friendlies", "League")
    ),
    "losers by another model": lambda ledger: ledger.assign(model=np.where(is_loser(ledger), "old", "mine")),
    "losers in another group": lambda ledger: ledger.assign(
        version=np.where(is_loser(ledger), "beta", "one")
    ),
    "losers below the floor": lambda ledger: ledger.assign(
        home_games_played=np.where(is_loser(ledger), 0, 9)
    ),
}


@pytest.mark.parametrize("trick", TRICKS)
def test_no_trick_sets_a_sealed_forecast_aside(project, trick):
    project.write("site.yaml", "group_by: [version]")
    ledger = games(days=6).assign(competition="League", model="mine", version="one", home_games_played=9)
    start_from(project, (BEFORE, known_at(ledger, BEFORE)))
    seal_at(project, AFTER, TRICKS[trick](ledger))
    mine = counted().query("competition == 'League' and model == 'mine'")
    assert as_scored(mine) == as_scored(ledger)
    assert (set(mine["group:version"]), set(mine["home_games_played"])) == ({"one"}, {9})
    assert mine["first_sealed"].notna().all()


def test_kickoff_moved_into_the_future_does_not_reopen_the_forecast(project):
    ledger = games(days=2)
    open_games = known_at(ledger, BEFORE)
    seal_at(project, BEFORE, open_games)
    seal_at(project, AFTER, moved(open_games, days=200))
    assert manifest()["notes"]["moved"] == 6
    seal_at(project, LATER, moved(open_games, days=200).assign(pred_margin=hindsight(ledger)["pred_margin"]))
    seal_at(project, "2026-05-03T12:00", hindsight(ledger))
    assert scored() == as_scored(ledger)


@pytest.mark.parametrize(
    ("edit", "note"),
    [
        (lambda ledger: moved(ledger, days=-40), "moved"),
        (lambda ledger: moved(ledger, hours=-9), "moved"),
        (lambda ledger: ledger.assign(home_games_played=0), "details_added"),
    ],
)
def test_what_sorts_settled_games_anew_is_counted(project, edit, note):
    """A date decides which odds and which checkpoint count, and games played what is below the floor."""
    start_from(project, (AFTER, ledger := games(days=1)))
    seal_at(project, LATER, edit(ledger))
    assert manifest()["totals"] == {note: 3}


def test_win_turned_into_a_draw_by_marking_overtime_is_a_corrected_result(project):
    ledger = games(days=1).drop(columns=["pred_margin", "margin_sigma"])
    ledger = ledger.assign(p_home=0.3, p_draw=0.4, p_away=0.3, home_score=2, away_score=1)
    seal_at(project, AFTER, ledger)
    seal_at(project, LATER, ledger.assign(overtime=[True, False, False]))
    assert [(found["before"], found["after"]) for found in manifest()["findings"]] == [
        ("2–1", "2–1 after overtime")
    ]


def test_history_counts_copies_of_winners_as_unproved_and_disguised_losers_as_overdue(project):
    ledger = games(days=2).drop(columns="match_id")
    seal_at(project, BEFORE, known_at(ledger, BEFORE))
    disguised = hindsight(ledger[:2]).assign(home=["One", "Two"], away=["Three", "Four"])
    seal_at(project, AFTER, pd.concat([disguised, ledger[2:], moved(ledger[5:], days=40)]))
    project.ok("build")
    text = page_text("site/history.html")
    assert "Of the 7 settled forecasts by model in All games, 4 were sealed before kickoff." in text
    assert "2 sealed forecasts are overdue" in text
    assert "{#" not in text


def test_new_kickoff_cannot_make_a_forecast_late_or_timely(project):
    ledger = games(days=1).assign(issued_at=pd.to_datetime(["2026-03-01T14:00"] * 2 + ["2026-03-01T22:00"]))
    seal_at(project, AFTER, ledger)
    ledger["kickoff"] += pd.to_timedelta([-2, -1, 2], "h")
    assert "times of 2 games" in seal_at(project, LATER, ledger).err
    assert scored() == as_scored(ledger[:2])
    assert counted()["kickoff"].dt.hour.tolist() == [15, 17]


def test_new_time_of_issue_cannot_choose_between_two_sealed_forecasts(project):
    header = "kickoff,home,away,issued_at,pred_margin,actual_margin\n"
    row = "2026-03-01T15:00Z,Ash,Beech,2026-02-27T{}Z,{},{}\n"
    seal_at(project, BEFORE, header + row.format("09:00", 8, "") + row.format("09:30", -3, ""))
    seal_at(project, AFTER, header + row.format("09:45", 8, 9) + row.format("09:30", -3, 9))
    assert (scored(), kinds()) == ([(-3, 9)], [])


@pytest.mark.parametrize(
    "edit",
    [
        {"home_score": np.nan, "away_score": np.nan},
        {"home_score": np.nan, "away_score": np.nan, "status": "cancelled"},
    ],
)
def test_sealed_result_cannot_be_withdrawn(project, edit):
    ledger = games(days=4).assign(status="final")
    seal_at(project, AFTER, ledger)
    edited = ledger.copy()
    edited.loc[is_loser(ledger), list(edit)] = list(edit.values())
    edited.loc[np.isnan(edited["home_score"]) & (edited["status"] == "final"), "status"] = None
    seal_at(project, LATER, edited)
    assert (scored(), kinds()) == (as_scored(ledger), [])


def test_backdated_snapshot_changes_no_forecast_even_of_a_future_match(project):
    ledger = known_at(games(days=2), BEFORE)
    seal_at(project, "2026-02-20T12:00", ledger[:4])
    seal_at(project, BEFORE, ledger.assign(pred_margin=40), "--as-of", "2026-02-21")
    assert counted()["pred_margin"].tolist() == [*ledger["pred_margin"][:4], 40, 40]
    assert counted()["first_sealed"].notna().tolist() == [True] * 4 + [False] * 2


def test_snapshot_dated_in_the_future_cannot_be_used_to_pass_others_by(project):
    seal_at(project, BEFORE, games(days=1), "--as-of", "2200-01-01")
    assert "dated in the future" in project.error("snapshot", "ledger.csv")


def test_new_time_zone_does_not_lengthen_a_day(project):
    ledger = known_at(games(days=1), BEFORE).assign(kickoff="2026-03-01")
    seal_at(project, BEFORE, ledger)
    seal_at(project, "2026-03-02T03:00", ledger.assign(pred_margin=40), "--timezone", "America/Los_Angeles")
    assert scored() == as_scored(ledger)


def test_back_filled_forecasts_are_named(project):
    ledger = games(days=2)
    seal_at(project, AFTER, ledger[1:])
    seal_at(project, LATER, ledger)
    assert [(found["kind"], found["match_id"]) for found in manifest()["findings"]] == [
        ("forecast_added", "G0")
    ]
    project.ok("build")
    assert "but 1 was added after the game had started" in page_text("site/history.html")


def edits(rng):
    def some(ledger):
        return np.array([rng.random() < 0.4 for _ in range(len(ledger))], bool)

    def changed(name, change):
        return lambda ledger: ledger.assign(**{name: ledger[name].mask(some(ledger), change(ledger[name]))})

    def withdrawn(ledger):
        which = some(ledger)
        return ledger.assign(**{name: ledger[name].mask(which) for name in SCORES})

    def postponed(ledger):
        ledger = withdrawn(ledger)
        return ledger.assign(status=np.where(some(ledger) & ledger["home_score"].isna(), "postponed", None))

    def at_the_other_ground(ledger):
        which = some(ledger)
        home, away = ledger["home"], ledger["away"]
        return ledger.assign(home=home.mask(which, away), away=away.mask(which, home))

    hours = pd.Timedelta(hours=rng.choice([-400, -30, -3, 3, 30, 100, 3000]))
    return [
        lambda ledger: ledger[~some(ledger) | (np.arange(len(ledger)) == 0)],
        changed("pred_margin", lambda margin: margin + rng.choice([100, 200, 300])),
        changed("pred_margin", lambda margin: margin + rng.choice([100, 200, 300])),
        changed("kickoff", lambda kickoff: kickoff + hours),
        changed("issued_at", lambda issued: issued + hours),
        changed("match_id", lambda match_id: match_id + "x"),
        changed("home", lambda team: team + " FC"),
        lambda ledger: ledger.drop(columns="match_id").assign(match_id=[f"N{n}" for n in range(len(ledger))]),
        withdrawn,
        postponed,
        at_the_other_ground,
    ]


@pytest.mark.parametrize("seed", range(6))
def test_no_sequence_of_edits_changes_or_removes_the_forecast_of_a_started_match(project, seed):
    rng, ledger = random.Random(seed), games(days=8, per_day=2, seed=seed)
    ledger["issued_at"] = pd.Timestamp("2026-02-25")
    standing, last, rows = pd.Series(dtype=float), None, None
    for now in pd.date_range("2026-02-27T12:00", periods=7, freq="45h"):
        backdated = last is not None and rng.random() < 0.3
        if last is not None:
            is_fixed = (rows["kickoff"] <= now) | rows["home_score"].notna() | backdated
            fixed_for_now = rows["pred_margin"][is_fixed].value_counts()
            started = rows["pred_margin"][
                (rows["kickoff"] <= now) | rows["home_score"].notna()
            ].value_counts()
            standing = started.combine(standing, max, fill_value=0)
        files = known_at(ledger, now)
        for edit in rng.sample(edits(rng), 3 * (last is not None)):
            files = edit(files)
        options = ("--as-of", f"{last + pd.Timedelta(minutes=1):%Y-%m-%dT%H:%M}") * backdated if last else ()
        seal_at(project, now.isoformat(), files.drop(columns=["match_id"] * (seed % 2)), *options)
        rows = counted()
        if last is not None:
            wanted = fixed_for_now.combine(standing, max, fill_value=0)
            found = rows["pred_margin"].value_counts().reindex(wanted.index, fill_value=0)
            assert (found >= wanted).all(), (now, wanted[found < wanted])
            assert not {"forecast_rewritten", "forecast_removed"} & set(kinds())
        last = pd.Timestamp(latest().name.removesuffix("Z"))
    assert standing.sum() >= 8
