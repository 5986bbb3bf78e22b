"""`init`: the first files of a project."""

import logging
import shlex
import sys
from argparse import Namespace
from importlib.metadata import PackageNotFoundError
from pathlib import Path

from site_builder.project.disk import replace_file
from site_builder.project.wheel import own_wheel

log = logging.getLogger(__name__)

STARTER = Path(__file__).with_name("starter")
# Packaging tools act on a file named .gitignore, so the starter's copies have no dot.
DOTTED = ("gitignore", "gitattributes", "github")


def init(folder: Path) -> None:
    """A file that exists is kept, but for the workflow's copy of site-builder."""
    for source in sorted(path for path in STARTER.rglob("*") if path.is_file()):
        name = source.relative_to(STARTER)
        target = folder / (f".{name}" if name.parts[0] in DOTTED else name)
        if target.exists():
            log.info(f"Kept your {target}")
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        text = source.read_text(encoding="utf-8").replace("@PYTHON@", shlex.quote(sys.executable))
        target.write_text(text, encoding="utf-8", newline="\n")
        log.info(f"Wrote {target}")
    _renew_wheel(folder / ".github")
    log.info("Once this folder is on GitHub, the workflow publishes the site each day and on each push.")
    log.info("Next, in that folder: `site-builder build YOUR_FILE.csv`, then open site/index.html.")


def _renew_wheel(folder: Path) -> None:
    try:
        name, content = own_wheel()
    except PackageNotFoundError:
        log.warning(
            "Warning: the workflow needs an installed site-builder. Install it, and run `init` again."
        )
        return
    replace_file(folder / name, content)
    for older in set(folder.glob("site_builder-*.whl")) - {folder / name}:
        older.unlink()
    log.info(f"Wrote {folder / name}, which the workflow installs")


def run(given: Namespace) -> None:
    init(given.folder)
