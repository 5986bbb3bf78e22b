"""Checking that every link within the site lands somewhere."""

import posixpath
import re
from collections.abc import Collection, Mapping
from html import unescape
from urllib.parse import unquote

from site_builder.errors import InputError, quoted, suggest
from site_builder.site.sources import SiteSources

# Within a tag, so that an example in a code block is not taken for a link.
LINK = re.compile(r"""<(?:a|img|link|script|source)\s[^>]*?(?:href|src)=["']([^"']*)""")
ANCHOR = re.compile(r""" id=["']([^"']+)""")
ELSEWHERE = re.compile(r"[a-zA-Z][\w+.-]*:|//")


def check_links(
    pages: Mapping[str, str], written_in: Mapping[str, str], files: Collection[str], sources: SiteSources
) -> dict[str, str]:
    """The pages, with their links checked. `written_in` names each page's source.

    Where a project has replaced a page, a packaged link to one of its old sections goes to the top of it.
    """
    anchors = {url: {"", *map(unescape, ANCHOR.findall(html))} for url, html in pages.items()}
    is_customised = not all(sources.is_packaged(sources.paths[name]) for name in sources.texts)
    checked = dict(pages)
    problems: dict[str, None] = {}
    for url, html in pages.items():
        for link in dict.fromkeys(LINK.findall(html)):
            if ELSEWHERE.match(link):
                continue
            address, _, anchor = unescape(link).partition("#")
            target = (
                posixpath.normpath(posixpath.join(posixpath.dirname(url), unquote(address.partition("?")[0])))
                if address
                else url
            )
            target = posixpath.normpath(f"{target}/index.html") if address.endswith("/") else target
            if target not in pages and target not in files:
                problem = (
                    f"the link {quoted(link)} goes to a page that does not exist. {suggest(target, pages)}"
                )
            elif target in pages and unquote(anchor) not in anchors[target]:
                hint = suggest(anchor, sorted(anchors[target] - {""}))
                problem = f"the link {quoted(link)} goes to an anchor that {target} lacks. {hint}"
            else:
                continue
            path, line = sources.locate(unescape(link).replace("../", ""), written_in[url]) or (
                sources.paths[written_in[url]],
                1,
            )
            if target in pages and is_customised and sources.is_packaged(path):
                checked[url] = checked[url].replace(f'href="{link}"', f'href="{address or "#"}"')
            else:
                problems[f"{path}, line {line}: {problem}"] = None
    if problems:
        raise InputError(*problems)
    return checked
