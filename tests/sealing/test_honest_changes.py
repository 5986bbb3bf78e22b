"""The daily routine, and changes that must accuse nobody."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from pages import page_text
from records import (
    SCORES,
    as_scored,
    clock,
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

from site_builder.project.settings import Reading, load_settings
from site_builder.sealing import preview
from site_builder.snapshot.inputs import files_have_changed
from site_builder.snapshot.read import load_bundle

BEFORE, MIDWAY, NEXT_DAY, AFTER = (
    "2026-02-27T12:00",
    "2026-03-05T09:00",
    "2026-03-06T09:00",
    "2026-05-01T12:00",
)


def plays_on(ledger, day):
    return ledger[pd.to_datetime(ledger["kickoff"]).dt.date == day.date()]


def renamed(ledger, names):
    return ledger.replace({"home": names, "away": names})


CHANGES = {
    "a League column": lambda ledger: ledger.assign(League="Premier"),
    "two leagues": lambda ledger: ledger.assign(League=np.where(ledger.index % 2, "North", "South")),
    "a named model": lambda ledger: ledger.assign(model="ratings"),
    "a renamed team": lambda ledger: renamed(ledger, {"Ash Town": "Ash United"}),
    "every name at once": lambda ledger: ledger.assign(
        model="ratings", League="Premier", home=ledger["home"] + " FC", away=ledger["away"] + " FC"
    ),
    "new ids": lambda ledger: ledger.assign(match_id=[f"espn-{900 - n}" for n in ledger.index]),
    "dates for times": lambda ledger: ledger.assign(kickoff=ledger["kickoff"].dt.date),
    "a time zone": lambda ledger: ledger,
}


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize("change", CHANGES)
def test_honest_change_is_no_finding_and_keeps_each_forecasts_proof(project, change, ids):
    ledger = games(days=8).drop(columns=["match_id"] * (not ids))
    start_from(project, *((time, known_at(ledger, time)) for time in (BEFORE, MIDWAY)))
    options = ("--timezone", "America/Los_Angeles") * (change == "a time zone")
    changed = CHANGES[change](known_at(ledger, NEXT_DAY))
    run = seal_at(project, NEXT_DAY, changed, *options)
    assert (kinds(), "superseded" in run.err) == ([], False)
    rows = counted()
    assert as_scored(rows) == as_scored(known_at(ledger, NEXT_DAY))
    assert rows["first_sealed"].notna().all()
    for ours, theirs in (("home", "home"), ("model", "model"), ("competition", "League")):
        assert theirs not in changed or set(rows[ours]) == set(changed[theirs])
    found = json.loads(project.run("diff", "--json").out)
    assert (found["n_findings"], found["games"]["added"], found["games"]["removed"]) == (0, 0, 0)


def test_new_names_reach_forecasts_that_the_files_no_longer_hold_and_history_follows(project):
    ledger = games(days=8).assign(model="elo", competition="Cup")
    seal_at(project, MIDWAY, known_at(ledger, MIDWAY))
    recent = renamed(known_at(ledger, NEXT_DAY)[12:], {"Fir Town": "Fir United"})
    seal_at(project, NEXT_DAY, recent.assign(model="Elo 2", competition="The Cup"), "--min-games", "2")
    rows = counted()
    assert (len(rows), set(rows["model"]), set(rows["competition"])) == (24, {"Elo 2"}, {"The Cup"})
    assert "Fir Town" not in set(rows["home"])
    project.ok("build", "--min-games", "3")
    assert all(link["headline"] for link in json.loads(project.read("site/report.json"))["history"])
    text = page_text("site/history.html")
    assert "No sealed forecast has been changed" in text
    assert "the model “elo” became “Elo 2”" in text
    assert "On 6 Mar 2026, the least number of games played changed from the default to 2." in text
    assert "Since the latest snapshot, the least number of games played changed from 2 to 3." in text


@pytest.mark.parametrize("layout", ["ids", "no ids", "row numbers", "bare dates", "series"])
def test_file_a_day_with_results_from_a_second_source(project, layout):
    ledger = games(days=6)
    if layout == "series":
        ledger[["home", "away"]] = ledger[["home", "away"]].to_numpy()[
            ledger.index // 9 * 9 + ledger.index % 3
        ]
    results = ledger[["kickoff", "home", "away", *SCORES]]
    forecasts = ledger.drop(columns=[*SCORES, *["match_id"] * (layout != "ids")])
    if layout == "row numbers":
        forecasts["match_id"] = ledger.index % 3
    if layout == "bare dates":
        forecasts["kickoff"] = ledger["kickoff"].dt.date
    for day in pd.date_range("2026-03-01T09:00", periods=8):
        # The results come two days late, and on the last days there is no game to forecast.
        known = results[results["kickoff"].between(day - pd.Timedelta(days=3), day - pd.Timedelta(days=1))]
        run = seal_at(
            project,
            day.isoformat(),
            plays_on(forecasts, day),
            *("--results", project.write("r.csv", known)) * (len(known) > 0),
        )
        assert (kinds(), manifest().get("notes", {}).get("superseded")) == ([], None)
        joins = [line for line in run.err.splitlines() if "rows join" in line]
        assert joins == [f"r.csv: {len(known)} of {len(known)} rows join a forecast"] * (len(known) > 0)
    assert scored() == as_scored(ledger)


def test_games_that_nobody_forecast_are_counted_once_as_their_spellings_are_learned(project):
    ledger = games(days=12).drop(columns="match_id")
    results = ledger[["kickoff", "home", "away", *SCORES]].assign(home=ledger["home"] + " Owls")
    for day in pd.date_range("2026-03-07T09:00", periods=3, freq="3D"):
        known = "--results", project.write("r.csv", results[results["kickoff"] < day])
        forecasts = ledger[ledger["kickoff"].between("2026-03-05", day)].drop(columns=SCORES)
        assert " is now " not in seal_at(project, day.isoformat(), forecasts, *known).err
    assert len(load_bundle(latest(), Reading()).dataset.ledger) == len(ledger)


def test_team_renamed_in_a_file_a_day_is_one_team_once_the_results_show_it(project):
    days = [f"2026-03-0{day},{{}},{rival}" for day, rival in enumerate(("Ash", "Elm", "Fir", "Oak"), 1)]
    header = "date,home,away,pred_margin\n"
    seal_at(project, BEFORE, header + "".join(f"{game.format('Kent')},1\n" for game in days[:2]))
    project.write(
        "r.csv", "date,home,away,actual_margin\n" + "".join(f"{game.format('KSU')},7\n" for game in days)
    )
    seal_at(
        project,
        AFTER,
        header + "".join(f"{game.format('KSU')},2\n" for game in days[2:]),
        "--results",
        "r.csv",
    )
    assert (set(counted()["home"]), scored()) == ({"KSU"}, [(1, 7), (1, 7), (2, 7), (2, 7)])
    assert manifest()["renames"] == [{"what": "team", "before": "Kent", "after": "KSU"}]


def test_yesterdays_forecasts_odds_and_results_outlast_a_file_that_lacks_them(project):
    ledger = games(days=2)
    odds = ledger[["kickoff", "home", "away"]].assign(market="spread", side="home", line=-np.arange(6) - 0.5)
    seal_at(project, "2026-03-02T09:00", ledger[:3], "--odds", project.write("o.csv", odds.iloc[[0, 1, 5]]))
    seal_at(project, MIDWAY, ledger[3:], "--odds", project.write("o.csv", odds.iloc[[2, 3, 4]]))
    assert scored() == as_scored(ledger)
    assert {row["reason"]: row["n"] for row in project.tables()["quotes"]} == {"usable": 6}


def test_update_replaces_a_forecast_until_its_match_starts(project):
    ledger = known_at(games(days=2), BEFORE)
    seal_at(project, BEFORE, ledger)
    seal_at(project, "2026-03-01T18:00", ledger.assign(pred_margin=40))
    rows = counted()
    assert rows["pred_margin"].tolist() == [*ledger["pred_margin"][:2], 40, 40, 40, 40]
    assert rows["first_sealed"].dt.day.tolist() == [27, 27, 1, 1, 1, 1]
    project.ok("build")
    assert "2 updates to forecasts were first seen" in page_text("site/history.html")


@pytest.mark.parametrize(("now", "margin"), [("2026-03-02T04:59", 40), ("2026-03-02T05:00", 1)])
def test_bare_date_lasts_until_the_day_ends_in_the_time_zone(project, now, margin):
    project.write("site.yaml", "timezone: America/New_York")
    seal_at(project, BEFORE, "kickoff,home,away,pred_margin\n2026-03-01,Ash,Beech,1\n")
    seal_at(project, now, "kickoff,home,away,pred_margin\n2026-03-01,Ash,Beech,40\n")
    assert counted()["pred_margin"].tolist() == [margin]


@pytest.mark.parametrize(("days", "n_matches"), [(1, 3), (14, 3), (15, 4)])
def test_postponed_match_is_not_a_twin(project, days, n_matches):
    ledger = games(days=1).drop(columns="match_id")
    start_from(project, (BEFORE, known_at(ledger, BEFORE)))
    replayed = ledger[:1].assign(kickoff=ledger["kickoff"][0] + pd.Timedelta(days=days), pred_margin=40)
    seal_at(project, AFTER, replayed)
    assert len(counted()) == n_matches
    assert (as_scored(ledger[:1])[0] in scored()) == (n_matches == 3)


HEADER = "date,home,away,pred_margin,actual_margin,status\n"
FIRST_DAY = HEADER + "2026-03-01,Ash,Beech,1,,\n2026-03-01,Elm,Fir,2,,\n2026-03-01,Oak,Yew,3,,\n"
OTHERS = "2026-03-01,Elm,Fir,2,5,\n2026-03-01,Oak,Yew,3,6,\n"
PUT_OFF = f"{HEADER}{OTHERS}2026-03-01,Ash,Beech,1,,postponed\n"


def table(text):
    return pd.read_csv(io.StringIO(text))


@pytest.mark.parametrize(
    ("files", "margin"),
    [
        # The log no longer has the old date.
        (f"{OTHERS}2026-03-02,Beech,Ash,4,9,", -9),
        # Results have passed the old date by.
        ("2026-03-08,Beech,Ash,4,9,", -9),
        # Nothing says that the first leg was not played.
        ("2026-03-08,Beech,Ash,4,,", None),
        ("2026-03-16,Beech,Ash,4,,", None),
    ],
)
def test_game_replayed_at_the_other_ground_is_no_twin_and_a_return_leg_is_no_replay(project, files, margin):
    start_from(project, (BEFORE, table(FIRST_DAY)))
    seal_at(project, "2026-03-08T23:00", f"{HEADER}{files}\n")
    between_them = [pair for pair in scored() if pair[0] in (1, 4)]
    assert (between_them, kinds()) == ([(1, margin)] if margin else [(1, 0), (4, 0)], [])


def test_return_leg_taken_for_a_replay_is_set_apart_by_the_first_legs_result(project):
    start_from(project, (BEFORE, table(FIRST_DAY)))
    seal_at(project, MIDWAY, f"{HEADER}{OTHERS}2026-03-08,Beech,Ash,4,,\n")
    seal_at(project, AFTER, f"{HEADER}{OTHERS}2026-03-01,Ash,Beech,1,7,\n2026-03-08,Beech,Ash,4,9,\n")
    assert ([pair for pair in scored() if abs(pair[0]) in (1, 4)], kinds()) == ([(-4, -9), (1, 7)], [])


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize(("played", "expected"), [("2026-03-08", (4, 9)), ("2026-03-01", (1, 9))])
def test_postponed_game_is_forecast_afresh_unless_it_was_played_after_all(project, ids, played, expected):
    def log(text):
        return table(text).pipe(lambda rows: rows.assign(match_id=rows["home"]) if ids else rows)

    afresh = f"{HEADER}{OTHERS}2026-03-08,Ash,Beech,4,,\n"
    start_from(project, (BEFORE, log(FIRST_DAY)), ("2026-03-02T09:00", log(PUT_OFF)), (MIDWAY, log(afresh)))
    assert manifest()["totals"] == {"called_off": 1, "replayed": 1}
    seal_at(project, AFTER, log(f"{HEADER}{OTHERS}{played},Ash,Beech,4,9,\n"))
    settled = counted().dropna(subset="actual_margin")
    assert set(zip(settled["pred_margin"], settled["actual_margin"], strict=True)) == {
        (2, 5),
        (3, 6),
        expected,
    }
    assert (settled["first_sealed"].notna().all(), kinds()) == (True, [])


@pytest.mark.parametrize(
    ("row", "margin"), [("2026-03-08,Beech,Ash,4,9,", -9), ("2026-03-04,Ash,Beech,4,,", 0)]
)
def test_postponed_game_is_not_forecast_afresh_once_its_new_date_has_come(project, row, margin):
    start_from(project, (BEFORE, table(FIRST_DAY)), ("2026-03-02T09:00", table(PUT_OFF)))
    seal_at(project, "2026-03-08T23:00", f"{HEADER}{row}\n")
    assert scored() == [(1, margin), (2, 5), (3, 6)]


def test_result_against_a_late_replacement_settles_nothing_until_the_name_proves_the_same(project):
    ledger = games(days=2).drop(columns="match_id")
    seal_at(project, BEFORE, known_at(ledger, BEFORE)[:3])
    results = ledger[["kickoff", "home", "away", *SCORES]][:3].replace({"Ash Town": "Rovers"})
    files = known_at(ledger, BEFORE)[3:], "--results", project.write("r.csv", results)
    seal_at(project, "2026-03-02T09:00", *files)
    assert counted()["home_score"].count() == 2
    project.write("site.yaml", "aliases: {Rovers: Ash Town}")
    seal_at(project, "2026-03-02T10:00", *files)
    assert counted()["home_score"].count() == 3
    project.write("site.yaml", "")
    seal_at(project, "2026-03-02T11:00", *files)
    assert len(load_bundle(latest(), Reading()).dataset.ledger) == 6


def test_total_alone_settles_a_sealed_forecast_and_its_correction_is_named(project):
    row = "date,home,away,pred_total,actual_total\n2026-03-01,Ash,Beech,140,{}\n"
    seal_at(project, BEFORE, row.format(""))
    assert "1 game newly settled" in seal_at(project, MIDWAY, row.format(151)).err
    seal_at(project, AFTER, row.format(115))
    assert [(found["before"], found["after"]) for found in manifest()["findings"]] == [
        ("total 151", "total 115")
    ]


def test_second_game_of_a_double_header_and_the_womens_game_are_other_matches(project):
    first = games(days=1)[:1].drop(columns="match_id").assign(competition="Men")
    seal_at(project, "2026-03-01T18:00", first)
    second = first.assign(
        kickoff=pd.Timestamp("2026-03-01T20:00"), pred_margin=7, home_score=np.nan, away_score=np.nan
    )
    seal_at(project, "2026-03-01T18:30", second)
    seal_at(project, "2026-03-01T19:00", second.assign(competition="Women", pred_margin=9))
    assert counted()["pred_margin"].tolist() == [first["pred_margin"][0], 7, 9]


@pytest.mark.parametrize("ids", [True, False])
def test_result_typed_with_next_years_date_sets_no_time_and_does_no_lasting_harm(project, ids):
    ledger = known_at(games(days=8), MIDWAY).drop(columns=["match_id"] * (not ids))
    mistyped = ledger.copy()
    mistyped.loc[4, "kickoff"] += pd.DateOffset(years=1)
    run = project.ok("report", project.write("ledger.csv", mistyped))
    assert "line 6" in run.err
    assert json.loads(run.out)["snapshot"]["id"] == "2026-03-04T21:00Z"
    seal_at(project, MIDWAY, mistyped)
    seal_at(project, NEXT_DAY, ledger)
    assert (scored(), kinds(), set(counted()["kickoff"].dt.year)) == (as_scored(ledger), [], {2026})


@pytest.mark.parametrize("years", [-1, 1])
def test_open_game_with_a_mistyped_year_is_neither_an_alteration_nor_doubled(project, years):
    ledger = games(days=6).drop(columns="match_id")
    start_from(project, ("2026-03-04T09:00", known_at(ledger, "2026-03-04T09:00")[:12]))
    mistyped = known_at(ledger, MIDWAY)[12:15]
    mistyped.loc[13, "kickoff"] += pd.DateOffset(years=years)
    assert ("check the year" in seal_at(project, MIDWAY, mistyped).err) == (years < 0)
    seal_at(project, AFTER, ledger[9:])
    assert (scored(), manifest()["totals"]) == (as_scored(ledger), {"moved": 1})


def test_game_postponed_for_months_in_a_log_with_no_ids_is_not_doubled(project):
    ledger = games(days=3).drop(columns="match_id")
    seal_at(project, BEFORE, known_at(ledger, BEFORE))
    ledger.loc[4, "kickoff"] += pd.Timedelta(days=50)
    seal_at(project, AFTER, ledger)
    assert (scored(), kinds()) == (as_scored(ledger), [])


def test_postponement_amid_series_is_known_by_its_forecast_and_the_results_that_pass_it_by(project):
    series = [f"2026-03-0{day},Ash,Beech,{day}" for day in range(1, 5)]
    header = "date,home,away,pred_margin,actual_margin\n"
    seal_at(project, BEFORE, header + "".join(f"{row},\n" for row in (*series, "2026-03-01,Elm,Fir,7")))
    seal_at(project, MIDWAY, header + "".join(f"{row},9\n" for row in series))
    seal_at(project, AFTER, header + "2026-03-08,Elm,Fir,7,2\n")
    assert scored() == [(1, 9), (2, 9), (3, 9), (4, 9), (7, 2)]


def test_playoff_games_whose_results_come_together_later_are_not_one_game_postponed(project):
    header = "date,home,away,pred_margin,actual_margin\n"
    seal_at(project, BEFORE, f"{header}2026-02-20,Elm,Fir,1,2\n")
    for day in (1, 3):
        seal_at(project, f"2026-03-0{day}T09:00", f"{header}2026-03-0{day},Ash,Beech,{day + 1},\n")
    seal_at(project, AFTER, f"{header}2026-03-01,Ash,Beech,2,8\n2026-03-03,Ash,Beech,4,-4\n")
    assert (scored(), kinds()) == ([(1, 2), (2, 8), (4, -4)], [])


@pytest.mark.parametrize("results_apart", [False, True])
def test_series_that_opens_the_record_is_set_apart_once_its_results_come(project, results_apart):
    ledger = pd.DataFrame({"kickoff": [f"2026-03-0{day}" for day in (1, 4, 7)], "home": "Ash", "away": "Fir"})
    ledger = ledger.assign(pred_margin=[2, 4, 6], home_score=[78, 66, 71], away_score=70)
    for game, day in enumerate(ledger["kickoff"]):
        eve = pd.Timestamp(day) - pd.Timedelta(hours=15)
        seal_at(project, eve.isoformat(), today := ledger[game : game + 1].drop(columns=SCORES))
    results = "--results", project.write("r.csv", ledger.drop(columns="pred_margin"))
    seal_at(project, AFTER, *((today, *results) if results_apart else (ledger,)))
    assert (scored(), kinds()) == (as_scored(ledger), [])
    assert counted()["first_sealed"].notna().all()
    assert json.loads(project.run("diff", "--json").out)["n_findings"] == 0


def test_first_forecast_after_a_record_of_lines_alone_is_no_finding_though_it_equals_the_line(project):
    lines = "date,home,away,actual_margin,spread_line\n2026-03-01,Ash,Fir,9,-3\n2026-03-07,Elm,Oak,,-2\n"
    seal_at(project, MIDWAY, lines)
    seal_at(project, NEXT_DAY, "date,home,away,pred_margin\n2026-03-07,Elm,Oak,2\n")
    assert kinds() == []


def test_new_names_in_todays_file_alone_are_merged_as_the_terminal_says(project):
    ledger, names = games(days=2).drop(columns="match_id"), {"competition": "Cup", "model": "elo"}
    seal_at(project, MIDWAY, ledger[:3])
    advice = seal_at(project, NEXT_DAY, known_at(games(days=8), NEXT_DAY)[18:].assign(**names)).err
    assert all(f'once more with "{name}" as their {what}' in advice for what, name in names.items())
    assert "once more" not in seal_at(project, AFTER, ledger[:3].assign(**names)).err
    assert (counted()[list(names)].to_dict("records"), kinds()) == ([names] * 9, [])


@pytest.mark.parametrize(("was", "first_held", "leagues"), [(None, 6, 2), (None, 3, 1), ("Cup", 3, 1)])
def test_results_under_a_leagues_new_name_settle_its_sealed_games(project, was, first_held, leagues):
    ledger = games(days=3).assign(competition="The Cup")
    forecasts = ledger.drop(columns=SCORES)
    start_from(project, (BEFORE, forecasts[:6].assign(competition=was, pred_margin=40)))
    results = project.write("r.csv", ledger[:3][["competition", "kickoff", "home", "away", *SCORES]])
    seal_at(project, "2026-03-02T09:00", forecasts[first_held:], "--results", results)
    rows = counted()
    assert (len(rows), rows["competition"].nunique()) == (9, leagues)
    assert rows["home_score"].dropna().tolist() == ledger["home_score"][:3].tolist()


def test_double_header_that_only_its_scores_reveal_keeps_each_forecast_with_its_game(project):
    header = "date,home,away,pred_margin,actual_margin\n"
    seal_at(project, BEFORE, f"{header}2026-03-01,Ash,Beech,1,\n2026-03-01,Ash,Beech,2,\n")
    seal_at(project, "2026-03-02T09:00", f"{header}2026-03-01,Ash,Beech,1,4\n2026-03-01,Ash,Beech,2,9\n")
    assert scored() == [(1, 4), (2, 9)]


@pytest.mark.parametrize(
    ("forecasts", "expected"),
    [(["7,1", "-2,2"], [(-2, -3), (7, 8)]), (["-2,2"], [(-2, -3)]), (["-2,"], [(-2, 0)])],
)
def test_sealed_double_header_is_settled_by_game_number_and_never_by_a_guess(project, forecasts, expected):
    header, other = "date,home,away,pred_margin,game_number\n", "2026-03-01,Elm,Fir,5,\n"
    seal_at(project, BEFORE, header + other + "".join(f"2026-03-01,Ash,Beech,{row}\n" for row in forecasts))
    results = "date,home,away,home_score,away_score,game_number\n2026-03-01,Elm,Fir,2,1,\n"
    project.write("r.csv", f"{results}2026-03-01,Ash,Beech,9,1,1\n2026-03-01,Ash,Beech,1,4,2\n")
    seal_at(project, MIDWAY, header + other, "--results", "r.csv")
    assert scored() == sorted([*expected, (5, 1)])


def test_diff_takes_an_update_sealed_before_kickoff_as_proved(project):
    ledger = games(days=1)
    seal_at(project, BEFORE, known_at(ledger, BEFORE).assign(pred_margin=40))
    seal_at(project, "2026-02-28T12:00", known_at(ledger, BEFORE))
    seal_at(project, AFTER, ledger)
    found = json.loads(project.run("diff", "2026-02-27", "2026-05-01", "--json").out)
    assert (found["forecasts_revised"], found["n_unproven"], found["n_findings"]) == (3, 0, 0)


def test_nothing_new_seals_nothing_and_two_changes_in_a_minute_seal_twice(project):
    ledger = games(days=2)
    assert seal_at(project, AFTER, ledger[:3]).out == "2026-05-01T12:00Z\n"
    again = seal_at(project, "2026-05-09T12:00", ledger[:3])
    assert (again.out, "nothing was sealed" in again.err) == ("2026-05-01T12:00Z\n", True)
    assert seal_at(project, AFTER, ledger).out == "2026-05-01T12:01Z\n"
    project.ok("verify")


def test_days_that_pass_without_a_result_are_sealed_so_that_it_becomes_overdue(project):
    ledger = known_at(games(days=1), BEFORE)
    for now in (BEFORE, "2026-03-05T12:00"):
        seal_at(project, now, ledger)
    assert project.tables()["summary"][0]["n_overdue"] == 3


def test_newer_files_are_noticed_and_can_be_previewed(project):
    ledger = games(days=2)
    project.write("site.yaml", "ledger: ledger.csv")
    settings = load_settings(project.folder)
    seal_at(project, AFTER, ledger[:3])
    assert not files_have_changed(project.folder, settings.reading)
    project.write("ledger.csv", ledger[3:])
    assert files_have_changed(project.folder, settings.reading)
    with clock(AFTER):
        assert as_scored(preview(project.folder, settings).dataset.ledger) == as_scored(ledger)
    assert scored() == as_scored(ledger[:3])
