"""Finding a project's files, with the packaged defaults standing in for those it lacks."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the defaults inside the package; a checkout holds them beside it.
DEFAULTS = _PACKAGE / "defaults" if (_PACKAGE / "defaults").is_dir() else _PACKAGE.parent


def layered_files(project: Path, folder: str) -> dict[str, Path]:
    """Each file under `folder` by its relative name, the project's own replacing the default."""
    found = {
        path.relative_to(root / folder).as_posix(): path
        for root in (DEFAULTS, project)
        for path in (root / folder).rglob("*")
        if path.is_file()
    }
    return {name: found[name] for name in sorted(found) if "/." not in f"/{name}"}


def layers(project: Path, name: str) -> list[Path]:
    """The default file and then the project's, for the files whose entries are merged."""
    return [root / name for root in (DEFAULTS, project) if (root / name).is_file()]
