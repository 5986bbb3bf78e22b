"""What must hold for any file. The examples are seeded."""

import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import as_text, assert_sealing_changes_nothing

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


@settings(max_examples=40)
@given(st.sampled_from(["csv", "csv.gz", "parquet", "json", "jsonl"]), st.randoms(use_true_random=True))
def test_damaged_bytes_give_a_report_or_a_message(project, suffix, random):
    raw = content(LEDGER.head(6), suffix)
    at = random.randrange(len(raw))
    damaged = (
        raw[:at] + random.randbytes(random.randrange(3)) + raw[at + random.choice([0, 1, 9, len(raw)]) :]
    )
    assert project.run("report", project.write(f"l.{suffix}", damaged)).status in (0, 2)


@settings(max_examples=60)
@given(st.randoms(use_true_random=True))
def test_odd_cells_give_a_report_or_a_message(project, random):
    ledger, odds = (
        LEDGER.head(4).astype("str"),
        ODDS[ODDS["match_id"].isin(LEDGER["match_id"][:4])].astype("str"),
    )
    frame = random.choice([ledger, odds])
    frame.iloc[random.choice([slice(None), 0]), random.randrange(frame.shape[1])] = random.choice(ODD_CELLS)
    assert project.run(
        "report", project.write("l.csv", ledger), "--odds", project.write("o.csv", odds)
    ).status in (0, 2)
