"""What a site is written from: the project's pages, templates and glossary, over the packaged ones."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from site_builder.project.overrides import DEFAULT_NAMES, DEFAULTS, layered_files, layers
from site_builder.project.text import read_text
from site_builder.project.wording import Wording, load_wording
from site_builder.project.yaml_nodes import parse_yaml
from site_builder.site.assets import is_asset, is_document
from site_builder.site.glossary import Glossary, load_glossary
from site_builder.site.tables import TableLayout, load_layouts
from site_builder.site.views import View

FRONT_MATTER = re.compile(r"(\s*---)[ \t]*\n(.*?\n)??---[ \t]*\n", re.DOTALL)
ESSAY_ORDER = 50


@dataclass(frozen=True)
class Page:
    """`in_nav` is a Jinja expression: a page joins the navigation only once it has something to show."""

    template: str
    url: str
    title: str | None
    description: str | None
    order: float
    each_model: bool
    # Of the copies that `each_model` asks for, only that of each competition's leading model is made.
    each_competition: bool
    leads_with_findings: bool
    in_nav: str | None

    def is_made_for(self, view: View) -> bool:
        return view.leads if self.each_competition else self.each_model or not view.folder


@dataclass(frozen=True)
class SiteSources:
    project: Path
    # By names such as "content/index.md".
    paths: dict[str, Path]
    texts: dict[str, str]
    # All that is neither a page nor a template, by the place that it would have in the site.
    other_files: dict[str, Path]
    pages: list[Page]
    glossary: Glossary
    layouts: dict[str, TableLayout]
    words: Wording

    def is_packaged(self, path: Path) -> bool:
        return any(path.is_relative_to(DEFAULTS / name) for name in DEFAULT_NAMES)

    @cached_property
    def copied(self) -> dict[str, bytes]:
        """Fonts, styles and pictures, by their place in the site."""
        return {place: path.read_bytes() for place, path in self.other_files.items() if is_asset(place)}

    def fingerprints(self) -> dict[str, str]:
        """By which `diff` tells that the prose, the templates or the glossary changed."""
        return {
            "prose": _fingerprint(
                (name, path) for name, path in self.paths.items() if name.startswith("content/")
            ),
            "templates": _fingerprint(
                (name, path) for name, path in self.paths.items() if name.startswith("templates/")
            ),
            "glossary": hashlib.sha256(repr(self.glossary).encode()).hexdigest(),
        }

    def locate(self, snippet: str, likeliest: str) -> tuple[Path, int]:
        """The file and line in which some text was written, or else the top of the likeliest."""
        written = [
            self.paths[likeliest],
            *layers(self.project, "glossary.yaml")[::-1],
            *(self.paths[name] for name in self.texts),
        ]
        whole = re.compile(rf"(?<![\w-]){re.escape(snippet)}(?![\w#-])")
        for path in sorted(written, key=self.is_packaged):
            if found := whole.search(text := read_text(path)):
                return path, text.count("\n", 0, found.start()) + 1
        return self.paths[likeliest], 1


def load_sources(project: Path) -> SiteSources:
    paths = {
        f"{folder}/{name}": path
        for folder in ("content", "templates")
        for name, path in layered_files(project, folder).items()
    }
    texts, pages, other_files = {}, [], {}
    for name, path in list(paths.items()):
        folder, _, place = name.partition("/")
        if folder == "content" and name.endswith(".md"):
            page, texts[name] = _split_page(name, path)
            pages += [page] if "/_" not in name else []
        elif folder == "templates" and not place.startswith("static/"):
            texts[name] = read_text(path)
        elif folder == "templates" or "/_" not in name:
            other_files[place] = path
            if not (is_asset(place) or is_document(place)):
                del paths[name]  # an editor's backup is no change to the prose
    return SiteSources(
        project,
        paths,
        texts,
        other_files,
        sorted(pages, key=lambda page: (page.order, page.url)),
        load_glossary(layers(project, "glossary.yaml")),
        load_layouts(layers(project, "content/_tables.yaml")),
        load_wording(project),
    )


def _split_page(name: str, path: Path) -> tuple[Page, str]:
    text = read_text(path)
    front = FRONT_MATTER.match(text)
    header = front[0] if front else ""
    entries = parse_yaml(f"{front[1]}\n{front[2] or ''}" if front else "", str(path)).mapping(
        ("title", "description", "order", "each_model", "each_competition", "leads_with_findings", "in_nav")
    )
    title, description, in_nav = (
        entries[key].text() if key in entries else None for key in ("title", "description", "in_nav")
    )
    order = entries["order"].number() if "order" in entries else ESSAY_ORDER
    each_model, each_competition, findings = (
        key in entries and entries[key].flag()
        for key in ("each_model", "each_competition", "leads_with_findings")
    )
    url = name.removeprefix("content/").removesuffix(".md") + ".html"
    # Blank lines stand in for the front matter, so that errors give true line numbers.
    body = "\n" * header.count("\n") + text[len(header) :]
    return Page(
        name,
        url,
        title,
        description,
        order,
        each_model or each_competition,
        each_competition,
        findings,
        in_nav,
    ), body


def _fingerprint(files: Iterable[tuple[str, Path]]) -> str:
    digest = hashlib.sha256()
    for name, path in files:
        digest.update(name.encode(errors="replace") + b"\0" + path.read_bytes())
    return digest.hexdigest()
