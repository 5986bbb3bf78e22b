"""Checking that every link within the site lands somewhere."""

import posixpath
import re
from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from html import unescape
from urllib.parse import unquote

from site_builder.errors import InputError, quoted, suggest
from site_builder.site.sources import SiteSources
from site_builder.site.template_files import TemplateFile

# Within a tag, so that an example in a code block is not taken for a link.
LINK = re.compile(r"""<(?:a|img|link|script|source|iframe|embed)\s[^>]*?(?:href|src)=["']([^"']*)""")
ANCHOR = re.compile(r""" id=["']([^"']+)""")
DECLARED_ANCHOR = re.compile(r"\{:? ?#([\w-]+)[ }]")
INCLUDED = re.compile(r"""\{%-?\s*(?:include|import|from)\s+["']([^"']+)""")
ELSEWHERE = re.compile(r"[a-zA-Z][\w+.-]*:|//")


def check_links(
    pages: Mapping[str, str], written_in: Mapping[str, str], files: Collection[str], sources: SiteSources
) -> tuple[dict[str, str], set[str]]:
    """The pages with their links checked, and all that they link to. `written_in` names each page's source.

    A link goes to the top of a page if its section is absent for want of data, or if it is a packaged link
    into a page that the project has replaced.
    """
    anchors = cache(lambda url: set(map(unescape, ANCHOR.findall(pages[url]))))
    declared = cache(lambda name: _declared_anchors(name, sources.templates))
    is_customised = not all(sources.is_packaged(file.path) for file in sources.templates.values())
    checked, linked = dict(pages), set()
    problems: dict[str, None] = {}
    for url, html in pages.items():
        folder = posixpath.dirname(url)
        for link in dict.fromkeys(LINK.findall(html)):
            if (parts := _parts(link)) is None:
                continue
            address, anchor = parts
            target = _target(folder, address) if address else url
            linked.add(target)
            if target not in pages and target not in files:
                problem = f"the link {quoted(link)} {_why_missing(target, pages, sources)}"
            elif anchor and target in pages and anchor not in anchors(target):
                if anchor in declared(written_in[target]):
                    checked[url] = _to_the_top(checked[url], link)
                    continue
                hint = suggest(anchor, sorted(anchors(target)))
                problem = f"the link {quoted(link)} goes to an anchor that {target} lacks. {hint}"
            else:
                continue
            path, line = sources.locate(unescape(link).replace("../", ""), written_in[url])
            if target in pages and is_customised and sources.is_packaged(path):
                checked[url] = _to_the_top(checked[url], link)
            else:
                problems[f"{path}, line {line}: {problem}"] = None
    if problems:
        raise InputError(*problems)
    return checked, linked


def _declared_anchors(name: str, files: Mapping[str, TemplateFile]) -> set[str]:
    """In a page's source, and in the files that it includes."""
    names = [name]
    for including in names:
        included = (f"content/{part}" for part in INCLUDED.findall(files[including].text))
        names += [part for part in included if part in files and part not in names]
    return {anchor for name in names for anchor in DECLARED_ANCHOR.findall(files[name].text)}


def _to_the_top(html: str, link: str) -> str:
    return html.replace(f'href="{link}"', f'href="{link.partition("#")[0] or "#"}"')


@lru_cache(maxsize=2**14)
def _parts(link: str) -> tuple[str, str] | None:
    """The address and the anchor, or None for a link to another site."""
    address, _, anchor = unescape(link).partition("#")
    return None if ELSEWHERE.match(link) else (address, unquote(anchor))


def _target(folder: str, address: str) -> str:
    # Every model's folder links to every other's, so the way up is taken first and the rest is remembered.
    while folder and address.startswith("../"):
        folder, address = folder.rpartition("/")[0], address[3:] or "./"
    return _resolved(folder, address)


@lru_cache(maxsize=2**14)
def _resolved(folder: str, address: str) -> str:
    path = unquote(address.partition("?")[0]) + "index.html" * address.endswith("/")
    return posixpath.normpath(posixpath.join(folder, path))


def _why_missing(target: str, pages: Collection[str], sources: SiteSources) -> str:
    if target in sources.other_files:
        return "goes to a kind of file that is not published. Put it in a .zip file, and link to that."
    return f"goes to a page that does not exist. {suggest(target, pages)}"
