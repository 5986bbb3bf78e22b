"""Which of a project's files are Jinja, and their text. This module is light, for `compile_ahead`."""

import re
from pathlib import Path
from typing import NamedTuple

from site_builder.project.overrides import layered_files
from site_builder.project.text import read_text

FRONT_MATTER = re.compile(r"(\s*---)[ \t]*\n(.*?\n)??---[ \t]*\n", re.DOTALL)


class TemplateFile(NamedTuple):
    path: Path
    text: str
    front_matter: str


def site_files(project: Path) -> dict[str, Path]:
    """By names such as "content/index.md"."""
    return {
        f"{folder}/{name}": path
        for folder in ("content", "templates")
        for name, path in layered_files(project, folder).items()
    }


def read_templates(paths: dict[str, Path]) -> dict[str, TemplateFile]:
    return {
        name: _page(path) if is_page else TemplateFile(path, read_text(path), "")
        for name, path in paths.items()
        if (is_page := name.startswith("content/") and name.endswith(".md"))
        or (name.startswith("templates/") and not name.startswith("templates/static/"))
    }


def _page(path: Path) -> TemplateFile:
    text = read_text(path)
    if not (front := FRONT_MATTER.match(text)):
        return TemplateFile(path, text, "")
    # Blank lines stand in for the front matter, so that errors give true line numbers.
    body = "\n" * front[0].count("\n") + text[front.end() :]
    return TemplateFile(path, body, f"{front[1]}\n{front[2] or ''}")
