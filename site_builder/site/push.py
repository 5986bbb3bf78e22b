"""`push`: the built site, and nothing else, to the branch that GitHub Pages serves."""

import logging
import subprocess
import tempfile
from pathlib import Path

from ghp_import import GhpError, ghp_import

from site_builder.errors import InputError
from site_builder.project.disk import write_files
from site_builder.site.publish import INVENTORY, read_inventory

log = logging.getLogger(__name__)

BRANCH = "gh-pages"


def push(site: Path, remote: str) -> None:
    files = _public_files(site)
    if _git("remote", "get-url", "--", remote) is None:
        raise InputError(
            f"The project must be a git repository with a remote named {remote}. "
            f"Try `git init`, then `git remote add {remote} URL`."
        )
    if _git("branch", "--show-current") == f"{BRANCH}\n".encode():
        raise InputError(
            f"The project is on the branch {BRANCH}, which the site would replace. Switch to another."
        )
    # Fetched first, so that a fresh clone adds to the published history and does not clash with it.
    published = f"refs/remotes/{remote}/{BRANCH}"
    _git("fetch", "--", remote, f"+refs/heads/{BRANCH}:{published}")
    # GitHub keeps a custom domain that was set on its website in this file.
    if domain := _git("show", f"{published}:CNAME"):
        files.setdefault("CNAME", domain)
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), files)
        try:
            ghp_import(folder, remote=remote, branch=BRANCH, push=True, mesg="Publish the site")
        # ghp-import raises TypeError as it tries to say that the commit failed.
        except (GhpError, subprocess.CalledProcessError, TypeError):
            raise InputError(f"The site was not pushed to {remote}. Git's message above says why.") from None
    log.info(f"Pushed {site} to the {BRANCH} branch of {remote}.")


def _public_files(site: Path) -> dict[str, bytes]:
    """What the build wrote, and a CNAME. Any other file in the folder stays private."""
    public = {*read_inventory(site), INVENTORY, "CNAME"}
    return {
        name: path.read_bytes()
        for path in site.rglob("*")
        if (name := path.relative_to(site).as_posix()) in public and not path.is_symlink()
    }


def _git(*arguments: str) -> bytes | None:
    """Its output, or None if it failed."""
    done = subprocess.run(["git", *arguments], capture_output=True, check=False)
    return None if done.returncode else done.stdout
