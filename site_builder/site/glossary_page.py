"""Each view's copy of the Glossary, whose links keep the reader with the same competition and model."""

import re
from collections.abc import Collection, Iterable
from html import escape
from urllib.parse import unquote

from markupsafe import Markup

from site_builder.site.draft import Draft
from site_builder.site.glossary import Glossary, Term
from site_builder.site.links import ELSEWHERE
from site_builder.site.prose import Stash
from site_builder.site.templating import current_stash

GLOSSARY_URL = "glossary.html"
MAX_WHERE_LINKS = 6
# Within a tag, so that an example in a code block is left alone.
ADDRESS = re.compile(r"""(<(?:a|img|source)\s[^>]*?(?:href|src)=["'])([^"'#?]+)""")


class Places:
    """The sections that a reader of one view can reach, by their addresses from the top of the site."""

    def __init__(self, glossary: Glossary, drafts: Iterable[Draft], is_leading: bool) -> None:
        self._packaged, self._is_leading = glossary.packaged_places, is_leading
        self._titles: dict[str, str] = {}
        self._using: dict[str, list[str]] = {}
        self._varying: set[str] = set()
        for draft in drafts:
            page = draft.page.url
            self._varying |= {page} if draft.page.each_model else set()
            if not draft.in_nav:
                continue
            self._titles[page] = draft.title
            for section in draft.sections:
                url = page if section.level == 1 else f"{page}#{section.anchor}"
                self._titles.setdefault(url, f"{draft.title}: {section.title}")
                for term in section.terms:
                    self._using.setdefault(term, []).append(url)

    def of(self, term: Term) -> list[tuple[str, str]]:
        """Addresses and titles: the entry's own links, then the sections that use the term."""
        own = list(filter(self._is_kept, term.where))
        urls = list(dict.fromkeys([*own, *self._using.get(term.anchor, ())]))[
            : max(MAX_WHERE_LINKS, len(own))
        ]
        return [(url, self._titles.get(url) or self._titles.get(url.partition("#")[0], url)) for url in urls]

    def _is_kept(self, url: str) -> bool:
        """A block that cannot be filled is absent. A project's own link is kept once, to be checked."""
        if url in self._titles:
            return True
        return url not in self._packaged and (self._is_leading or url.partition("#")[0] not in self._varying)


class WhereLines:
    """Gaps in the Glossary that each view fills, so that the rest of it is made only once."""

    def __init__(self) -> None:
        self._gaps: dict[int, tuple[Term, str]] = {}

    def leave_gap(self, term: Term, label: str) -> Markup:
        stash = current_stash.get()
        self._gaps[len(stash.pieces)] = term, label
        return Markup(stash.keep(""))

    def body(self, glossary: Draft, places: Places) -> str:
        pieces = list(glossary.stash.pieces)
        for index, (term, label) in self._gaps.items():
            links = " · ".join(
                f'<a href="{escape(url)}">{escape(title)}</a>' for url, title in places.of(term)
            )
            pieces[index] = links and f'<p class="where"><b>{escape(label)}</b> {links}</p>'
        return Stash(pieces).restore(glossary.html)


def moved_down(html: str, beside: Collection[str]) -> str:
    """For a view's folder. Links lead back up, except to the pages that are `beside` it there."""

    def moved(link: re.Match[str]) -> str:
        stays = unquote(link[2]) in beside or ELSEWHERE.match(link[2])
        return link[0] if stays else f"{link[1]}../{link[2]}"

    return ADDRESS.sub(moved, html)
