"""Local git repositories, to publish from and to."""

import shutil
import subprocess

import pytest

needs_tools = pytest.mark.skipif(
    not (shutil.which("git") and shutil.which("make")), reason="needs git and make"
)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def clone_of_new_remote(project, monkeypatch):
    """Works in the clone `mine`, and returns a function that runs git in its bare origin."""
    project.write("gitconfig", "[user]\nname = Ada\nemail = ada@example.org\n[init]\ndefaultBranch = main")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(project.folder / "gitconfig"))
    bare = project.folder / "remote.git"
    run("git", "init", "--bare", bare)
    run("git", "clone", bare, "mine")
    monkeypatch.chdir("mine")
    return lambda *arguments: run("git", "--git-dir", bare, *arguments)


def commit(message="Work"):
    run("git", "add", ".")
    run("git", "commit", "-m", message)
