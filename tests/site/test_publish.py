from pathlib import Path

import pytest
from small_sites import publish

from site_builder.errors import InputError
from site_builder.site import publish as publishing
from site_builder.site.publish import INVENTORY

OLD = {"index.html": b"old", "data/stale.csv": b"1", "gone/index.html": b"2"}
NEW = {"index.html": b"new", "data/fresh.csv": b"3"}
SITE, HERE = Path("site"), Path()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != INVENTORY)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize("can_exchange", [True, False])
def test_our_stale_files_go_and_the_users_stay(project, monkeypatch, can_exchange):
    if not can_exchange:
        monkeypatch.setattr(publishing, "exchange", lambda *_: False)
    publish(OLD, SITE, HERE)
    theirs = {"CNAME": b"example.org", ".git/HEAD": b"ref", "data/mine.csv": b"4"}
    for name, content in theirs.items():
        project.write(f"site/{name}", content)
    (SITE / ".git/refs").mkdir(mode=0o700)
    (SITE / "link").symlink_to("nowhere")
    publish(NEW, SITE, HERE)
    assert contents(SITE) == NEW | theirs
    assert (SITE / ".git/refs").stat().st_mode & 0o777 == 0o700
    assert (SITE / "link").is_symlink()
    assert not (SITE / "gone").exists()
    assert list(HERE.iterdir()) == [SITE]


def test_users_file_is_not_replaced_by_a_new_page_of_its_name(project):
    publish(OLD, SITE, HERE)
    project.write("site/data/fresh.csv", "mine")
    with pytest.raises(InputError, match="yours would be lost"):
        publish(NEW, SITE, HERE)
    assert contents(SITE) == OLD | {"data/fresh.csv": b"mine"}


def test_site_set_aside_by_a_killed_run_is_taken_back(project):
    publish(OLD, SITE, HERE)
    project.write("site/CNAME", "example.org")
    SITE.rename(".site.replaced")
    project.write(".site.staging/index.html", "half")
    publish(NEW, SITE, HERE)
    assert contents(SITE) == NEW | {"CNAME": b"example.org"}


def test_link_to_a_folder_stays_a_link(project):
    Path("www").mkdir()
    SITE.symlink_to("www")
    publish(NEW, SITE, HERE)
    assert SITE.is_symlink()
    assert contents(Path("www")) == NEW


@pytest.mark.parametrize("out", [".", "..", "papers", "papers/thesis.txt", "snapshots", "content/site"])
def test_folder_that_is_not_ours_is_refused(project, league, out):
    project.write("papers/thesis.txt", "years of work")
    project.write("ledger.csv", league)
    before = contents(HERE)
    assert out in project.error("build", "ledger.csv", "--out", out)
    assert contents(HERE) == before


def test_bad_data_or_prose_leaves_the_old_site(project, league):
    publish(OLD, SITE, HERE)
    project.error("build", project.write("bad.csv", league.assign(margin_sigma=0)))
    project.write("content/essay.md", "[Broken](nowhere.html)")
    project.error("build", project.write("good.csv", league[:20]))
    assert contents(SITE) == OLD
