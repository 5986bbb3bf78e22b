"""`push`: the built site, and nothing else, to the branch that GitHub Pages serves.

The commit is made from the built files alone, on top of the remote's own branch. No local branch, and not the
index, is read or changed, so nothing private can travel with it.
"""

import json
import logging
import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from site_builder.errors import InputError, quoted
from site_builder.project.disk import lock
from site_builder.site.publish import INVENTORY, parse_inventory, read_inventory
from site_builder.snapshot.bundle import file_hash

log = logging.getLogger(__name__)

BRANCH = "gh-pages"
# GitHub keeps a custom domain in CNAME. A branch that holds only these is nobody's site.
HOST_SETTINGS = {"CNAME", ".nojekyll"}
# Each file's name, and its mode and object in git.
Tree = dict[str, str]


def push(site: Path, remote: str) -> None:
    with lock(site):
        names = _whole_site(site)
        address = _address(remote)
        ours = _store(site, names)
    parent = _fetch(remote, address)
    kept = _files_to_keep(_tree(parent), ours, remote) if parent else {}
    commit = _commit(kept | ours, parent)
    _git("push", "--quiet", "--no-follow-tags", "--", remote, f"{commit}:refs/heads/{BRANCH}")
    log.info(f"Pushed {site} to the {BRANCH} branch of {remote}.")


def _whole_site(site: Path) -> list[str]:
    """What the build wrote, and a CNAME. Any other file in the folder stays private."""
    inventory = read_inventory(site)
    faults = [
        f"{site / name} {'has changed since it was built' if (site / name).is_file() else 'is missing'}."
        for name, digest in inventory.items()
        if not (site / name).is_file() or file_hash(site / name) != digest
    ]
    if faults:
        raise InputError("The site is not whole. Run `site-builder build`, then push again.", *faults)
    return [*inventory, INVENTORY, *(["CNAME"] if (site / "CNAME").is_file() else [])]


def _address(remote: str) -> str:
    try:
        return _git("remote", "get-url", "--push", "--", remote).strip()
    except InputError:
        raise InputError(
            f"The project must be a git repository with a remote named {remote}. "
            f"Try `git init`, then `git remote add {remote} URL`."
        ) from None


def _store(site: Path, names: list[str]) -> Tree:
    paths = "".join(f"{site.resolve() / name}\n" for name in names)
    objects = _git("hash-object", "-w", "--no-filters", "--stdin-paths", given=paths).split()
    return {name: f"100644 blob {blob}" for name, blob in zip(names, objects, strict=True)}


def _fetch(remote: str, address: str) -> str | None:
    """The remote's last commit on the branch, if it has the branch."""
    branch, copy = f"refs/heads/{BRANCH}", f"refs/remotes/{remote}/{BRANCH}"
    if branch not in _git("ls-remote", "--", address, branch).split():
        return None
    # A shallow clone, such as a workflow's, need not fetch years of sites. A full one must stay full.
    depth = ["--depth=1"] if _git("rev-parse", "--is-shallow-repository").strip() == "true" else []
    _git("fetch", "--quiet", "--no-tags", *depth, "--", address, f"+{branch}:{copy}")
    return _git("rev-parse", copy).strip()


def _tree(commit: str) -> Tree:
    lines = _git("ls-tree", "-r", "-z", "--full-tree", commit).split("\0")[:-1]
    return {name: entry for entry, _, name in (line.partition("\t") for line in lines)}


def _files_to_keep(published: Tree, ours: Tree, remote: str) -> Tree:
    """Those on the branch that no build wrote. Refuses to replace what the site cannot stand in for."""
    start_again = f"To start the branch again, delete it: `git push {remote} --delete {BRANCH}`."
    inventory = parse_inventory(_read(published, INVENTORY))
    built = {*inventory, INVENTORY} if inventory else set()
    kept = {name: entry for name, entry in published.items() if name not in built}
    theirs = kept.keys() - HOST_SETTINGS
    if at_risk := theirs & ours.keys() if built else theirs:
        raise InputError(
            f"The {BRANCH} branch of {remote} holds files that site-builder did not write, such as "
            f"{quoted(min(at_risk))}, so it is left as it is. Move them, or publish to another repository "
            f"with `site-builder push --remote NAME`. {start_again}"
        )
    if _is_sealed(published) and not _is_sealed(ours):
        raise InputError(
            f"The site on {remote} was built from a sealed snapshot, and this one from unsealed files. Run "
            f"`site-builder snapshot`, then `site-builder build` with no file named. {start_again}"
        )
    return kept


def _is_sealed(site: Tree) -> bool:
    try:
        return bool(json.loads(_read(site, "report.json"))["snapshot"]["sealed"])
    except (ValueError, KeyError, TypeError):
        return False


def _read(tree: Tree, name: str) -> str:
    return _git("cat-file", "blob", tree[name].split()[-1]) if name in tree else ""


def _commit(files: Tree, parent: str | None) -> str:
    entries = "".join(f"{entry}\t{name}\0" for name, entry in files.items())
    with tempfile.TemporaryDirectory() as folder:
        own_index = os.environ | {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        _git("update-index", "-z", "--index-info", given=entries, environment=own_index)
        tree = _git("write-tree", environment=own_index).strip()
    return _git("commit-tree", "-m", "Publish the site", *(["-p", parent] if parent else []), tree).strip()


def _git(*arguments: str, given: str = "", environment: Mapping[str, str] | None = None) -> str:
    done = subprocess.run(
        ["git", *arguments], input=os.fsencode(given), env=environment, capture_output=True, check=False
    )
    if done.returncode:
        raise InputError(
            f"The site was not pushed. Mend what git reports, then push again.\n{os.fsdecode(done.stderr)}"
        )
    return os.fsdecode(done.stdout)
