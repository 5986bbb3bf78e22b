import json
import os
import sys
from pathlib import Path

import pytest
import yaml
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
    run("make", "diff")
    for command in (["snapshot", "--if-named"], ["build"], ["push"]):
        project.ok(*command)
    files = remote("ls-tree", "-r", "--name-only", "gh-pages").split()
    assert {"index.html", "about.html", ".nojekyll"} <= set(files)
    assert not any(name.startswith(("snapshots", "private", "site.yaml", "Makefile")) for name in files)

    commit()
    run("git", "push", "origin", "main")
    assert "site/" not in remote("ls-tree", "-r", "--name-only", "main")
    run("git", "clone", "--single-branch", project.folder / "remote.git", project.folder / "fresh")
    monkeypatch.chdir(project.folder / "fresh")
    for command in ("build", "push"):
        project.ok(command)
    assert remote("rev-list", "--count", "gh-pages") == "2\n"
    assert remote("diff", "gh-pages~", "gh-pages") == ""


@needs_tools
def test_make_publish_seals_a_ledger_that_has_grown_and_only_then(project, league, remote):
    project.write("mine/site.yaml", "ledger: games.csv")
    project.write("mine/games.csv", league[:20])
    project.ok("snapshot")
    project.write("mine/games.csv", league[:30])
    assert "newer than the snapshot" in project.ok("build").err
    run("make", "publish")
    assert published_rows(remote) == 30
    assert len(list(Path().glob("snapshots/*Z"))) == 2
    assert "newer than the snapshot" not in project.ok("build").err


@needs_tools
def test_workflow_seals_commits_and_publishes_from_a_shallow_clone(project, league, remote, monkeypatch):
    """Its installing is tested with the wheel, and its request to GitHub goes to a stand-in."""
    steps = yaml.safe_load(Path(".github/workflows/publish.yml").read_bytes())["jobs"]["publish"]["steps"]
    commands = [step["run"] for step in steps if "pip install" not in step.get("run", "pip install")]
    project.write("tools/gh", f'#!/bin/sh\necho "$@" > "{project.folder}/asked"')
    (project.folder / "tools/gh").chmod(0o755)

    def workflow(name):
        run("git", "clone", "--depth=1", (project.folder / "remote.git").as_uri(), project.folder / name)
        with monkeypatch.context() as runner:
            runner.chdir(project.folder / name)
            runner.setenv("PATH", str(project.folder / "tools"), prepend=os.pathsep)
            runner.setenv("GITHUB_REPOSITORY", "ada/picks")
            runner.setenv("GIT_CONFIG_GLOBAL", os.devnull)
            for command in commands:
                if command.startswith("site-builder"):
                    for line in command.splitlines():
                        project.ok(*line.removeprefix("site-builder").split())
                else:
                    run("bash", "-ec", command)

    project.write("mine/site.yaml", "ledger: games.csv")
    for games in (20, 30):
        project.write("mine/games.csv", league[:games])
        commit("Forecasts")
        run("git", "push", "origin", "main")
        workflow(f"push-{games}")
        assert published_rows(remote) == games
        run("git", "pull", "origin", "main")
    workflow("quiet-day")
    assert remote("log", "--format=%s", "main").splitlines() == ["Seal a snapshot", "Forecasts"] * 2
    assert "repos/ada/picks/pages/builds" in project.read("asked")
    project.ok("verify")
