"""The catalogue as HTML: what `games.html` can call, and the teams' pages."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from markupsafe import Markup

from site_builder.errors import printable, quoted, suggest
from site_builder.report.assemble import Report
from site_builder.scoring.games import Games
from site_builder.site.games.catalogue import KINDS_OF_TABLE, Catalogue, Competition, Team
from site_builder.site.games.cells import text
from site_builder.site.games.listing import MAX_GAMES
from site_builder.site.prose import Stash
from site_builder.site.sources import Page
from site_builder.site.templating import Templates
from site_builder.site.views import View

GAMES_URL = "games.html"
TEAM_CONTEXT = ("competition", "model", "summary", "root", "games_url", "listed", "most_games", "the_model")
# Gaps in the frame that a competition's teams share. Digits come whole through any filter in `page.html`.
NAME, SLUG, BODY = (f"7310592846017439{digit}" for digit in "123")
FRAME_GAP = re.compile(f"({NAME}|{SLUG}|{BODY})".encode())
# Stands for a table's rows, which are too long to pass through Jinja. No name from the data can hold it.
ROWS = "\ue002"


def team_page_url(slug: str) -> str:
    return f"teams/{slug}.html"


TEAM_PAGE = Page(
    template="templates/team.html",
    url=team_page_url(SLUG),
    title=NAME,
    description=f"{NAME}: every forecast and result.",
    order=0,
    each_model=True,
    each_competition=True,
    leads_with_findings=False,
    in_nav=None,
)


@dataclass(frozen=True)
class _Made:
    """A competition's team pages, and all that they were made from but the data."""

    ingredients: object
    pages: dict[str, bytes]


class GamePages:
    """Keep it while the data is unchanged, and teams' pages are made again only if they would differ."""

    def __init__(self, games: Games, report: Report) -> None:
        self._catalogue, self._timezone = Catalogue(games, report), games.scoring.timezone
        self._made: dict[str, _Made] = {}

    def functions(
        self, templates: Templates, stash: Stash, view: View, leader: View, root: str
    ) -> dict[str, Any]:
        """For a page of `view`, in whose competition `leader` leads."""
        competition, here = self._of(leader), root + leader.folder
        # Another model's page must not show these forecasts as its own.
        games = competition.games if view is leader else {}

        def team_url(name: str | None) -> str | None:
            team = competition.teams.get(name or "")
            return here + team_page_url(team.slug) if team else None

        def team_link(name: str) -> str:
            url = team_url(name)
            return Markup('<a href="{}">{}</a>').format(url, printable(name)) if url else name

        def games_table(kind: str, most: int | None = None) -> Markup:
            if kind not in KINDS_OF_TABLE:
                raise ValueError(
                    f"there is no table of {quoted(kind)} games. {suggest(kind, KINDS_OF_TABLE)}"
                )
            if kind not in games or most == 0:
                return Markup()
            rows = self._catalogue.of_competition(games[kind][:most])
            body = str(rows.html, "utf-8").replace('<a href="teams/', f'<a href="{here}teams/')
            table = self._table(templates, kind, rows.shape, root, is_brief=most is not None)
            return Markup(stash.keep(table.replace(ROWS, body)))

        def teams_table() -> Markup:
            if view is not leader or not competition.teams:
                return Markup()
            teams = sorted(competition.teams.values(), key=lambda team: (team.slug, team.name))
            with templates.reporting_errors("templates/teams_table.html"):
                html = templates.html.get_template("teams_table.html").render(
                    leader.figures(), teams=teams, root=root, folder=here, word=templates.sources.words
                )
            return Markup(stash.keep(html))

        counts = {kind: len(games.get(kind, ())) for kind in KINDS_OF_TABLE}
        return {
            "team_url": team_url,
            "team_link": team_link,
            "games_table": games_table,
            "teams_table": teams_table,
            "listed": counts | {"teams": len(competition.teams), "unlisted": competition.unlisted},
            "most_games": MAX_GAMES,
        }

    def team_pages(
        self, templates: Templates, leader: View, frame: str, page: dict[str, Any]
    ) -> dict[str, bytes]:
        """`frame` is `page.html` as it was rendered for `TEAM_PAGE`, with the names in `page`."""
        context = {name: page[name] for name in TEAM_CONTEXT}
        html = {
            name: file for name, file in templates.sources.templates.items() if name.startswith("templates/")
        }
        made = self._made.get(leader.competition)
        if made is None or made.ingredients != (frame, html, context):
            with templates.reporting_errors(TEAM_PAGE.template):
                write = self._writer(templates, frame, context)
                pages = {
                    leader.folder + team_page_url(team.slug): write(team)
                    for team in self._of(leader).teams.values()
                }
            made = self._made[leader.competition] = _Made((frame, html, context), pages)
        return made.pages

    def _of(self, leader: View) -> Competition:
        return self._catalogue.competitions[leader.competition]

    def _table(
        self, templates: Templates, kind: str, shape: frozenset[str], root: str, is_brief: bool = False
    ) -> str:
        with templates.reporting_errors("templates/games_table.html"):
            return templates.html.get_template("games_table.html").render(
                kind=kind, has=shape, root=root, is_brief=is_brief, timezone=self._timezone, rows=Markup(ROWS)
            )

    def _writer(self, templates: Templates, frame: str, context: dict[str, Any]) -> Callable[[Team], bytes]:
        template = templates.html.get_template("team.html")
        around = FRAME_GAP.split(frame.encode())

        @cache
        def table(kind: str, shape: frozenset[str]) -> Markup:
            return Markup(
                self._table(templates, kind, shape, context["root"]).replace(ROWS, ROWS + kind + ROWS)
            )

        def write(team: Team) -> bytes:
            rows = self._catalogue.of_team(team)
            tables = {kind: table(kind, one.shape) for kind, one in rows.items()}
            html = template.render(context, team=team, games=tables)
            body: list[bytes | memoryview] = [
                rows[part].html if index % 2 else part.encode() for index, part in enumerate(html.split(ROWS))
            ]
            fills: dict[str, list[bytes | memoryview]] = {
                NAME: [text(team.name).encode()],
                SLUG: [team.slug.encode()],
                BODY: body,
            }
            return b"".join(
                piece
                for index, part in enumerate(around)
                for piece in (fills[part.decode()] if index % 2 else [part])
            )

        return write
