"""Input past a limit is refused before it is loaded."""

import gzip
import time

import pyarrow as pa
import pytest
from pyarrow import parquet


def refusal(project, *arguments):
    start = time.process_time()
    message = project.error("report", *arguments)
    assert time.process_time() - start < 2
    return message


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
