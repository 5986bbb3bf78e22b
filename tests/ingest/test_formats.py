"""However a table was saved, it gives the figures of the clean file."""

import gzip
import io
import json

import openpyxl
import pandas as pd
import pytest
from reading import left_out

from site_builder.project.text import decode

HEADER = "date,home,away,pred_margin,sigma,home_score,away_score\n"
ROWS = "2024-01-13,Peñarol,Köln,3.5,10.5,70,60\n"
ROWS += "2024-01-14,Köln,Bath,-1.5,9.5,55,65\n2024-01-15,Bath,Ayr,2,11,,\n"
CLEAN = HEADER + ROWS
FRAME = pd.read_csv(io.StringIO(CLEAN))
DATED = FRAME.assign(date=pd.to_datetime(FRAME["date"]))


def saved(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def workbook(merge=None, **tabs):
    book = openpyxl.Workbook()
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    if merge:
        tab.merge_cells(merge)
    return saved(book.save)


CELLS = [line.split(",") for line in CLEAN.splitlines()]
FORMS = {
    "mark.csv": CLEAN.encode("utf-8-sig"),
    "windows.csv": CLEAN.encode("cp1252"),
    "unicode.txt": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "crlf.csv": CLEAN.replace("\n", "\r\n"),
    "mac.csv": CLEAN.replace("\n", "\r"),
    "european.csv": CLEAN.replace(",", ";").replace(".", ","),
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "spaced.csv": CLEAN.replace(",", ", "),
    "title.csv": "My picks, 2024\n\n" + CLEAN,
    "gaps.csv": CLEAN.replace("\n", "\n\n,,,\n"),
    "commas.csv": HEADER + ROWS.replace("\n", ",,\n"),
    "header.csv": " Date ,HOME,Away,Pred Margin,Sigma,Home Score,away-score\n" + ROWS,
    "units.csv": HEADER + ",,,(points),(points),-,-\n" + ROWS,
    "totals.csv": CLEAN + "Total,,,4,31,125,125\nUpdated every Monday\n",
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "appended.csv": CLEAN.replace("2024-01-15", HEADER + "2024-01-15"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "typed.parquet": saved(DATED.to_parquet),
    "typed.xlsx": saved(lambda file: DATED.to_excel(file, index=False)),
    "tabs.xlsx": workbook(notes=[["Read me"]], one=[["Picks"], [], *CELLS[:2]], two=[CELLS[0], *CELLS[2:]]),
    "lines.jsonl": FRAME.to_json(orient="records", lines=True),
    "INDENTED.JSON": FRAME.to_json(orient="records", indent=1),
    "columns.json": DATED.to_json(date_format="iso"),
    "split.json": FRAME.to_json(orient="split"),
    "wrapped.json": json.dumps({"by": "me", "games": json.loads(FRAME.to_json(orient="records"))}),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FORMS)
def test_same_figures_as_the_clean_file(project, name):
    clean = project.tables(project.write("clean.csv", CLEAN))
    assert clean["summary"][0]["rmse"] == pytest.approx(((6.5**2 + 8.5**2) / 2) ** 0.5)
    assert project.tables(project.write(name, FORMS[name])) == clean


def test_date_merged_down_a_workbook_belongs_to_each_row(project):
    tables = project.tables(project.write("l.xlsx", workbook("A2:A3", games=CELLS[:3])))
    assert [row["kickoff"] for row in tables["latest_forecasts"]] == ["2024-01-13"] * 2


def test_model_named_average_is_not_taken_for_a_totals_row(project):
    tables = project.tables(
        project.write("l.csv", "model,id,pred_margin,actual_margin\nAverage,,1,2\nAverage,,3,-1\n")
    )
    assert (tables["summary"][0]["n_scored"], left_out(tables)) == (2, {})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    ["a", "title: São Paulo\n", "ÅÄÖ", "a;b\n-3½;±\n", "a,b\n\x07\x1b[31m,é\n", "# coding: cp1252\nKöln"],
)
def test_short_and_odd_text_is_decoded(text, encoding):
    assert decode(text.encode(encoding), "file") == text


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("l.csv", "", "empty"),
        ("l.csv", HEADER, "only a header"),
        ("l.csv", HEADER + '2024-01-13,"Ayr,Bath,1,9,2,1\n', "line 2: a quote mark"),
        ("l.csv", CLEAN + "2024-01-16,Ayr,Bath,1,5,9,2,1\n", "line 5: there are 8 cells"),
        ("l.jsonl", '{"p_home": 0.5}\n{"p_home": }\n', "line 2"),
        ("l.csv.gz", FORMS["packed.csv.gz"][:-12], "l.csv.gz"),
        ("l.xlsx", FORMS["typed.xlsx"][:900], "cannot be read"),
        ("l.parquet", FORMS["typed.parquet"][:900], "cannot be read"),
    ],
    ids=range(8),
)
def test_damaged_file_is_refused_with_the_cause(project, name, content, words):
    assert words in project.error("report", project.write(name, content))


def test_line_numbers_count_titles_blank_lines_and_cells_that_span_lines(project):
    text = 'My picks\n\nhome,away,p_home\n"Ayr\nUnited",Bath,.5\n\nCork,Deal,high\n'
    assert 'line 7, column "p_home": "high"' in project.error("report", project.write("l.csv", text))
