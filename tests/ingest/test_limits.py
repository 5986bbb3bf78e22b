"""Input past a limit is refused before it is loaded."""

import gzip
import json
import os
import subprocess
import sys

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet


def refusal(project, *arguments):
    return project.error("report", *arguments)


def peak_memory(name):
    """What `report` printed, and the most bytes that its process held."""
    command = [sys.executable, "-m", "site_builder", "report", name]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        printed = process.stderr.read()
        return printed, os.wait4(process.pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def stray_cell(project):
    book = openpyxl.Workbook()
    book.active.append(["p_home", "outcome"])
    book.active.append([0.6, "home"])
    book.active["CQ1048576"] = "x"
    book.save("l.xlsx")
    return "l.xlsx"


def a_key_a_line(project):
    lines = ({"id": n, "p_home": 0.6, "outcome": "HHA"[n % 3], "extra": {f"k{n}": 1}} for n in range(12_000))
    return project.write("l.jsonl", "\n".join(map(json.dumps, lines)))


def packed_line(project, start=b""):
    return project.write("l.gz", gzip.compress(start) + gzip.compress(b"a" * 2**20) * 700)


def packed_json_line(project):
    return packed_line(project, b'[{"a": "')


def repeated_text(project, column="notes"):
    text = pa.DictionaryArray.from_arrays(pa.array([0] * 3000), ["x" * 10**6])
    table = pa.table({"id": range(3000), "p_home": [0.6] * 3000, "outcome": list("HHA") * 1000, column: text})
    parquet.write_table(table, "l.parquet", compression="zstd", store_schema=False)
    return "l.parquet"


def long_array(project):
    records = gzip.compress(b'{"p_home": 0.5}, ' * 100_000)
    return project.write("l.json.gz", gzip.compress(b"[") + records * 51 + gzip.compress(b"{}]"))


@pytest.mark.skipif(not hasattr(os, "wait4"), reason="needs a process's peak memory")
@pytest.mark.parametrize(
    ("write", "words"),
    [
        (stray_cell, "reach to CQ1048576"),
        (a_key_a_line, "Scored 12,000 of 12,000"),
        (packed_line, "line 1: it is past the limit of 1 MiB"),
        (packed_json_line, "200 times its size"),
        (repeated_text, "Scored 3,000 of 3,000"),
        (long_array, "5,000,000 rows"),
    ],
)
def test_small_file_cannot_exhaust_memory(project, write, words):
    printed, peak = peak_memory(write(project))
    assert words in printed
    assert peak < 2**30


def test_parquet_column_that_is_needed_and_too_large_is_refused(project):
    assert "200 times its size" in refusal(project, repeated_text(project, "home"))


def test_coloured_empty_cell_far_from_the_table_is_no_stray(project):
    book = openpyxl.load_workbook(stray_cell(project))
    book.active["CQ1048576"].value = None
    book.active["CQ1048576"].fill = openpyxl.styles.PatternFill("solid", "FF0000")
    book.save("l.xlsx")
    assert project.tables("l.xlsx")["scores"][0]["brier"] == pytest.approx(0.16)


def test_too_many_columns(project):
    assert "5,000 columns" in refusal(project, project.write("l.csv", "p_home" + ",x" * 5000 + "\n.5\n"))


@pytest.mark.parametrize("row", [b"1\n", b'{"p_home":1}\n', b"1\r"], ids=["csv", "jsonl", "old mac"])
def test_too_many_ledger_rows(project, row):
    assert "5,000,000 rows" in refusal(project, project.write("l.txt", row * 5_000_100))


def test_too_many_rows_in_a_small_packed_file(project):
    parquet.write_table(pa.table({"p_home": pa.nulls(5_000_001, pa.int8())}), "l.parquet")
    assert "5,000,000 rows" in refusal(project, "l.parquet")
    assert "5,000,000 rows" in refusal(
        project, project.write("l.csv.gz", gzip.compress(b"1\n" * 5_000_100, 1))
    )


def test_too_many_quotes(project):
    project.write("l.csv", "match_id,p_home\nA,.5\n")
    assert "20,000,000 rows" in refusal(
        project, "l.csv", "--odds", project.write("o.csv", b"1\n" * 20_000_100)
    )


def test_file_past_two_gibibytes(project):
    with (project.folder / "l.csv").open("wb") as file:
        file.truncate(2**31 + 1)
    assert "2 GiB" in refusal(project, "l.csv")


@pytest.mark.parametrize(
    ("text", "words"),
    [("#" * 2**20 + "\n", "1 MiB"), ("title: " + "[" * 500, "20 levels")],
    ids=["long", "deep"],
)
def test_yaml_past_a_limit(project, text, words):
    project.write("site.yaml", text)
    assert words in refusal(project, "l.csv")


def test_wide_header_over_many_empty_lines(project):
    text = "p_home" + ",x" * 4000 + "\n" * 500_000
    assert "far shorter than the header" in refusal(project, project.write("l.csv", text))
