"""However a table was saved, it gives the figures of the clean file."""

import gzip
import io
import json
import re

import openpyxl
import pandas as pd
import pytest
from reading import dataset_of, left_out

from site_builder.errors import InputError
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
    "season.csv": CLEAN + "SEASON TOTAL,,,4,31,125,125\n",
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "appended.csv": CLEAN.replace("2024-01-15", HEADER + "2024-01-15"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "typed.parquet": saved(DATED.to_parquet),
    "typed.xlsx": saved(lambda file: DATED.to_excel(file, index=False)),
    "tabs.xlsx": workbook(notes=[["Read me"]], one=[["Picks"], [], *CELLS[:2]], two=[CELLS[0], *CELLS[2:]]),
    "lines.jsonl": FRAME.to_json(orient="records", lines=True),
    "edited.json": "```json\n// mine\n" + FRAME.to_json(orient="records").replace("}", ",}") + "\n```\n",
    "edited.jsonl": "# mine\n" + FRAME.to_json(orient="records", lines=True).replace("}\n", "},\n"),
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
        ("l.db", b"SQLite format 3\0", "Export its table"),
        ("l.csv", HEADER, "only a header"),
        ("l.csv", HEADER + '2024-01-13,"Ayr,Bath,1,9,2,1\n', "line 2: a quote mark"),
        ("l.csv", CLEAN + "2024-01-16,Ayr,Bath,1,5,9,2,1\n", "line 5: there are 8 cells"),
        ("l.jsonl", '{"p_home": 0.5}\n{"p_home": }\n', "line 2"),
        ("l.csv.gz", FORMS["packed.csv.gz"][:-12], "l.csv.gz"),
        ("l.xlsx", FORMS["typed.xlsx"][:900], "cannot be read"),
        ("l.parquet", FORMS["typed.parquet"][:900], "cannot be read"),
    ],
    ids=range(9),
)
def test_damaged_file_is_refused_with_the_cause(project, name, content, words):
    assert words in project.error("report", project.write(name, content))


def test_line_numbers_count_titles_blank_lines_and_cells_that_span_lines(project):
    text = 'My picks\n\nhome,away,p_home\n"Ayr\nUnited",Bath,.5\n\nCork,Deal,high\n'
    assert 'line 7, column "p_home": "high"' in project.error("report", project.write("l.csv", text))


def test_spreadsheet_error_is_not_a_blank(project):
    for column, error in ((3, "#DIV/0!"), (1, "#REF!")):
        cells = [CELLS[0], [error if at == column else cell for at, cell in enumerate(CELLS[1])], CELLS[2]]
        for name, content in (("l.xlsx", workbook(games=cells)), ("l.csv", "\n".join(map(",".join, cells)))):
            assert f'2, column "{CELLS[0][column]}": "{error}"' in project.error(
                "report", project.write(name, content)
            )


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("team", ["Atlético", "Košice", "Зенит", "O’Higgins", "鹿島"])
def test_stray_byte_in_utf8_garbles_no_name(project, mark, team):
    text = f"date,home,away,p_home\n2024-01-13,{team},Alavés,0.6\n".encode()
    project.write("l.csv", mark + text + b"2024-01-20,Alav\xe9s,Ayr,0.4\n")
    ledger = dataset_of("l.csv").ledger
    assert ledger[["home", "away"]].to_numpy().tolist() == [[team, "Alavés"], ["Alavés", "Ayr"]]
    assert ledger["kickoff"].notna().all()


def test_bytes_that_fit_no_encoding_are_named_by_their_line():
    with pytest.raises(InputError, match="line 3: this is not text"):
        decode("home\nСпартак с\n".encode() + b"Caf\xe9\n", "l.csv")


@pytest.mark.parametrize(
    ("encoding", "team"),
    [
        *(("cp1251", "Зенит"), ("koi8-r", "Спартак"), ("cp1253", "Άρης"), ("cp1250", "Wisła Kraków")),
        *(("cp1254", "Beşiktaş"), ("cp1254", "İstanbul Başakşehir"), ("cp1254", "Kasımpaşa")),
    ],
)
def test_other_code_page_is_refused_until_it_is_named(project, encoding, team):
    project.write("l.csv", CLEAN.replace("Peñarol", team).replace("Köln", "Cork").encode(encoding))
    assert re.search("line 2.*--encoding", project.error("report", "l.csv"))
    assert team in json.dumps(project.tables("l.csv", "--encoding", encoding), ensure_ascii=False)


@pytest.mark.parametrize(
    "team",
    [
        "Þór",
        "Breiðablik",
        "Ýmir",
        "Jyväskylä",
        "Hämeenlinna",
        "São João",
        "Nîmes – « Crocos »",
        "RENÉ’S",
        "Ægir",
    ],
)
def test_western_names_still_open_as_windows_1252(project, team):
    project.write("l.csv", f"home,away,p_home\n{team},Köln,0.6\n".encode("cp1252"))
    assert dataset_of("l.csv").ledger["home"].tolist() == [team]


def test_encoding_setting_leaves_unicode_files_alone():
    assert decode("Зенит".encode(), "l.csv", "cp1251") == "Зенит"


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("l.csv", "{},.6,{}\n", "7,0,6,home\n"),
        ("l.jsonl", '{{"id": {}, "p_home": 0.6, "outcome": "{}"}}\n', '{"id": 7, "p_ho\n'),
    ],
)
def test_one_broken_line_in_a_long_file_is_left_out_and_named(project, name, good, bad):
    lines = ["id,p_home,outcome\n"] * (name == "l.csv") + [good.format(n, "HHA"[n % 3]) for n in range(150)]
    run = project.ok("report", project.write(name, "".join([*lines[:20], bad, *lines[20:]])))
    tables = json.loads(run.out)["tables"]
    assert (tables["scores"][0]["n"], left_out(tables)) == (150, {"unreadable": 1})
    assert "line 21" in run.err


def test_header_that_changes_its_order_part_way_down_stops(project):
    turned = HEADER.replace("home_score,away_score", "away_score,home_score")
    message = project.error(
        "report", project.write("l.csv", CLEAN + turned + "2024-02-01,Ayr,Bath,1,9,2,1\n")
    )
    assert "line 5" in message and "another order" in message
