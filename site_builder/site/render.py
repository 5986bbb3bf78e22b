"""A report as the files of a site."""

import json
import logging
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any
from urllib.parse import quote

from markupsafe import Markup, escape

from site_builder.charts.studio import Studio
from site_builder.errors import InputError, printable, quoted, suggest
from site_builder.project.settings import Appearance
from site_builder.report.assemble import Report, report_json
from site_builder.site import BUILD_RECORD, reshape
from site_builder.site.assets import is_document
from site_builder.site.blocks import Blocks
from site_builder.site.draft import Draft
from site_builder.site.games.pages import BODY, GAMES_URL, TEAM_PAGE, GamePages
from site_builder.site.glossary_page import GLOSSARY_URL, Places, WhereLines, moved_down
from site_builder.site.links import check_links
from site_builder.site.prose import ProseError, Stash, add_links, to_html
from site_builder.site.sources import Page
from site_builder.site.table_files import TableFiles
from site_builder.site.templating import Templates, current_stash
from site_builder.site.views import View, split_report

log = logging.getLogger(__name__)

CUSTOM_STYLE = "static/custom.css"
MAX_SWITCHER_LINKS = 300


def render_site(
    report: Report,
    games: GamePages,
    appearance: Appearance,
    templates: Templates,
    studio: Studio,
    ledger_parts: Collection[str],
) -> Iterator[tuple[str, bytes]]:
    """Every file but the parts of the ledger's download. A later one replaces an earlier of its name."""
    return _Site(report, games, appearance, templates, studio, list(ledger_parts)).files()


