"""`init`: the first files of a project."""

import logging
import shlex
import sys
from argparse import Namespace
from pathlib import Path

log = logging.getLogger(__name__)

STARTER = Path(__file__).with_name("starter")
# Packaging tools act on a file named .gitignore, so the starter's copies have no dot.
DOTTED = ("gitignore", "gitattributes")


def init(folder: Path) -> None:
    """A file that exists is kept."""
    for source in sorted(path for path in STARTER.rglob("*") if path.is_file()):
        name = source.relative_to(STARTER).as_posix()
        target = folder / (f".{name}" if name in DOTTED else name)
        if target.exists():
            log.info(f"Kept your {target}")
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        text = source.read_text(encoding="utf-8").replace("@PYTHON@", shlex.quote(sys.executable))
        target.write_text(text, encoding="utf-8", newline="\n")
        log.info(f"Wrote {target}")
    log.info("Next, in that folder: `site-builder build YOUR_FILE.csv`, then open site/index.html.")


def run(given: Namespace) -> None:
    init(given.folder)
