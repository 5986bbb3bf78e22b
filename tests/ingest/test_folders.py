"""A folder or a glob gives the figures of the same rows in one file."""

from pathlib import Path

import pytest
from reading import as_text

from site_builder.ingest.formats.folders import data_files
from site_builder.ingest.sheets import read_sheets
from site_builder.ingest.values.days import days_in_names
from site_builder.project.settings import Reading

HEADER = "home,away,p_home\n"


def sheets(*sources):
    return read_sheets(list(map(Path, sources)), Reading(), {"home", "away", "phome"}, 100, "forecasts")


@pytest.mark.parametrize("source", ["picks [old]", "picks [old]/*", "*/**/day-*"])
def test_daily_files_give_the_figures_and_the_summary_of_one_file(project, league, source):
    ledger = as_text(league).head(120)
    for number in range(12):
        day = ledger[10 * number : 10 * number + 10]
        if number % 4:
            project.write(
                f"picks [old]/day-{number}.csv", day.sample(frac=1, axis=1, random_state=number % 2)
            )
        else:
            project.write(f"picks [old]/more/day-{number}.json", day.to_json(orient="records"))
    for name in ("README.md", ".day-1.csv", "~$day-1.xlsx", "day-1.csv~", ".git/day-1.csv", "site/day-1.csv"):
        project.write(f"picks [old]/{name}", HEADER + "Ash,Elm,high\n")
    for name, text in {"site/report.json": "{}", "day-13.csv": "\n", "fit.json": '{"k": 20}'}.items():
        project.write(f"picks [old]/{name}", text)

    assert project.tables(source) == project.tables(project.write("one.csv", ledger))
    assert project.ok("report", source).err.count("\n") <= project.ok("report", "one.csv").err.count("\n") + 2


def test_each_row_keeps_its_file_line_and_day(project):
    project.write("p/1-Nov-2025.csv", "away,home,p_home\nElm,Ash,.3\n")
    project.write("p/31-Oct-2025.csv", HEADER + ",,(%)\nOak,Yew,.1\nTotal,,.1\n")
    project.write("p/2-Nov-2025.csv", "Picks\n" + HEADER + "Fir,Box,.4\nTotal,,.4\n")
    (sheet,) = sheets("p")
    assert sheet.text(0).to_pylist() == ["Oak", "Ash", "Fir"]
    assert [Path(name).name[:2] for name in sheet.origin.sort_values()] == ["31", "1-", "2-"]
    assert sheet.lines.tolist() == [3, 2, 3]
    assert [str(day)[:10] for day in sheet.file_day] == ["2025-10-31", "2025-11-01", "2025-11-02"]


def test_bad_cell_is_named_by_its_own_file(project):
    project.write("p/a.csv", HEADER + "Ash,Elm,.3\n")
    project.write("p/b.csv", HEADER + "Oak,Yew,.1\nFir,Box,high\n")
    assert 'b.csv, line 3, column "p_home"' in project.error("report", "p")


def test_file_that_is_given_twice_is_read_once(project):
    assert len(sheets(project.write("p/a.csv", HEADER + "Ash,Elm,.3\n"), "p", "p/*.csv")[0]) == 1


def test_week_two_comes_before_week_ten(project):
    names = [project.write(f"p/{name}.csv", HEADER) for name in ("week2", "week2-rerun", "week10")]
    assert data_files(Path("p")) == list(map(Path, names))


@pytest.mark.parametrize(("source", "words"), [("p", "holds no CSV"), ("p/*.csv", "no file matches")])
def test_nothing_to_read(project, source, words):
    project.write("p/chart.png", "")
    assert words in project.error("report", source)


@pytest.mark.parametrize(
    ("names", "days"),
    [
        (
            ["nba_20250103.csv", "2025_1_4_v2.json", "p202501051930.csv"],
            ["2025-01-03", "2025-01-04", "2025-01-05"],
        ),
        (["01-02-2025.csv", "01-13-2025.csv"], ["2025-01-02", "2025-01-13"]),
        (["01-02-2025.csv"], ["NaT"]),
        (["2025-01-03/p.csv", "2025-01-04/p.csv"], ["2025-01-03", "2025-01-04"]),
        (["2025-01-03/p.csv", "2024-25.csv", "2025-01-01_2025-02-01.csv", "20242025.csv"], ["NaT"] * 4),
    ],
)
def test_date_in_a_name(names, days):
    assert [str(day)[:10] for day in days_in_names(list(map(Path, names)), None)] == days
