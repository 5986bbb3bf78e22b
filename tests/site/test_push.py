import json
import shutil
from pathlib import Path

import pytest
from repositories import clone_of_new_remote, commit, needs_tools, run
from small_sites import publish

from site_builder.site.publish import INVENTORY

pytestmark = needs_tools


@pytest.fixture
def remote(project, monkeypatch):
    in_remote = clone_of_new_remote(project, monkeypatch)
    Path(".gitignore").write_text("site\n")
    return in_remote


def build(files=None, sealed=False):
    report = json.dumps({"snapshot": {"sealed": sealed}}).encode()
    publish({**(files or {"index.html": b"page"}), "report.json": report}, Path("site"), Path())


def published(remote):
    return set(remote("ls-tree", "-r", "--name-only", "gh-pages").split()) - {INVENTORY, "report.json"}


def commit_to_the_branch(project, name):
    """As someone else would, from another clone."""
    other = project.folder / "other"
    run("git", "clone", project.folder / "remote.git", other)
    run("sh", "-ec", "git switch gh-pages || git switch --orphan gh-pages", cwd=other)
    project.write(f"other/{name}", "theirs")
    run("sh", "-ec", "git add . && git commit -m Theirs && git push origin gh-pages", cwd=other)


@pytest.mark.parametrize("make_branch", ["branch", "switch -c"])
def test_local_branch_neither_travels_nor_changes(project, remote, make_branch):
    Path("odds.csv").write_text("licensed")
    commit()
    run("git", *make_branch.split(), "gh-pages")
    Path("staged.txt").write_text("private")
    run("git", "add", "staged.txt")
    build()
    before = run("git", "show-ref", "--heads"), run("git", "status", "--short")
    project.ok("push")
    assert (run("git", "show-ref", "--heads"), run("git", "status", "--short")) == before
    assert published(remote) == {"index.html"}
    assert remote("rev-list", "--all", "--count") == "1\n"


def test_drafts_on_another_remote_or_a_deleted_branch_do_not_travel(project, remote):
    run("git", "init", "--bare", "../drafts.git")
    run("git", "remote", "add", "drafts", "../drafts.git")
    build({"draft.html": b"secret"})
    project.ok("push", "--remote", "drafts")
    project.ok("push")
    remote("branch", "-D", "gh-pages")
    project.ok("push", "--remote", "drafts")
    build()
    project.ok("push")
    assert "draft.html" not in remote("rev-list", "--all", "--objects")


def test_second_push_drops_stale_pages_and_keeps_what_others_added(project, remote):
    build({"old.html": b"old"})
    Path("site/CNAME").write_text("example.org")
    project.ok("push")
    commit_to_the_branch(project, "blog/post.html")
    Path("site/CNAME").rename("site/notes.txt")
    build({"new.html": b"new"})
    project.ok("push")
    assert published(remote) == {"CNAME", "blog/post.html", "new.html"}
    build({"blog/post.html": b"ours"})
    assert "blog/post.html" in project.error("push")
    assert remote("show", "gh-pages:blog/post.html") == "theirs"


def test_bytes_arrive_unchanged_from_a_subfolder_whatever_git_is_set_to(project, remote, monkeypatch):
    Path(".gitattributes").write_text("* text eol=lf\n")
    project.write("mine/forecasts/site.yaml", "")
    monkeypatch.chdir("forecasts")
    for _ in range(2):
        build({"data/Málaga 1.csv": b"a\r\nb\r\n"})
        project.ok("push")
    assert remote("cat-file", "-s", "gh-pages:data/Málaga 1.csv") == "6\n"


def test_someones_blog_is_not_replaced(project, remote):
    commit_to_the_branch(project, "post.html")
    build()
    message = project.error("push")
    assert "post.html" in message and "--remote NAME" in message
    assert published(remote) == {"post.html"}


def test_branch_with_only_a_domain_is_taken(project, remote):
    commit_to_the_branch(project, "CNAME")
    build()
    project.ok("push")
    assert published(remote) == {"CNAME", "index.html"}


@pytest.mark.parametrize("damage", [Path.unlink, lambda page: page.write_text("pa")])
def test_site_that_is_not_whole_is_refused(project, remote, damage):
    build()
    damage(Path("site/index.html"))
    message = project.error("push")
    assert "index.html" in message and "site-builder build" in message
    assert remote("branch") == ""


def test_sealed_site_is_not_replaced_by_an_unsealed_one(project, remote):
    for sealed in (False, False, True, True):
        build(sealed=sealed)
        project.ok("push")
    build(sealed=False)
    assert "site-builder snapshot" in project.error("push")
    assert remote("rev-list", "--count", "gh-pages") == "4\n"


def test_push_that_cannot_work_says_why(project, remote):
    assert "did not build" in project.error("push")
    build()
    assert "git remote add pages" in project.error("push", "--remote", "pages")
    shutil.rmtree(project.folder / "remote.git")
    message = project.error("push")
    assert "was not pushed" in message and "remote.git" in message
