"""`make bench`. Each ratio comes from one run. The games are simulated, unless a ledger is given."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pandas as pd

from benchmarks.timing import medians, one_page, ours, pandas_read, peak_mib, seconds, show
from examples.simulate import simulate_ledger, simulate_odds
from site_builder import api
from site_builder.cli import main

MILLION = 1_000_000
PRIVATE = ["true_margin", "true_total", "issued_at"]


@dataclass(frozen=True)
class Inputs:
    ledger: Path
    odds: Path | None
    data: Path | None

    @property
    def files(self) -> list[str | Path]:
        return [self.ledger, *(["--odds", self.odds] if self.odds else [])]


@cache
def million_games() -> pd.DataFrame:
    return simulate_ledger(seasons=13, teams=5_000)[:MILLION]


def save(table: pd.DataFrame, name: str) -> Path:
    table, path = table.drop(columns=PRIVATE, errors="ignore"), Path(name).resolve()
    if "kickoff" in table and table["kickoff"].dtype != "str":
        table = table.assign(kickoff=table["kickoff"].astype("str"))
    if not path.exists():
        match path.suffix:
            case ".parquet":
                table.to_parquet(path)
            case ".xlsx":
                table.to_excel(path, index=False)
            case ".json" | ".jsonl":
                table.to_json(path, orient="records", lines=path.suffix == ".jsonl")
            case _:
                table.to_csv(path, index=False, sep="\t" if path.suffix == ".tsv" else ",")
    return path


def ten_times(path: Path) -> Path:
    table = pd.read_csv(path, dtype={"match_id": "str"})
    return save(
        pd.concat(table.assign(match_id=table["match_id"] + f"-{copy}") for copy in range(10)),
        f"ten-{path.name}",
    )


def build(given: Inputs) -> None:
    """The whole site against the tuned script's one page"""
    for inputs in (given, Inputs(ten_times(given.ledger), given.odds and ten_times(given.odds), None)):
        rows = len(pd.read_csv(inputs.ledger, usecols=[0]))
        for label, files in {"": [inputs.ledger], " and odds": inputs.files}.items():
            site, script = medians(ours("build", *files), one_page(inputs.ledger), runs=5)
            peak = peak_mib(ours("build", *files))
            result = f"{site:.2f} s to {script:.2f} s: {script / site:.2f}× faster, {peak:.0f} MiB"
            show(f"{rows:,} games{label}", result, "2×", script >= 2 * site)


