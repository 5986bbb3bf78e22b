"""Numbers, words and times, as people type them."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from reading import ledger_of

from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.values.numbers import read_numbers
from site_builder.ingest.values.scores import read_scores
from site_builder.ingest.values.words import read_ids


def column(project, field, values, **options):
    text = f"{field};pred_total;p_home\n" + "".join(f"{value};{n};0.5\n" for n, value in enumerate(values))
    return ledger_of(project, text, **options)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("−3.5", -3.5),
        ("+3.5", 3.5),
        ("3,5", 3.5),
        ("PK", 0),
        ("-3½", -3.5),
        ("(2)", -2),
        ("2-", -2),
        ("1e1", 10),
        ("np.float64(-2.5)", -2.5),
        ("[2.5]", 2.5),
    ],
)
def test_numbers(project, typed, meant):
    assert column(project, "pred_margin", [typed])["pred_margin"].tolist() == [meant]


@pytest.mark.parametrize("cells", ["55%\n7%", "55\n7", "55 %\n0.07", "55\n7%\n"])
def test_percentages(project, cells):
    assert ledger_of(project, f"p_home\n{cells}\n")["p_home"].tolist() == [0.55, 0.07]


def test_one_stray_value_does_not_make_a_column_percentages(project):
    message = project.error("report", project.write("l.csv", "p_home\n0.5\n55\n0.4\n"))
    assert 'line 3, column "p_home": "55" is not a probability' in message


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (["13/08/16", "01/09/16"], ["2016-08-13", "2016-09-01"]),
        (["8/13/2016", "1/9/2016"], ["2016-08-13", "2016-01-09"]),
        (
            ["Sat, Aug 13, 2016", "1 September 2016", "20160902", "42616"],
            ["2016-08-13", "2016-09-01", "2016-09-02", "2016-09-03"],
        ),
        (
            ["2024-03-01T20:00-05:00", "2024-03-01 20:00+0530", "2024-03-01 20:00"],
            ["2024-03-02 01:00", "2024-03-01 14:30", "2024-03-01 20:00"],
        ),
        (
            ["2024-07-01 7:30 PM ET", "2024-07-01 12:05am", "2024-07-01 13:00 UTC-6"],
            ["2024-07-01 23:30", "2024-07-01 00:05", "2024-07-01 19:00"],
        ),
        (
            ["2026-03-14 19:30 AEDT", "2026-03-14 1:30 PDT", "2026-03-14 2:30 MT", "2026-03-14 5:30 pm KST"],
            ["2026-03-14 08:30"] * 4,
        ),
        (
            ["202603141930", "20260314_193000", "2026-03-14T19-30-00Z", "2026-03-14T19:30:00+00:00Z"],
            ["2026-03-14 19:30"] * 4,
        ),
        (
            ["Sat Mar 14 19:00:00 UTC 2026", "Sat Mar 14 2026 15:00:00 GMT-0400 (EDT)", "14 Mar 2026 7 p.m."],
            ["2026-03-14 19:00"] * 3,
        ),
        (["14 de enero de 2026", "14. Dez 2026", "14 août 2026"], ["2026-01-14", "2026-12-14", "2026-08-14"]),
        (["20260225.0", "20260226"], ["2026-02-25", "2026-02-26"]),
        (["1700000000", "1700000000000"], ["2023-11-14 22:13:20"] * 2),
    ],
)
def test_times(project, typed, meant):
    assert column(project, "kickoff", typed)["kickoff"].tolist() == list(map(pd.Timestamp, meant))


def test_timezone_places_only_the_times_that_have_no_offset(project):
    typed = ["2024-01-10 19:00", "2024-07-10 19:00", "2024-07-10T19:00Z", "2024-07-10"]
    ledger = column(project, "kickoff", typed, timezone="America/New_York")
    assert ledger["kickoff"].dt.strftime("%d %H").tolist() == ["11 00", "10 23", "10 19", "10 00"]
    assert ledger["kickoff_is_date"].tolist() == [False, False, False, True]


def test_date_and_time_in_separate_columns(project):
    ledger = ledger_of(
        project, "Time (ET),Date,p_home\n7:30 PM,2024-01-10 00:00:00,.5\nTBD,2024-01-12 00:00:00,.6\n"
    )
    assert ledger["kickoff"].tolist() == [pd.Timestamp("2024-01-11 00:30"), pd.Timestamp("2024-01-12")]
    assert ledger["kickoff_is_date"].tolist() == [False, True]


def test_full_kickoff_is_not_overwritten_by_a_local_clock_beside_it(project):
    ledger = ledger_of(project, "kickoff,time,p_home\n2024-01-11T00:30Z,7:30 PM,.5\n")
    assert ledger["kickoff"].tolist() == [pd.Timestamp("2024-01-11 00:30")]


def test_day_against_month_is_never_guessed(project):
    project.write("l.csv", "date,p_home\n01/02/2024,.5\n03/04/2024,.6\n")
    assert "date_order" in project.error("report", "l.csv")
    latest = project.tables("l.csv", "--date-order", "day_first")["latest_forecasts"]
    assert {row["kickoff"] for row in latest} == {"2024-02-01", "2024-04-03"}


@pytest.mark.parametrize(
    "typed", ["08/13/16", "2016-02-30", "soon", "2016-08-14 25:00", "2016-08-14 9:00 XYZ"]
)
def test_date_that_does_not_fit_its_column_is_an_error(project, typed):
    text = f"date,p_home\n13/08/16,.5\n14/08/16,.5\n{typed},.5\n"
    assert f'line 4, column "date": "{typed}"' in project.error("report", project.write("l.csv", text))


def test_names_and_ids_are_text(project):
    project.write("l.csv", "match_id,home,away,p_home,outcome\n007,NA,None,.6,home\n7,null,NA,.7,away\n")
    latest = project.tables("l.csv")["latest_forecasts"]
    assert {(row["match_id"], row["home"], row["away"]) for row in latest} == {
        ("007", "NA", "None"),
        ("7", "null", "NA"),
    }


def test_season_that_a_spreadsheet_took_for_a_number(project):
    assert set(column(project, "season", ["2,026", "2026.0", "2026"])["season"]) == {"2026"}


def test_one_run_lists_ten_problems_from_several_columns_and_counts_the_rest(project):
    text = "pred_margin,sigma,p_home\n" + "x,9,.5\n" * 4 + "1,0,.5\n" * 4 + "1,9,-1\n" * 4
    *listed, rest = project.error("report", project.write("l.csv", text)).partition("Error: ")[2].splitlines()
    assert [line.split('"')[1] for line in listed] == ["pred_margin"] * 4 + ["sigma"] * 4 + ["p_home"] * 2
    assert "2 more" in rest


@pytest.mark.parametrize(
    ("header", "row", "words"),
    [
        ("home_score,away_score", "3,", "has no away_score"),
        ("home_score,away_score", "-1,-1", "is not a score"),
        ("home_score,away_score,outcome", "3,1,away", "disagrees with the score"),
        ("home_score,away_score,actual_margin", "3,1,-2", "is not home_score minus away_score"),
        ("home,away,outcome", "Ayr,Bath,Cork", "is not an outcome"),
        ("home_games_played,outcome", "2.5,home", "is not a count"),
    ],
)
def test_impossible_row_is_an_error(project, header, row, words):
    assert words in project.error("report", project.write("l.csv", f"p_home,{header}\n.5,{row}\n"))


WINTER = pd.date_range("2025-12-20", periods=8, freq="3D")


@pytest.mark.parametrize("form", ["%y-%m-%d", "%y/%m/%d", "%d-%m-%y", "%m-%d-%y", "%d.%m.%y", "%d-%b-%y"])
@pytest.mark.parametrize(
    "days", [WINTER, WINTER[:4].union(WINTER[:1] - pd.Timedelta(days=5))], ids=["2 years", "1"]
)
def test_two_digit_year_is_told_from_the_day_by_how_close_the_dates_lie(project, form, days):
    assert column(project, "kickoff", days.strftime(form))["kickoff"].tolist() == days.tolist()


def test_one_day_with_dashes_may_be_year_first_and_is_never_guessed(project):
    assert "--date-order year_first" in project.error(
        "report", project.write("l.csv", "date,p_home\n25-10-20,.5\n")
    )
    for order, day in {"year_first": "2025-10-20", "day_first": "2020-10-25"}.items():
        assert column(project, "kickoff", ["25-10-20"], date_order=order)["kickoff"][0] == pd.Timestamp(day)


def cells(values):
    return Sheet("l.csv", ["cell"], [pa.chunked_array([values])], np.arange(len(values)) + 2)


def test_id_that_was_saved_as_a_float():
    assert read_ids(cells(["401", "401.0", "007", "007.0", "4.10"]), 0).tolist() == [
        *("401", "401", "007", "007.0", "4.10")
    ]
    assert read_ids(cells([202401011230.0]), 0).tolist() == ["202401011230"]


@pytest.mark.parametrize(
    "typed", ["3-2 (OT)", "3-2 2OT", "3:2 SO", "3–2 a.e.t.", "3:2 n.V. (1:1)", "3-2 F/OT"]
)
def test_overtime_mark(typed):
    assert np.array(read_scores(cells([typed, "1-0"]), 0)).T.tolist() == [[3, 2, 1], [1, 0, 0]]


def test_sheet_reads_bad_cells_as_empty_and_says_why():
    sheet = cells(["1", "x", "3"])
    assert np.isnan(read_numbers(sheet, 0)).tolist() == sheet.unreadable().tolist() == [False, True, False]
    kept = sheet.keep(np.array([False, True, True]))
    assert str(kept.unreadable_error()).startswith('l.csv, line 3, column "cell": "x" is not a usable number')


@pytest.mark.parametrize(
    "typed", ["St John’s Café", "st john's cafe", "St John's\tCafé\0", "\x1b[32mSt John's Café\x1b[0m"]
)
def test_name_is_one_team_however_it_was_typed(project, typed):
    ledger = ledger_of(project, f"home,away,p_home\nSt John's Café,Ayr,.5\n{typed},Bath,.5\n")
    assert ledger["home"].tolist() == ["St John's Café"] * 2


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((level, [1, 1, 1]) for level in ("1-1 (4-3 pens)", "1-1 aet, 4-3 on penalties", "1 (4) - 1 (3)")),
        *((plain, [2, 1, 0]) for plain in ("2 x 1", "2-1 FT", "Final: 2-1", "2-1 (HT 1-0)")),
        ("3-2 F/10", [3, 2, 1]),
    ],
)
def test_score_with_a_note(typed, meant):
    sheet = Sheet("l.csv", ["score"], [pa.chunked_array([[typed, "3-2 OT"]])], np.arange(2))
    assert [values[0] for values in read_scores(sheet, 0)] == meant


def test_outcome_in_other_spellings(project):
    typed = ["HOME(1)", "home-win", "Local", "Empate", "AwayWin", "visitante"]
    ledger = ledger_of(project, "p_home,p_draw,outcome\n" + "".join(f".4,.3,{word}\n" for word in typed))
    assert ledger["outcome"].tolist() == [0, 0, 0, 1, 2, 2]
