"""`push`: the built site, and nothing else, to the branch that GitHub Pages serves."""

import logging
import shutil
import subprocess
import tempfile
from pathlib import Path

from ghp_import import GhpError, ghp_import

from site_builder.errors import InputError
from site_builder.publish import INVENTORY, read_inventory

log = logging.getLogger(__name__)

BRANCH = "gh-pages"


def push(site: Path, remote: str) -> None:
    """A stray file in the site's folder stays private. A CNAME file goes too."""
    written = {*read_inventory(site), INVENTORY, "CNAME"}
    # Fetched first, so that a fresh clone adds to the published history and does not clash with it.
    subprocess.run(["git", "fetch", "--quiet", "--", remote, BRANCH], stderr=subprocess.DEVNULL, check=False)
    with tempfile.TemporaryDirectory() as folder:
        for path in site.rglob("*"):
            if (name := path.relative_to(site).as_posix()) in written and not path.is_symlink():
                (Path(folder) / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, Path(folder) / name)
        try:
            ghp_import(folder, remote=remote, branch=BRANCH, push=True, mesg="Publish the site")
        except (GhpError, subprocess.CalledProcessError) as error:
            raise InputError(
                f"The site was not pushed ({error}). The project must be a git repository with a remote named {remote}."
            ) from None
    log.info(f"Pushed {site} to the {BRANCH} branch of {remote}.")
