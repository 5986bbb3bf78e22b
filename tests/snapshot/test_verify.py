import hashlib
import json
import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from examples.simulate import simulate_ledger
from site_builder.cli import main

FIRST, SECOND, THIRD = (Path(f"snapshots/2026-02-{day}T0000Z") for day in (10, 20, 28))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("original")):
        simulate_ledger(seasons=1, teams=10).to_csv("ledger.csv", index=False)
        for bundle in (FIRST, SECOND, THIRD):
            assert main(["snapshot", "ledger.csv", "--as-of", bundle.name[:10]]) == 0
        assert main(["build"]) == 0
    return folder


@pytest.fixture
def built(project, original):
    shutil.copytree(original, project.folder, dirs_exist_ok=True)
    return project


def faults(project, *options):
    run = project.run("verify", *options)
    assert run.status == 1, run.err
    return run.err


def substitute(path, old, new):
    content = Path(path).read_bytes()
    assert old.encode() in content
    Path(path).write_bytes(content.replace(old.encode(), new.encode()))


def append(path, text):
    Path(path).write_bytes(Path(path).read_bytes() + text.encode())


def test_nothing_to_verify_is_status_2(built):
    assert "did not build" in built.error("verify", "--site", "nowhere")
    shutil.rmtree("snapshots")
    assert "no snapshots" in built.error("verify")


def test_sound_chain_passes_and_prints_the_hash_to_publish(built):
    assert hashlib.sha256((THIRD / "manifest.json").read_bytes()).hexdigest() in built.ok("verify").err


def test_edited_old_ledger_is_found_even_with_its_hash_mended(built):
    manifest = FIRST / "manifest.json"
    first, second = (
        json.loads((folder / "manifest.json").read_bytes())["files"] for folder in (FIRST, SECOND)
    )
    ledger = FIRST.parent / min(first.keys() - second.keys())
    was = hashlib.sha256(ledger.read_bytes()).hexdigest()
    append(ledger, "\n")
    assert str(ledger) in faults(built)
    substitute(manifest, was, hashlib.sha256(ledger.read_bytes()).hexdigest())
    assert "not the one that 2026-02-20T00:00Z recorded" in faults(built)


def test_snapshot_taken_out_of_the_middle_is_found(built):
    shutil.rmtree(SECOND)
    assert "removed from the chain" in faults(built)


def test_site_passes_after_pruning_new_settings_and_last_digit_differences(built):
    shutil.rmtree(FIRST)
    built.write("site.yaml", "min_games: 9")
    built.write("site/CNAME", "example.org")
    rmse = json.loads(built.read("site/report.json"))["tables"]["summary"][0]["rmse"]
    for name in ("site/report.json", "site/data/summary.csv"):
        substitute(name, repr(rmse), repr(rmse * (1 + 1e-14)))
    assert "Warning" not in built.ok("verify", "--site", "site").err


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda report: report["tables"]["summary"][0].update(rmse=9.5), "rmse in summary"),
        (lambda report: report["tables"]["cumulative"].pop(), "in cumulative"),
        (lambda report: report["snapshot"].update(backdated=False), "its snapshot is not"),
        (lambda report: report["snapshot"].update(sha256="0" * 64), "not here"),
        (lambda report: report["snapshot"].update(sha256="0" * 64, sealed=False), "unsealed"),
        (lambda report: report["history"][0]["headline"].update(rmse=1.0), "its history is not"),
        (lambda report: report["record"].update(totals={"moved": 1}), "its record is not"),
        (lambda report: report["primary"].update(model="other"), "its primary is not"),
        (lambda report: report["tables"].update(summary=3), "damaged"),
    ],
)
def test_edited_report_is_found(built, edit, message):
    report = json.loads(built.read("site/report.json"))
    edit(report)
    built.write("site/report.json", json.dumps(report))
    assert message in faults(built, "--site", "site")


def test_edited_page_table_and_download_are_found_even_with_their_hashes_mended(built):
    names = ("calibration.html", "data/cumulative.csv", "data/ledger.csv")
    inventory = json.loads(built.read("site/.site-builder.json"))
    for name in names:
        substitute(f"site/{name}", "10", "11")
        inventory["files"][name] = hashlib.sha256(Path("site", name).read_bytes()).hexdigest()
    built.write("site/.site-builder.json", json.dumps(inventory))
    Path("site/methods.html").unlink()
    found = faults(built, "--site", "site")
    assert "4 faults" in found
    assert all(name in found for name in (*names, "methods.html"))


def test_with_newer_prose_pages_are_checked_by_their_hashes_and_that_is_said(built):
    built.write("content/essay.md", "# Essay")
    assert "only against the hashes" in built.ok("verify", "--site", "site").err
    append("site/index.html", "!")
    assert "index.html" in faults(built, "--site", "site")


def test_site_of_another_version_is_not_accused_and_its_scores_are_still_checked(built):
    report = json.loads(built.read("site/report.json")) | {"builder": "0.0.1"}
    del report["record"], report["tables"]["findings"]
    built.write("site/report.json", json.dumps(report))
    message = built.ok("verify", "--site", "site").err
    assert ("Build it again" in message, "The figures in" in message) == (True, False)
    report["tables"]["scores"][0]["log_loss"] = 0.1
    built.write("site/report.json", json.dumps(report))
    assert "1 fault " in (found := faults(built, "--site", "site")) and '"0.0.1"' in found
