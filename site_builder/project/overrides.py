"""Finding a project's files, with the packaged defaults standing in for those it lacks."""

from pathlib import Path

from site_builder.errors import InputError

PACKAGE = Path(__file__).parents[1]
# A wheel holds the defaults inside the package; a checkout holds them beside it.
DEFAULTS = PACKAGE / "defaults" if (PACKAGE / "defaults").is_dir() else PACKAGE.parent
DEFAULT_NAMES = ("content", "templates", "glossary.yaml")


def layered_files(project: Path, folder: str) -> dict[str, Path]:
    """Each file under `folder` by its relative name, the project's own replacing the default."""
    found = {
        path.relative_to(root).as_posix(): path
        for root in (_default(folder), project / folder)
        for path in root.rglob("*")
        if path.is_file()
    }
    return {name: found[name] for name in sorted(found) if "/." not in f"/{name}"}


def layers(project: Path, name: str) -> list[Path]:
    """The default file and then the project's, for the files whose entries are merged."""
    return [_default(name), *([project / name] if (project / name).is_file() else [])]


def _default(name: str) -> Path:
    if not (DEFAULTS / name).exists():
        raise InputError(f"This copy of site-builder lacks its own {name}. Install it again.")
    return DEFAULTS / name
