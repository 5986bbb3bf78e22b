"""Markdown to HTML, with formulas and glossary links.

Values from the data never pass through Markdown. Each stands in the text as a token until the end, so a team
named `*A*` or `Elo` is neither emphasised nor linked.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape, unescape
from typing import Any

from markdown import Markdown
from markdown.extensions.attr_list import AttrListExtension
from markdown.extensions.fenced_code import FencedCodeExtension
from markdown.extensions.md_in_html import MarkdownInHtmlExtension
from markdown.extensions.tables import TableExtension
from markdown.inlinepatterns import InlineProcessor
from math_core import LatexError, LatexToMathML

from site_builder.errors import quoted, suggest
from site_builder.site.glossary import Glossary, Term, slug

TOKEN = re.compile("\ue000(\\d+)\ue001")
BLOCK_TOKEN = re.compile("<p>(\ue000\\d+\ue001)</p>")
CHART_GAP = re.compile("\ue003(\\d+)\ue003")
FORMULA = r"\\\((.+?)\\\)|\$\$(.+?)\$\$"
TAG = re.compile(r"(<!--.*?-->|<math.*?</math>|<[^>]+>)", re.DOTALL)
NEVER_LINKED = re.compile(r"<(/?)(?:a|code|pre|h[1-6]|summary|th|svg|script|style|button|nav)[\s>]")
HEADING = re.compile(r"<h([1-3])([^>]*)>(.*?)</h\1>", re.DOTALL)
NAMED_TERM = re.compile(r"\[\[([^\]|]+)(?:\|([^\]]+))?\]\]")


class ProseError(Exception):
    """`snippet` is the source text at fault, by which its line is found."""

    def __init__(self, snippet: str, problem: str) -> None:
        super().__init__(problem)
        self.snippet = snippet


@dataclass
class Stash:
    """HTML to put in place of tokens. A chart has a gap of its own, so that it is waited for last."""

    pieces: list[str] = field(default_factory=list)
    charts: list[Callable[[], str]] = field(default_factory=list)

    def keep(self, html: str) -> str:
        self.pieces.append(html)
        return f"\ue000{len(self.pieces) - 1}\ue001"

    def gap_for(self, chart: Callable[[], str]) -> str:
        self.charts.append(chart)
        return f"\ue003{len(self.charts) - 1}\ue003"

    def restore(self, text: str) -> str:
        def piece(token: re.Match[str]) -> str:
            return self.pieces[int(token[1])]

        def unwrapped(paragraph: re.Match[str]) -> str:
            html = TOKEN.sub(piece, paragraph[1])
            return paragraph[1] if not html or html.startswith(("<div", "<figure", "<p ")) else paragraph[0]

        return TOKEN.sub(piece, BLOCK_TOKEN.sub(unwrapped, text))

    def with_charts(self, html: str) -> str:
        return CHART_GAP.sub(lambda gap: self.charts[int(gap[1])](), html)

    def text_of(self, html: str) -> str:
        return unescape(re.sub("<[^>]+>", "", self.restore(html))).strip()


@dataclass(frozen=True)
class Section:
    level: int
    anchor: str
    title: str
    terms: set[str] = field(default_factory=set)


class _Formulas(InlineProcessor):
    def handleMatch(self, found: re.Match[str], data: str) -> Any:  # type: ignore[override]
        latex = found[1] or found[2]
        if TOKEN.search(latex):
            raise ProseError(
                TOKEN.split(latex)[0], "a live figure cannot go inside a formula. Put it beside the formula."
            )
        try:
            mathml = _MATH.convert_with_local_state(latex, displaystyle=found[1] is None)
        except LatexError as error:
            reason = str(error).partition(": ")[2]
            raise ProseError(
                latex.strip().splitlines()[0], f"the formula {quoted(latex)} cannot be typeset: {reason}"
            ) from None
        if found[1] is None:
            mathml = f'<span class="formula" tabindex="0">{mathml}</span>'
        return self.md.htmlStash.store(mathml), found.start(), found.end()


_MATH = LatexToMathML(fancy_error=False)
_MARKDOWN = Markdown(
    extensions=[AttrListExtension(), FencedCodeExtension(), TableExtension(), MarkdownInHtmlExtension()],
    output_format="html",
)
# After code spans, and before the backslash escapes that would eat "\(".
_MARKDOWN.inlinePatterns.register(_Formulas(FORMULA, _MARKDOWN), "formulas", 185)


@lru_cache(maxsize=256)
def to_html(text: str) -> str:
    """Pages with the same verdicts have the same text, since their values are tokens."""
    html = _MARKDOWN.reset().convert(text)
    return (
        html.replace("<table>", '<div class="scroll" tabindex="0"><table>').replace(
            "</table>", "</table></div>"
        )
        if "<table>" in html
        else html
    )


def add_links(html: str, glossary: Glossary, glossary_url: str, stash: Stash) -> tuple[str, list[Section]]:
    """Give each heading an anchor, and link the first use of each term in each section."""
    sections = [Section(0, "", "")]
    taken = set(re.findall(r'\bid="([^"]+)"', html))
    parts, position = [], 0

    def linked(body: str) -> str:
        body, terms = _link_terms(body, glossary, glossary_url, sections[-1].anchor)
        sections[-1].terms.update(terms)
        return body

    for heading in HEADING.finditer(html):
        parts.append(linked(html[position : heading.start()]))
        level, attributes, inner = heading.groups()
        title = stash.text_of(inner)
        if given := re.search(r'\bid="([^"]+)"', attributes):
            anchor = stash.restore(given[1])
        else:
            anchor = slug(title) or "section"
            while anchor in taken or anchor == "main":
                anchor += "-2"
            taken.add(anchor)
            attributes += f' id="{anchor}"'
        sections.append(Section(int(level), anchor, title))
        parts.append(f"<h{level}{attributes}>{inner}</h{level}>")
        position = heading.end()
    parts.append(linked(html[position:]))
    return "".join(parts), sections[1:]


@lru_cache(maxsize=1024)
def _link_terms(html: str, glossary: Glossary, url: str, anchor: str) -> tuple[str, frozenset[str]]:
    """The section with that anchor, and the terms that it now links to."""
    terms: set[str] = set()

    def link(term: Term, text: str) -> str:
        terms.add(term.anchor)
        return f'<a class="term" href="{url}#{term.anchor}" data-plain="{escape(term.hint)}">{text}</a>'

    def automatic(found: re.Match[str]) -> str:
        term = glossary.find(unescape(found[0]))
        is_own_entry = term and not url and term.anchor == anchor
        return (
            link(term, found[0])
            if term and term.autolink and not is_own_entry and term.anchor not in terms
            else found[0]
        )

    def named(name: str, text: str | None) -> str:
        if not (term := glossary.find(unescape(name))):
            hint = suggest(name, (term.name for term in glossary.terms))
            raise ProseError(
                f"[[{unescape(name)}",
                f"the glossary has no term {quoted(name)}. {hint}",
            )
        return link(term, text or name)

    parts, depth = TAG.split(html), 0
    for index, part in enumerate(parts):
        if index % 2:
            depth += (-1 if tag[1] else 1) if (tag := NEVER_LINKED.match(part)) else 0
        elif not depth and len(part) > 1:
            pieces = NAMED_TERM.split(part)
            linked = [glossary.pattern.sub(automatic, pieces[0])]
            for name, text, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
                linked += [named(name, text), glossary.pattern.sub(automatic, following)]
            parts[index] = "".join(linked)
    return "".join(parts), frozenset(terms)
