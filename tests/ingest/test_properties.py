"""What must hold for any file. The examples are seeded."""

import gzip
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import as_text, assert_sealing_changes_nothing, left_out

from examples.simulate import simulate_ledger, simulate_odds

pytestmark = pytest.mark.filterwarnings("error")

SIMULATED = simulate_ledger(seasons=1, teams=20).iloc[::7]
ODDS = as_text(simulate_odds(SIMULATED))
LEDGER = as_text(SIMULATED.drop(columns=["true_margin", "true_total"]))
SHAPES = {
    "whole": LEDGER,
    "no ids": LEDGER.drop(columns=["match_id", "season", "home_games_played", "away_games_played"]),
    "no teams": LEDGER.drop(columns=["match_id", "home", "away"]),
    "bare": LEDGER[["pred_margin", "margin_sigma", "home_score", "away_score"]],
}
WRITERS = {
    "csv": lambda frame, file: frame.to_csv(file, index=False),
    "csv.gz": lambda frame, file: file.write(
        gzip.compress(frame.to_csv(index=False, sep=";", decimal=",").encode(), mtime=0)
    ),
    "parquet": lambda frame, file: frame.to_parquet(file, index=False),
    "xlsx": lambda frame, file: frame.to_excel(file, index=False),
    "json": lambda frame, file: frame.to_json(file, orient="records"),
    "jsonl": lambda frame, file: frame.to_json(file, orient="records", lines=True),
}
ALL = ("--min-games", "0")
ODD_CELLS = (
    "",
    "nan",
    "-1",
    "0",
    "1e308",
    "1e-320",
    "99999999999",
    "x",
    '"',
    "\x00",
    "9999-12-31",
    "12:00",
    "5%",
    "1/0",
    "é",
    "#",
)


def content(frame, suffix):
    WRITERS[suffix](frame, file := io.BytesIO())
    return file.getvalue()


def shuffled(frame, seed):
    return frame.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)


@pytest.mark.parametrize("shape", SHAPES)
def test_order_and_format_never_change_a_figure(project, shape):
    def tables(suffix, arrange):
        files = [project.write(f"l.{suffix}", content(arrange(SHAPES[shape]), suffix))]
        if shape == "whole":
            files += ["--odds", project.write(f"o.{suffix}", content(arrange(ODDS), suffix))]
        return files, project.tables(*files)

    _, expected = tables("csv", lambda frame: frame)
    for seed, suffix in enumerate(WRITERS):
        files, found = tables(suffix, lambda frame, seed=seed: shuffled(frame, seed))
        assert found == expected, suffix
    assert_sealing_changes_nothing(project, *files)


def rmse(ledger):
    return ((ledger["home_score"] - ledger["away_score"] - ledger["pred_margin"]) ** 2).mean() ** 0.5


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "parquet", "json", "jsonl"])
@settings(max_examples=8)
@given(random=st.randoms(use_true_random=True))
def test_damaged_bytes_give_a_report_or_a_message_that_names_the_file(project, suffix, random):
    ledger = SHAPES["bare"].head(6)
    raw, name = content(ledger, suffix), f"l.{suffix}"
    (whole,) = project.tables(project.write(name, raw))["summary"]
    assert (whole["n_scored"], whole["rmse"]) == (6, pytest.approx(rmse(ledger)))

    at = random.randrange(len(raw))
    damaged = (
        raw[:at] + random.randbytes(random.randrange(3)) + raw[at + random.choice([0, 1, 9, len(raw)]) :]
    )
    run = project.run("report", project.write(name, damaged))
    if run.status:
        assert run.status == 2
        assert name in run.err
    else:
        tables = json.loads(run.out)["tables"]
        counted = sum(row["n_scored"] for row in tables["summary"]) + sum(left_out(tables).values())
        # The damage is to one place: the rows above it stand, and at most one row becomes two.
        assert (raw[:at].count(b"\n") - 1 if suffix in ("csv", "jsonl") else 1) <= counted <= 7


@settings(max_examples=12)
@given(st.randoms(use_true_random=True))
def test_odd_cell_in_a_column_that_is_not_read_changes_nothing(project, random):
    ledger = LEDGER.head(4)
    notes = [random.choice(ODD_CELLS) for _ in range(4)]
    suffix = random.choice(["csv", "parquet", "json", "jsonl"])
    tables = project.tables(project.write(f"l.{suffix}", content(ledger.assign(remark=notes), suffix)), *ALL)
    assert tables["summary"][0]["rmse"] == pytest.approx(rmse(ledger))


@settings(max_examples=30)
@given(st.randoms(use_true_random=True))
def test_one_odd_cell_is_refused_by_name_or_every_row_is_counted(project, random):
    ledger = LEDGER.head(4).astype("str")
    files = {"l.csv": ledger, "o.csv": ODDS[ODDS["match_id"].isin(ledger["match_id"])].astype("str")}

    def report():
        ledger, odds = (project.write(*file) for file in files.items())
        return project.run("report", ledger, "--odds", odds, *ALL)

    assert json.loads(report().out)["tables"]["summary"][0]["rmse"] == pytest.approx(rmse(LEDGER.head(4)))
    name = random.choice(list(files))
    rows, column = random.choice([slice(None), 0]), random.randrange(files[name].shape[1])
    files[name].iloc[rows, column] = random.choice(ODD_CELLS)
    run = report()
    if run.status:
        assert run.status == 2
        assert name in run.err.partition("Error:")[2]
    else:
        tables = json.loads(run.out)["tables"]
        ours = [row for row in tables["summary"] if row["model"] != "market"]
        assert sum(row["n_scored"] for row in ours) + sum(left_out(tables).values()) == 4
