import shutil
import subprocess
from pathlib import Path

import pytest

from site_builder.site.publish import publish

needs_tools = pytest.mark.skipif(
    not (shutil.which("git") and shutil.which("make")), reason="needs git and make"
)


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def remote(project, monkeypatch):
    """Runs git in a bare repository, which is the origin of the working directory."""
    project.write("gitconfig", "[user]\nname = Ada\nemail = ada@example.org\n[init]\ndefaultBranch = main")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(project.folder / "gitconfig"))
    bare = project.folder / "remote.git"
    run("git", "init", "--bare", bare)
    run("git", "clone", bare, "mine")
    monkeypatch.chdir("mine")
    return lambda *arguments: run("git", "--git-dir", bare, *arguments)


def test_init_keeps_files_that_exist(project):
    project.write("new/site.yaml", "title: Mine")
    assert "Kept your" in project.ok("init", "new").err
    assert project.read("new/site.yaml") == "title: Mine"
    assert "snapshots/** -text" in project.read("new/.gitattributes")


@needs_tools
def test_first_day_and_then_a_fresh_clone_publish_only_the_site(project, league, remote, monkeypatch):
    project.ok("init")
    project.write("mine/private.csv", league[:30])
    project.ok("snapshot", "private.csv")
    run("make", "diff", "publish")
    files = remote("ls-tree", "-r", "--name-only", "gh-pages").split()
    assert {"index.html", "about.html", ".nojekyll"} <= set(files)
    assert not any(name.startswith(("snapshots", "private", "site.yaml", "Makefile")) for name in files)

    run("git", "add", ".")
    run("git", "commit", "-m", "Start")
    run("git", "push", "origin", "main")
    assert "site/" not in remote("ls-tree", "-r", "--name-only", "main")
    run("git", "clone", "--single-branch", project.folder / "remote.git", project.folder / "fresh")
    monkeypatch.chdir(project.folder / "fresh")
    run("make", "publish")
    assert remote("rev-list", "--count", "gh-pages") == "2\n"
    assert remote("diff", "gh-pages~", "gh-pages") == ""


@needs_tools
def test_second_push_drops_stale_pages_keeps_the_domain_and_leaves_stray_files(project, remote):
    publish({"old.html": b"old"}, Path("site"), Path())
    Path("site/CNAME").write_text("example.org")
    project.ok("push")
    Path("site/CNAME").rename("site/notes.txt")
    publish({"new.html": b"new"}, Path("site"), Path())
    project.ok("push")
    assert remote("ls-tree", "--name-only", "gh-pages").split() == [".site-builder.json", "CNAME", "new.html"]


@needs_tools
def test_push_that_cannot_work_says_why(project, remote):
    assert "did not build" in project.error("push")
    publish({"index.html": b"new"}, Path("site"), Path())
    assert "git remote add pages" in project.error("push", "--remote", "pages")
    shutil.rmtree(project.folder / "remote.git")
    assert "was not pushed" in project.error("push")
    run("git", "switch", "gh-pages")
    assert "Switch to another" in project.error("push")