def serve(given: Inputs) -> None:
    """From saving a file to the new page being served"""
    (script,) = medians(one_page(given.ledger))
    edits = {
        "content/essay.md": "# Essay\n\n{}\n",
        "templates/chart.html": "<figure>{{{{ svg }}}}{}</figure>",
        "glossary.yaml": "terms: [{{term: RMSE, formal: A., plain: {}}}]",
    }
    pages = dict(zip(edits, ("essay", "calibration", "glossary"), strict=True))
    for name, text in edits.items():
        Path("preview", name).parent.mkdir(parents=True, exist_ok=True)
        Path("preview", name).write_text(text.format("first"))
    fetch = build_opener(ProxyHandler({})).open
    with subprocess.Popen(
        ours("serve", *given.files, "--port", "0"), cwd="preview", stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address = next(
                word for line in server.stderr for word in line.split() if word.startswith("http://")
            )
            for name, text in edits.items():
                waits = []
                for edit in range(5):
                    time.sleep(0.2)
                    start = time.perf_counter()
                    Path("preview", name).write_text(text.format(f"edit{edit}"))
                    while f"edit{edit}".encode() not in fetch(f"{address}{pages[name]}.html").read():
                        assert time.perf_counter() < start + 20, "the edit never showed"
                        time.sleep(0.01)
                    waits.append(time.perf_counter() - start)
                wait = statistics.median(waits)
                show(
                    name,
                    f"{wait:.3f} s: {script / wait:.0f}× faster than the script",
                    "10×",
                    script >= 10 * wait,
                )
        finally:
            server.terminate()


def formats(_: Inputs) -> None:
    """`report` on each format, against a bare pandas read of the same rows as CSV"""
    for rows in (30_000, 100_000, MILLION):
        games = (
            simulate_ledger(seasons=rows // 5_400 + 1, teams=324)[:rows]
            if rows < MILLION
            else million_games()
        )
        kinds = {
            30_000: "csv tsv csv.gz parquet json jsonl xlsx",
            100_000: "xlsx",
            MILLION: "csv tsv csv.gz parquet json jsonl",
        }
        for kind in kinds[rows].split():
            report = ours("report", save(games, f"{rows}.{kind}"))
            taken, bare = medians(
                report,
                pandas_read(save(games, f"{rows}.csv")),
                runs=1 if (rows, kind) == (MILLION, "json") else 3,
            )
            peak, has_target = peak_mib(report), rows == MILLION and kind in ("csv", "jsonl")
            target = ("5×, 1 GiB", taken <= 5 * bare and peak < 1024) if has_target else ()
            show(
                f"{rows:,} rows, {kind}",
                f"{taken:.2f} s: {taken / bare:.1f}× the read, {peak:.0f} MiB",
                *target,
            )


def scale(given: Inputs) -> None:
    """Large and wide ledgers"""
    for rows in (MILLION // 4, MILLION):
        path = save(million_games()[:rows], f"{rows}.csv")
        (site, bare), peak = medians(ours("build", path), pandas_read(path)), peak_mib(ours("build", path))
        target = ("5×, 1 GiB", site <= 5 * bare and peak < 1024) if rows == MILLION else ()
        show(
            f"{rows:,} games, 5,000 teams",
            f"{site:.2f} s: {site / bare:.1f}× a bare read, {peak:.0f} MiB",
            *target,
        )

    games = simulate_ledger(seasons=6, teams=324)
    quotes = simulate_odds(games)
    odds = save(pd.concat(quotes.assign(book=f"book {book}") for book in range(3))[:MILLION], "quotes.csv")
    without = ours("build", save(games, "quoted.csv"))
    plain, priced, bare = medians(without, [*without, "--odds", odds], pandas_read(odds))
    added, memory = priced - plain, peak_mib([*without, "--odds", odds]) - peak_mib(without)
    show(
        "1,000,000 quotes",
        f"add {added:.2f} s ({added / bare:.1f}× a bare read) and {memory:.0f} MiB",
        "3 s, 500 MiB",
        added <= 3 and memory <= 500,
    )

    small, season = simulate_ledger(seasons=2, teams=20), simulate_ledger(seasons=1, teams=350)
    wide = {
        "37 competitions": save(
            pd.concat(
                simulate_ledger(2, 20, seed).assign(competition=f"League {seed}") for seed in range(37)
            ),
            "leagues.csv",
        ),
        "20 models": save(
            pd.concat(
                season.assign(model=f"m{index}", pred_margin=season["pred_margin"] + index / 10)
                for index in range(20)
            ),
            "models.csv",
        ),
    }
    if given.data:
        wide = dict(
            zip(
                wide,
                (
                    given.data / "fivethirtyeight/spi_matches.csv",
                    given.data / "prediction-tracker/ncaabb24.csv",
                ),
                strict=True,
            )
        )
    for name, path in wide.items():
        taken = seconds(ours("build", path))
        show(name, f"{taken:.1f} s", "20 s", taken < 20)
    show("660 games", f"{medians(ours('build', save(small, 'small.csv')))[0]:.2f} s")


def daily(given: Inputs) -> None:
    """The daily commands"""
    Path("daily").mkdir()
    with chdir("daily"):
        last = pd.to_datetime(pd.read_csv(given.ledger, usecols=["kickoff"])["kickoff"]).max().floor("D")
        days = [
            f"{day:%Y-%m-%dT%H:%MZ}" for day in pd.date_range(end=last - pd.Timedelta(days=30), periods=365)
        ]
        # A build reads only the manifests of earlier snapshots, so all but the last two can be small.
        small = save(pd.read_csv(given.ledger, nrows=100), "small.csv")
        with Path("log").open("w") as log, redirect_stderr(log), redirect_stdout(log):
            assert not any(main(["snapshot", str(small), "--as-of", day]) for day in days[:-2])
        _, sealing = (seconds(ours("snapshot", *given.files, "--as-of", day)) for day in days[-2:])
        alone = shutil.copytree(sorted(Path("snapshots").glob("2*"))[-1], "alone/bundle")
        year, one, diff = medians(
            ours("build"), ours("build", alone, "--out", "alone/site"), ours("diff"), runs=5
        )
        show(
            "build, 365 snapshots against 1",
            f"{year:.2f} s to {one:.2f} s: {year / one:.2f}×",
            "1.2×",
            year <= 1.2 * one,
        )
        show("diff against one build", f"{diff:.2f} s to {one:.2f} s: {diff / one:.2f}×", "1×", diff <= one)
        show("snapshot", f"{sealing:.2f} s")
        show("verify --site", f"{seconds(ours('verify', '--site', 'site')):.2f} s")
    (usage,) = medians(ours("--help"), runs=5)
    show("--help", f"{usage:.3f} s", "0.15 s", usage < 0.15)
    frame, start = pd.read_csv(given.ledger), time.perf_counter()
    api.report(frame)["cumulative"]
    show("api.report on a DataFrame", f"{time.perf_counter() - start:.2f} s")


def replay(given: Inputs) -> None:
    """The baseline models"""
    # One BLAS thread, as the command line has.
    command = [sys.executable, "-m", "benchmarks.baselines", *filter(None, [given.data])]
    subprocess.run(
        command, cwd=Path(__file__).parents[1], env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, check=True
    )


def run() -> None:
    parts = {part.__name__: part for part in (build, serve, formats, scale, daily, replay)}
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    resolved = {"type": lambda name: Path(name).resolve()}
    parser.add_argument("--ledger", **resolved, help="a real ledger in our own field names")
    parser.add_argument("--odds", **resolved, help="its odds")
    parser.add_argument("--data", **resolved, help="a folder of public files; see docs/performance.md")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        if not given.ledger:
            games = simulate_ledger(seasons=6, teams=324)
            lines = simulate_odds(games[-10_000:]).query("market != 'moneyline'")[-20_000:].dropna(axis=1)
            given.ledger, given.odds = save(games, "ledger.csv"), save(lines, "odds.csv")
            print("The games are simulated.")
        for name in given.only:
            print(parts[name].__doc__, flush=True)
            parts[name](Inputs(given.ledger, given.odds, given.data))


if __name__ == "__main__":
    run()
