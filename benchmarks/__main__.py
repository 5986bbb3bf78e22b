"""`make bench`. Each ratio comes from one run. The games are simulated, unless a ledger is given."""

import argparse
import os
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

from benchmarks.timing import (
    Command,
    medians,
    one_page,
    ours,
    pandas_read,
    peak_mib,
    processor_seconds,
    seconds,
    show,
)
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


def sealed(name: str, *files: str | Path) -> Command:
    """The command that builds the site from a snapshot of these files."""
    Path(name).mkdir()
    seconds(ours("snapshot", *files), folder=name)
    (bundle,) = Path(name, "snapshots").glob("2*")
    return ours("build", bundle.resolve(), "--out", f"{name}-site")


def against_script(label: str, site: Command, ledger: Path) -> None:
    taken, script = medians(site, one_page(ledger), runs=7)
    show(label, f"{taken:.2f} s to {script:.2f} s: {script / taken:.2f}× its speed, {peak_mib(site):.0f} MiB")


def build(given: Inputs) -> None:
    """The whole site from a snapshot, against the tuned script's one page"""
    rows = len(pd.read_csv(given.ledger, usecols=[0]))
    ten = Inputs(ten_times(given.ledger), given.odds and ten_times(given.odds), None)
    against_script(f"{rows:,} games", sealed("once", *given.files), given.ledger)
    against_script("Ten times the games", sealed("ten", ten.ledger), ten.ledger)
    against_script("Ten times the games and the odds", sealed("ten-odds", *ten.files), ten.ledger)
    leagues = (simulate_ledger(2, 20, seed).assign(competition=f"League {seed}") for seed in range(37))
    path = (
        given.data / "fivethirtyeight/spi_matches.csv" if given.data else save(pd.concat(leagues), "37.csv")
    )
    against_script("37 competitions", sealed("leagues", path), given.ledger)
    small = sealed("small", save(simulate_ledger(seasons=2, teams=20), "small.csv"))
    against_script("660 games, which is the floor", small, given.ledger)
    against_script(f"{rows:,} games, from the files", ours("build", *given.files), given.ledger)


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
            show(
                f"{rows:,} rows, {kind}",
                f"{taken:.2f} s: {taken / bare:.1f}× the read, {peak_mib(report):.0f} MiB",
            )


def folders(_: Inputs) -> None:
    """`report` on a folder of daily files, and with names to learn, against the same rows in one tidy file"""
    games = simulate_ledger(seasons=5, teams=100)
    days = games["kickoff"].astype("str").str[:10]
    games = games[days.isin(sorted(days.unique())[:150])]
    Path("days").mkdir()
    for day, rows in games.groupby(days):
        save(rows, f"days/{day}.csv")
    forecasts = save(games.drop(columns=["home_score", "away_score"]), "forecasts.csv")
    results = games[["kickoff", "home", "away", "home_score", "away_score"]]
    respelt = results.assign(home=results["home"] + " FC", away=results["away"] + " FC")
    one, many, alike, learned = medians(
        ours("report", save(games, "all-days.csv")),
        ours("report", "days"),
        ours("report", forecasts, "--results", save(results, "results.csv")),
        ours("report", forecasts, "--results", save(respelt, "respelt.csv")),
        runs=5,
    )
    show("150 daily files", f"{many:.2f} s to {one:.2f} s: {many / one:.2f}× as long")
    show("Every team spelt another way", f"{learned:.2f} s to {alike:.2f} s: {learned / alike:.2f}× as long")


def scale(_: Inputs) -> None:
    """Large and wide ledgers, from a snapshot"""
    for rows in (MILLION // 4, MILLION):
        path = save(million_games()[:rows], f"{rows}.csv")
        site = sealed(f"games-{rows}", path)
        taken, bare = medians(site, pandas_read(path), runs=5)
        show(
            f"{rows:,} games, 5,000 teams",
            f"{taken:.2f} s: {taken / bare:.1f}× a bare read, {peak_mib(site):.0f} MiB",
        )

    games = simulate_ledger(seasons=6, teams=324)
    quotes = simulate_odds(games)
    odds = save(pd.concat(quotes.assign(book=f"book {book}") for book in range(3))[:MILLION], "quotes.csv")
    ledger = save(games, "quoted.csv")
    without, priced = sealed("unpriced", ledger), sealed("priced", ledger, "--odds", odds)
    before, after, bare = medians(without, priced, pandas_read(odds))
    added, memory = after - before, peak_mib(priced) - peak_mib(without)
    show("1,000,000 quotes", f"add {added:.2f} s ({added / bare:.1f}× a bare read) and {memory:.0f} MiB")

    season = simulate_ledger(seasons=1, teams=75)
    models = (
        season.assign(model=f"m{at}", pred_margin=season["pred_margin"] + at / 100) for at in range(200)
    )
    site = sealed("models", save(pd.concat(models), "models.csv"))
    show(
        f"200 models of {len(season):,} games",
        f"{seconds(site):.1f} s, {processor_seconds(site):.1f} s of processor time",
    )


def daily(given: Inputs) -> None:
    """The daily commands"""
    Path("daily").mkdir()
    with chdir("daily"):
        last = pd.to_datetime(pd.read_csv(given.ledger, usecols=["kickoff"])["kickoff"]).max().floor("D")
        days = [
            f"{day:%Y-%m-%dT%H:%MZ}" for day in pd.date_range(end=last - pd.Timedelta(days=30), periods=365)
        ]
        # Each snapshot carries the one before it forward, so all but the last two can be of a few rows.
        few = save(pd.read_csv(given.ledger, nrows=100, dtype={"match_id": "str"}), "few.csv")
        with Path("log").open("w") as log, redirect_stderr(log), redirect_stdout(log):
            assert not any(main(["snapshot", str(few), "--as-of", day]) for day in days[:-2])
        _, sealing = (seconds(ours("snapshot", *given.files, "--as-of", day)) for day in days[-2:])
        alone = sealed("alone", *given.files, "--as-of", days[-1])
        year, one, diff = medians(ours("build"), alone, ours("diff"), runs=5)
        show(
            f"build, {len(list(Path('snapshots').glob('2*')))} snapshots against 1",
            f"{year:.2f} s to {one:.2f} s: {year / one:.2f}×",
        )
        show("diff against one build", f"{diff:.2f} s to {one:.2f} s: {diff / one:.2f}×")
        show("snapshot", f"{sealing:.2f} s")
        show("verify --site", f"{seconds(ours('verify', '--site', 'site')):.2f} s")
    (usage,) = medians(ours("--help"), runs=5)
    show("--help", f"{usage:.3f} s")
    frame, start = pd.read_csv(given.ledger), time.perf_counter()
    report = api.report(frame)
    show("api.report on a DataFrame", f"{time.perf_counter() - start:.2f} s")
    for by in ("month", "team"):
        start = time.perf_counter()
        groups = len(report.summarise(by))
        show(f"summarise by {by}, {groups} groups", f"{time.perf_counter() - start:.2f} s")


def replay(given: Inputs) -> None:
    """The baseline models"""
    # One BLAS thread, as the command line has.
    command = [sys.executable, "-m", "benchmarks.baselines", *filter(None, [given.data])]
    subprocess.run(
        command, cwd=Path(__file__).parents[1], env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, check=True
    )


def run() -> None:
    parts = {part.__name__: part for part in (build, serve, formats, folders, scale, daily, replay)}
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
