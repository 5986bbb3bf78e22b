"""Runs that are killed, that cannot write, and that race. Each fault is in a process of its own."""

import inspect
import json
import os
import random
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from small_sites import publish

from site_builder.site.publish import INVENTORY

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")

OLD = {"index.html": b"old", "data/stale.csv": b"1"}
GAMES = "pred_margin,actual_margin\n" + "".join(f"{n / 10},{n % 7 - 2}\n" for n in range(90))
# The moment of death is counted in calls to the file system, so it does not depend on the machine's speed.
KILLER = """
import os, signal, sys
left = int(sys.argv.pop(1))
def count(event, arguments):
    global left
    if event != "import" and any(mark in str(arguments[:2]) for mark in (".staging", ".sealing")):
        if (left := left - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
"""
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
PUBLISH = f"import sys; from pathlib import Path\n{inspect.getsource(inspect.getmodule(publish))}"
COMMAND = "from site_builder.cli import run; run()"


def start(fault, *arguments, program=COMMAND):
    command = [sys.executable, "-B", "-c", f"{fault}\n{program}", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, start_new_session=True
    )


def finish(process):
    """The chart processes share its standard error, so an orphan among them would make this time out."""
    try:
        message = process.communicate(timeout=120)[1]
    except subprocess.TimeoutExpired:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        raise
    assert "Traceback" not in message
    return process.returncode, message


def site():
    files = (path for path in Path("site").rglob("*") if path.is_file() and path.name != INVENTORY)
    return {path.relative_to("site").as_posix(): path.read_bytes() for path in files}


def bundles():
    return sorted(path.name for path in Path("snapshots").glob("2*"))


@pytest.fixture
def started(project):
    project.ok("snapshot", project.write("games.csv", GAMES), "--as-of", "2026-01-01")
    publish(OLD, Path("site"), Path())
    return project


def test_publishing_killed_at_every_step_leaves_a_whole_site(started):
    new = {"index.html": b"new", "data/fresh.csv": b"2"}
    program = f"{PUBLISH}\npublish({new}, Path('site'), Path())"
    started.write("site/.git/HEAD", "ref")
    wholes, seen = [files | {".git/HEAD": b"ref"} for files in (OLD, new)], set()
    for moment in range(100):
        publish(OLD, Path("site"), Path())
        if finish(start(KILLER, moment, program=program))[0] == 0:
            break
        seen.add(wholes.index(site()))
    assert seen == {0, 1}
    assert site() == wholes[1]


def test_killed_build_leaves_the_old_site_and_no_process_and_the_next_works(started):
    assert finish(start(KILLER, random.Random(1).randrange(10, 60), "build"))[0] == -signal.SIGKILL
    assert site() == OLD
    started.ok("build")
    assert "calibration.html" in site()
    assert not list(Path().glob(".site*"))


def test_killed_snapshot_leaves_no_half_bundle_and_the_next_works(started):
    command = "snapshot", started.write("games.csv", f"{GAMES}9.5,3\n"), "--as-of", "2026-01-02"
    # Before a part is in place, and once it is in place but its bundle is not.
    for moment, n_parts in ((0, 1), (1, 2)):
        assert (
            finish(start(KILLER.replace('event != "import"', 'event == "os.rename"'), moment, *command))[0]
            == -signal.SIGKILL
        )
        assert (bundles(), len(list(Path("snapshots/parts").iterdir()))) == (["2026-01-01T0000Z"], n_parts)
        started.ok("verify")
    started.write("games.csv", f"{GAMES}9.75,3\n")
    started.ok(*command)
    started.ok("verify")
    assert sorted(path.name for path in Path("snapshots").iterdir()) == [
        "2026-01-01T0000Z",
        "2026-01-02T0000Z",
        "parts",
    ]
    assert len(list(Path("snapshots/parts").iterdir())) == 2


@pytest.mark.parametrize("command", [["build"], ["snapshot", "games.csv"]])
def test_full_disk_gives_a_message_and_changes_nothing(started, command):
    started.write("games.csv", f"{GAMES}9.5,3\n")
    before = sorted(Path().rglob("*"))
    status, message = finish(start(FULL_DISK, *command))
    assert status == 2
    assert "cannot be written" in message
    assert (site(), sorted(Path().rglob("*"))) == (OLD, before)


def test_runs_that_publish_at_once_take_turns(started):
    program = """
for _ in range(15):
    publish({f"{sys.argv[1]}/{page}.html": b"page" for page in range(20)}, Path("site"), Path())
"""
    racers = [start(PUBLISH, name, program=program) for name in "ab"]
    assert [finish(racer)[0] for racer in racers] == [0, 0]
    assert site().keys() in [{f"{name}/{page}.html" for page in range(20)} for name in "ab"]


def test_snapshots_of_different_files_at_once_both_stay_in_the_record(started):
    names = [
        started.write(f"{n}.csv", f"match_id,pred_margin,actual_margin\nG{n},{20 + n},3\n") for n in range(2)
    ]
    assert [finish(racer)[0] for racer in [start("", "snapshot", name) for name in names]] == [0, 0]
    started.ok("verify")
    assert started.tables()["summary"][0]["n_settled"] == 92


def test_of_two_snapshots_at_once_for_one_time_one_is_sealed(started):
    racers = [start("", "snapshot", "games.csv", "--as-of", "2026-01-02") for _ in range(2)]
    assert sorted(finish(racer)[0] for racer in racers) == [0, 2]
    started.ok("verify")
    assert len(json.loads(started.ok("report").out)["history"]) == 2
