import json
import os
import sys
from pathlib import Path

import pytest
from repositories import clone_of_new_remote, commit, needs_tools, run


@pytest.fixture
def remote(project, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    in_remote = clone_of_new_remote(project, monkeypatch)
    project.ok("init")
    return in_remote


def published_rows(remote):
    report = json.loads(remote("show", "gh-pages:report.json"))
    assert report["snapshot"]["sealed"]
    return report["tables"]["summary"][0]["n_rows"]


def test_init_keeps_files_that_exist(project):
    project.write("new/site.yaml", "title: Mine")
    assert "Kept your" in project.ok("init", "new").err
    assert project.read("new/site.yaml") == "title: Mine"
    assert "snapshots/** -text" in project.read("new/.gitattributes")


@needs_tools
def test_first_day_and_then_a_fresh_clone_publish_only_the_site(project, league, remote, monkeypatch):
    project.write("mine/private.csv", league[:30])
    project.ok("snapshot", "private.csv")
    run("make", "diff", "publish")
    files = remote("ls-tree", "-r", "--name-only", "gh-pages").split()
    assert {"index.html", "about.html", ".nojekyll"} <= set(files)
    assert not any(name.startswith(("snapshots", "private", "site.yaml", "Makefile")) for name in files)

    commit()
    run("git", "push", "origin", "main")
    assert "site/" not in remote("ls-tree", "-r", "--name-only", "main")
    run("git", "clone", "--single-branch", project.folder / "remote.git", project.folder / "fresh")
    monkeypatch.chdir(project.folder / "fresh")
    run("make", "publish")
    assert remote("rev-list", "--count", "gh-pages") == "2\n"
    assert remote("diff", "gh-pages~", "gh-pages") == ""
