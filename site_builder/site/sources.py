"""What a site is written from: the project's pages, templates and glossary, over the packaged ones."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from site_builder.project.overrides import DEFAULT_NAMES, DEFAULTS, layers
from site_builder.project.text import read_text
from site_builder.project.wording import Wording, load_wording
from site_builder.project.yaml_nodes import parse_yaml
from site_builder.site.assets import is_asset, is_document
from site_builder.site.glossary import Glossary, load_glossary
from site_builder.site.tables import TableLayout, load_layouts
from site_builder.site.template_files import TemplateFile, read_templates, site_files
from site_builder.site.views import View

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
    templates: dict[str, TemplateFile]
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
            *(self.paths[name] for name in self.templates),
        ]
        whole = re.compile(rf"(?<![\w-]){re.escape(snippet)}(?![\w#-])")
        for path in sorted(written, key=self.is_packaged):
            if found := whole.search(text := read_text(path)):
                return path, text.count("\n", 0, found.start()) + 1
        return self.paths[likeliest], 1


def load_sources(project: Path) -> SiteSources:
    paths = site_files(project)
    templates, other_files = read_templates(paths), {}
    for name, path in list(paths.items()):
        folder, _, place = name.partition("/")
        if name not in templates and (folder == "templates" or "/_" not in name):
            other_files[place] = path
            if not (is_asset(place) or is_document(place)):
                del paths[name]  # an editor's backup is no change to the prose
    pages = [_page(name, file) for name, file in templates.items() if name.startswith("content/")]
    return SiteSources(
        project,
        paths,
        templates,
        other_files,
        sorted(
            (page for page in pages if "/_" not in page.template), key=lambda page: (page.order, page.url)
        ),
        load_glossary(layers(project, "glossary.yaml")),
        load_layouts(layers(project, "content/_tables.yaml")),
        load_wording(project),
    )


def _page(name: str, file: TemplateFile) -> Page:
    entries = parse_yaml(file.front_matter, str(file.path)).mapping(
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
    each_model |= each_competition
    return Page(name, url, title, description, order, each_model, each_competition, findings, in_nav)


def _fingerprint(files: Iterable[tuple[str, Path]]) -> str:
    digest = hashlib.sha256()
    for name, path in files:
        digest.update(name.encode(errors="replace") + b"\0" + path.read_bytes())
    return digest.hexdigest()
