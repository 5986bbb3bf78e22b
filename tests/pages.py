"""Reading built pages as a browser would parse them."""

import re
from pathlib import Path

import html5lib


def parse(path):
    """Any parse error raises."""
    return html5lib.HTMLParser(strict=True, namespaceHTMLElements=False).parse(Path(path).read_bytes())


def text_of(element):
    return re.sub(r"\s+", " ", "".join(element.itertext())).strip()


def page_text(path):
    return text_of(parse(path).find(".//main"))


def terms_linked(element):
    return [
        (text_of(link), link.get("href").partition("#")[2])
        for link in element.iter("a")
        if link.get("class") == "term"
    ]