class _Site:
    def __init__(
        self,
        report: Report,
        games: GamePages,
        appearance: Appearance,
        templates: Templates,
        studio: Studio,
        ledger_parts: list[str],
    ) -> None:
        self.report, self.appearance, self.templates, self.studio = report, appearance, templates, studio
        self.sources, self.ledger_parts = templates.sources, ledger_parts
        self.games, self.views = games, split_report(report)
        self.leaders = {view.competition: view for view in self.views if view.leads}
        self.table_files = TableFiles(report["tables"], self.views)
        self._has_glossaries = any(
            page.url == GLOSSARY_URL and page.each_model for page in self.sources.pages
        )
        # A project's own games.md may be one page for the whole site.
        self._has_games_pages = any(page.url == GAMES_URL and page.each_model for page in self.sources.pages)
        self._view_links = cache(self._view_links_from)

    def files(self) -> Iterator[tuple[str, bytes]]:
        pages = self.sources.pages
        drafts = [
            self._draft(page, view)
            for view in self.views
            for page in pages
            if page.url != GLOSSARY_URL and page.is_made_for(view)
        ]
        for page in pages:
            if page.url == GLOSSARY_URL:
                drafts += self._glossaries(page, drafts)
        navigation = {
            folder: [{"url": draft.url, "title": draft.title} for draft in reachable if draft.in_nav]
            for folder, reachable in self._reachable(drafts).items()
        }
        teams: dict[str, bytes] = {}
        for leader in self.leaders.values():
            teams |= self._team_pages(leader, navigation[leader.folder])
        html = {draft.url: self._page(draft, navigation[draft.view.folder]) for draft in drafts}
        listed = [entry["url"] for entries in navigation.values() for entry in entries]
        files = self.table_files.files | self._data_files([*listed, *teams])

        own = {*files, *html, *self.ledger_parts}
        offered = {*self.sources.copied, *filter(is_document, self.sources.other_files)}
        if clashes := [self.sources.other_files[place] for place in sorted(own & offered)]:
            raise InputError(
                *(f"{path}: the site writes a file of this name itself. Rename yours." for path in clashes)
            )
        written_in = {draft.url: draft.page.template for draft in drafts}
        html, linked = check_links(html, written_in, {*own, *offered, *teams}, self.sources)
        # A project's own page for a team takes the place of ours.
        yield from (teams | files | self._project_files(linked)).items()
        # All else is written while the charts are drawn.
        for draft in sorted(drafts, key=lambda draft: bool(draft.stash.charts)):
            yield draft.url, draft.stash.with_charts(html[draft.url]).encode()

    def _team_pages(self, leader: View, navigation: list[dict[str, str]]) -> dict[str, bytes]:
        stash = Stash()
        # With one view there is no switcher, whose links would be repeated for every team.
        context = self._context(TEAM_PAGE, leader, stash) | {"views": [leader]}
        frame = self._page(Draft(TEAM_PAGE, leader, BODY, [], stash, context, in_nav=False), navigation)
        return self.games.team_pages(self.templates, leader, frame, context)

    def _project_files(self, linked: set[str]) -> dict[str, bytes]:
        files = dict(self.sources.copied)
        for place, path in self.sources.other_files.items():
            if place in files:
                continue
            if place in linked:
                files[place] = path.read_bytes()
            else:
                why = "no page links to it" if is_document(place) else "it is not a known kind of asset"
                log.warning(printable(f"Skipped {path}: {why}."))
        return files

    def _context(self, page: Page, view: View, stash: Stash) -> dict[str, Any]:
        root = "../" * (view.folder + page.url).count("/")
        leader = self.leaders[view.competition]
        return {
            **view.figures(),
            **Blocks(self.templates, self.studio, stash, view, root, self.table_files).functions(),
            **self.games.functions(self.templates, stash, view, leader, root),
            **reshape.FUNCTIONS,
            "games_url": root + (leader.folder if self._has_games_pages else "") + GAMES_URL,
            "report": self.report,
            "snapshot": self.report["snapshot"],
            "site": self.appearance,
            "root": root,
            "view": view,
            "views": [*self.leaders.values()] if page.each_competition else self.views,
            "figures": self._figures,
            "glossary": self.sources.glossary,
            "ledger_parts": self.ledger_parts,
        }

    def _draft(self, page: Page, view: View, **extra: Any) -> Draft:
        stash = Stash()
        context = self._context(page, view, stash) | extra
        current_stash.set(stash)
        with self.templates.reporting_errors(page.template):
            text = self.templates.prose.get_template(page.template.removeprefix("content/")).render(context)
            in_nav = page.in_nav is None or bool(self.templates.condition(page.in_nav)(context))
        up = "../" * page.url.count("/") if self._has_glossaries else context["root"]
        try:
            glossary_url = "" if page.url == GLOSSARY_URL else up + GLOSSARY_URL
            html, sections = add_links(to_html(text), self.sources.glossary, glossary_url, stash)
        except ProseError as error:
            path, line = self.sources.locate(error.snippet.strip(), page.template)
            raise InputError(f"{path}, line {line}: {error}") from None
        return Draft(page, view, html, sections, stash, context, in_nav)

    def _glossaries(self, page: Page, drafts: list[Draft]) -> list[Draft]:
        # A copy of the Glossary links to the pages beside it and to those at the top of the site.
        drafts = [draft for draft in drafts if not draft.page.each_competition]
        places = {
            folder: Places(self.sources.glossary, reachable, is_leading=not folder)
            for folder, reachable in self._reachable(drafts).items()
        }
        lines = WhereLines()
        first = self._draft(page, self.views[0], where=places[""].of, where_line=lines.leave_gap)
        beside = {
            other.url for other in self.sources.pages if other.each_model and not other.each_competition
        }
        copies = []
        for view in self.views if page.each_model else self.views[:1]:
            body = lines.body(first, places[view.folder])
            html = moved_down(body, beside) if view.folder else body
            copies.append(
                replace(first, view=view, html=html, context=self._context(page, view, first.stash))
            )
        return copies

    def _figures(self, competition: str, model: str) -> dict[str, Any]:
        known = {f"{view.competition}, {view.model}": view for view in self.views}
        if (name := f"{competition}, {model}") not in known:
            raise ValueError(f"there are no figures for {quoted(name)}. {suggest(name, known)}")
        return known[name].figures()

    def _reachable(self, drafts: list[Draft]) -> dict[str, list[Draft]]:
        """By each view's folder, in order: its own pages, its competition's, and those that all share."""
        reachable: dict[str, list[Draft]] = {view.folder: [] for view in self.views}
        for draft in sorted(drafts, key=lambda draft: (draft.page.order, draft.page.url)):
            if draft.page.each_competition:
                readers = [view for view in self.views if view.competition == draft.view.competition]
            else:
                readers = [draft.view] if draft.page.each_model else self.views
            for view in readers:
                reachable[view.folder].append(draft)
        return reachable

    def _page(self, draft: Draft, navigation: list[dict[str, str]]) -> str:
        body = draft.stash.restore(draft.html)
        with self.templates.reporting_errors("templates/page.html"):
            return self.templates.html.get_template("page.html").render(
                draft.context,
                page=draft.page,
                url=draft.url,
                title=draft.title,
                body=Markup(body),
                sections=draft.sections,
                navigation=navigation,
                view_links=partial(self._switcher, draft),
                has_custom_style=CUSTOM_STYLE in self.sources.copied,
            )

    def _switcher(self, draft: Draft) -> Markup:
        """List items for this page in every view. Made once a page, since the cost is the views squared."""
        root = draft.context["root"]
        own = f'href="{root}{quote(draft.url)}"'
        return Markup(self._view_links(root, draft.page).replace(own, f'{own} aria-current="true"'))

    def _view_links_from(self, root: str, page: Page) -> str:
        """A view that lacks this page is entered by its overview."""
        return "".join(
            f'<li><a href="{root}{quote(view.folder + url)}">'
            f"{escape(printable(f'{view.competition} · {view.model}'))}</a></li>\n"
            for view in self.views[:MAX_SWITCHER_LINKS]
            for url in [page.url if page.is_made_for(view) else "index.html"]
        )

    def _data_files(self, urls: list[str]) -> dict[str, bytes]:
        tables = self.report["tables"]
        divergence = {
            "format": self.report["format"],
            "snapshot": self.report["snapshot"],
            "frozen": any(row["frozen"] for row in tables["divergence_state"]),
        }
        files = {
            "report.json": report_json(self.report),
            "divergence.json": report_json(
                divergence | {name: tables[name] for name in tables if name.endswith("divergence")}
            ),
            BUILD_RECORD: json.dumps(
                {"format": 1, "appearance": vars(self.appearance), **self.sources.fingerprints()}, indent=1
            ),
            # Without it, GitHub Pages runs the site through Jekyll.
            ".nojekyll": "",
        }
        if base := self.appearance.base_url:
            with self.templates.reporting_errors("templates/sitemap.xml"):
                files["sitemap.xml"] = self.templates.html.get_template("sitemap.xml").render(
                    urls=[base + quote(url) for url in dict.fromkeys(urls)]
                )
        return {name: text.encode() for name, text in files.items()}
