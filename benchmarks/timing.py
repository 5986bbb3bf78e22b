"""Timing whole processes, side by side."""

import os
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

Command = list[str | Path]


def ours(*arguments: str | Path) -> Command:
    return [sys.executable, "-m", "site_builder", *arguments]


def one_page(ledger: str | Path) -> Command:
    return [sys.executable, Path(__file__).with_name("one_page.py"), ledger, "one-page"]


def pandas_read(csv: str | Path) -> Command:
    return [sys.executable, "-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", csv]


def seconds(command: Command, folder: str = ".") -> float:
    start = time.perf_counter()
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    # Exit status 1 is how `diff` says that something changed.
    if run.returncode != ("diff" in command):
        sys.exit(f"{command} failed:\n{run.stderr}")
    return time.perf_counter() - start


def processor_seconds(command: Command) -> float:
    """Of the process and its children."""
    before = os.times()
    seconds(command)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def medians(*commands: Command, runs: int = 3) -> list[float]:
    """Taken in turn, so that a busy spell on the machine slows them all alike."""
    rounds = [[seconds(command) for command in commands] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def peak_mib(command: Command) -> float:
    """Resident memory of the process and its children together, sampled in a run of its own."""
    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        family = [process]
        for sample in range(10**9):
            if process.poll() is not None:
                break
            with suppress(psutil.Error):
                family = family if sample % 20 else [process, *process.children()]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.004)
    return peak / 2**20


def show(what: str, result: str) -> None:
    print(f"  {what:<40}{result}", flush=True)
