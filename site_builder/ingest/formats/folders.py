"""Which files a path stands for: itself, or the data files of a folder or a glob."""

import glob
import itertools
import logging
import re
from collections.abc import Iterable
from pathlib import Path

from site_builder.errors import InputError, printable

log = logging.getLogger(__name__)

DATA_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet"}
DATA_SUFFIXES |= {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
# Hidden files, and the locks and backups of editors and spreadsheets.
HIDDEN = re.compile(r"^[.#]|^~\$|~$|^__(MACOSX|pycache__)$")
# A built site and a snapshot hold CSV and JSON too.
OWN_OUTPUT = ("report.json", "manifest.json")


def data_files(source: Path) -> list[Path]:
    """The files that `source` stands for, in the order of their names. Empty where there is none."""
    return _sort_out(source)[0]


def expand(sources: Iterable[Path]) -> list[Path]:
    """As `data_files`, with each file once. It refuses a source with no data, and says what it skips."""
    files: dict[Path, Path] = {}
    for source in sources:
        found, skipped = _sort_out(source)
        if not found:
            raise InputError(f"{source}: {_nothing_found(source)}")
        if skipped:
            names = ", ".join(path.name for path in skipped[:3]) + (", …" if len(skipped) > 3 else "")
            log.info(printable(f"{source}: skipped {len(skipped):,} that are not data files ({names})"))
        for path in found:
            files.setdefault(path.absolute(), path)
    return list(files.values())


def _nothing_found(source: Path) -> str:
    if source.is_dir():
        return "the folder holds no CSV, JSON, Parquet or spreadsheet file. Name the files themselves."
    what = "no file matches" if glob.has_magic(str(source)) else "there is no such file"
    return f"{what}. Check the name, and the folder you are in."


def _sort_out(source: Path) -> tuple[list[Path], list[Path]]:
    """The data files, and the other visible files beside them."""
    if source.is_file():
        return [source], []
    files = sorted(_visible(source.iterdir() if source.is_dir() else _matches(source)), key=_natural_order)
    data = [path for path in files if _suffix(path) in DATA_SUFFIXES]
    # Beside data files, a .txt file is a note. A glob such as *.dat has chosen for itself.
    data = data or [path for path in files if _suffix(path) == ".txt" or not source.is_dir()]
    return data, sorted(set(files).difference(data))


def _matches(pattern: Path) -> Iterable[Path]:
    # A folder that exists is meant as it is written, even with brackets in its name.
    root = next((folder for folder in pattern.parents if folder.is_dir()), Path())
    try:
        found = list(root.glob(str(pattern.relative_to(root))))
    except ValueError:
        return []
    return [
        path for path in found if not any(_is_hidden(root / up) for up in path.relative_to(root).parents[:-1])
    ]


def _visible(paths: Iterable[Path]) -> set[Path]:
    files = set()
    for path in itertools.filterfalse(_is_hidden, paths):
        if path.is_file():
            files.add(path)
        elif path.is_dir() and not path.is_symlink():
            files |= _visible(path.iterdir())
    return files


def _is_hidden(path: Path) -> bool:
    return bool(HIDDEN.search(path.name)) or (path.is_dir() and any((path / n).exists() for n in OWN_OUTPUT))


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _natural_order(path: Path) -> list[str]:
    """Week 2 comes before week 10, and a name before its variants."""
    return [re.sub(r"\d+", lambda n: n[0].zfill(20), part) for part in (str(path.with_suffix("")), str(path))]
