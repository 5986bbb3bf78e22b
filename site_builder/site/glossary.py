"""The glossary's terms, and finding them in prose."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from html import escape
from pathlib import Path

from site_builder.errors import quoted
from site_builder.project.yaml_nodes import Node, read_yaml

KEYS = ("term", "aliases", "anchor", "autolink", "formal", "formula", "plain", "where")


@dataclass(frozen=True)
class Term:
    name: str
    anchor: str
    aliases: tuple[str, ...]
    autolink: bool
    formal: str
    formulas: tuple[str, ...]
    plain: str
    where: tuple[str, ...]

    @property
    def letter(self) -> str:
        return self.anchor[0].upper() if self.anchor[0].isalpha() else "#"

    @property
    def hint(self) -> str:
        """The plain meaning without its Markdown, for a tooltip."""
        return " ".join(re.sub(r"\]\([^)]*\)|\\[()]|[\[\]*`]", "", self.plain).split())


@dataclass(frozen=True, eq=False)
class Glossary:
    terms: tuple[Term, ...]
    revised: str | None
    # The `where` links of the packaged terms, which a project may have copied.
    packaged_places: tuple[str, ...] = ()

    @cached_property
    def _by_spelling(self) -> dict[str, Term]:
        """A term's own name wins over another's alias."""
        aliases = {alias.lower(): term for term in self.terms for alias in term.aliases}
        return aliases | {term.name.lower(): term for term in self.terms}

    def find(self, spelling: str) -> Term | None:
        spelling = " ".join(spelling.lower().split())
        return self._by_spelling.get(spelling) or self._by_spelling.get(spelling.removesuffix("s"))

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Longest first, so that "volatility gate" wins over "gate". Acronyms match only in capitals."""
        spellings = {spelling for term in self.terms for spelling in (term.name, *term.aliases)}

        def matcher(spelling: str) -> str:
            first, rest = spelling[0], re.escape(escape(spelling[1:], quote=False)).replace(r"\ ", r"\s+")
            if spelling.isupper():
                return re.escape(escape(first, quote=False)) + rest
            return f"(?:{re.escape(first.lower())}|{re.escape(first.upper())})(?i:{rest})"

        ordered = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
        return re.compile(rf"(?<![\w&-])(?:{'|'.join(map(matcher, ordered))})s?(?![\w-])")


def slug(text: str) -> str:
    """Symbols and Greek letters are spelt out, so that "M★" and "σ gate" keep anchors of their own."""

    def spelt(character: str) -> str:
        if character.isascii() or unicodedata.category(character)[0] not in "LS":
            return "" if unicodedata.combining(character) else character
        name = unicodedata.name(character, "")
        return f" {name.split()[-1]} " if name else " "

    return "-".join(re.findall("[a-z0-9]+", "".join(map(spelt, unicodedata.normalize("NFKD", text))).lower()))


def load_glossary(paths: Iterable[Path]) -> Glossary:
    """A later file's terms add to an earlier one's, or replace them."""
    terms: dict[str, Term] = {}
    revisions = []
    packaged: tuple[str, ...] = ()
    for path in paths:
        document = read_yaml(path).mapping(("revised", "terms"))
        if "revised" in document:
            revisions.append(_date(document["revised"]))
        own: set[str] = set()
        for node in document["terms"].items() if "terms" in document else ():
            term = _term(node)
            key = term.name.lower()
            if key in terms and "anchor" not in node.mapping():
                term = replace(term, anchor=terms[key].anchor)
            if key in own or any(other.anchor == term.anchor for name, other in terms.items() if name != key):
                raise node.error(
                    f"{quoted(term.name)} repeats a name or anchor. Keep one, or give it an `anchor`."
                )
            own.add(key)
            terms[key] = term
        packaged = packaged or tuple(sorted({url for term in terms.values() for url in term.where}))
    return Glossary(
        tuple(sorted(terms.values(), key=lambda term: term.anchor)), max(revisions, default=None), packaged
    )


def _date(node: Node) -> str:
    try:
        return date.fromisoformat(node.text()).isoformat()
    except ValueError:
        raise node.error(f"{quoted(node.value)} is not a date. Write it like 2026-06-15.") from None


def _term(node: Node) -> Term:
    entries = node.mapping(KEYS, required=("term", "formal", "plain"))

    def several(key: str) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, entries[key].texts()))) if key in entries else ()

    name = entries["term"].text().strip()
    anchor = slug(entries.get("anchor", entries["term"]).text())
    if not (anchor and name):
        raise node.error("a term needs a name with a letter or digit in it.")
    autolink = entries["autolink"].flag() if "autolink" in entries else True
    return Term(
        name,
        anchor,
        several("aliases"),
        autolink,
        entries["formal"].text(),
        several("formula"),
        entries["plain"].text(),
        several("where"),
    )
