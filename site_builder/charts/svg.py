"""The second stage of drawing: a Vega-Lite spec and its points to lean SVG for a page."""

import json
import re
from functools import cache
from typing import Any

import vl_convert

from site_builder.charts import COLOURS, Rows

UNNEEDED = re.compile(
    r' (?:xmlns(?::xlink)?|version|class|role|aria-[\w-]+|pointer-events|font-[\w-]+)="[^"]*"'
    r'|<path class="(?:back|fore)ground"[^>]*/>|<rect width="\d+" height="\d+" fill="transparent"/>'
)
DESCRIBED = re.compile(r'<path aria-label="([^"]*)"([^>]*)/>')
TEXT = re.compile(r"(?<=>)([^<]+)")
LONG_NUMBER = re.compile(r"\d+\.\d{3,}(?:e-\d+)?")


def warm_up() -> None:
    """Starting the JavaScript engine is the slowest step, so it is done before any chart is asked for."""
    vl_convert.vegalite_to_vega({"data": {"name": "none"}, "mark": "point"})


def answer(spec: str, points: dict[str, Rows]) -> str:
    vega = _compiled(spec)
    data = [
        source | {"values": points[source["name"]]} if source["name"] in points else source
        for source in vega["data"]
    ]
    return _tidy(vl_convert.vega_to_svg(vega | {"data": data}, allowed_base_urls=[]))


@cache
def _compiled(spec: str) -> dict[str, Any]:
    """Vega that draws the same, with less work."""
    vega = vl_convert.vegalite_to_vega(json.loads(spec))
    _measure_no_text(vega)
    # A list of rules says first where a missing value would go, and there is none.
    for channels in (mark["encode"]["update"] for mark in vega["marks"]):
        channels |= {name: rules[-1] for name, rules in channels.items() if isinstance(rules, list)}
    return vega


def _measure_no_text(vega: dict[str, Any]) -> None:
    """Measuring is half of the renderer's time, and text of size 0 is not measured.

    The page's style sheet sets the size. The offsets put each baseline where it would have been.
    """
    config = vega["config"]
    config["axis"] |= {"labelFontSize": 0, "titleFontSize": 0}
    config["axisX"]["labelPadding"] += 8
    config["axisX"]["titleY"] += 9
    config["axisY"] |= {"labelOffset": 3, "titleY": config["axisY"]["titleY"] - 2}
    for text in (mark["encode"]["update"] for mark in vega["marks"] if mark["type"] == "text"):
        text |= {"fontSize": {"value": 0}, "dy": {"value": text.get("dy", {}).get("value", 0) + 3}}


def _tidy(svg: str) -> str:
    """Make each description a hover title, and drop what the page's style sheet sets or does not need."""
    pieces = TEXT.split(DESCRIBED.sub(r"<path\2><title>\1</title></path>", svg))
    # The tags are edited in one pass, apart from the text between them.
    tags = UNNEEDED.sub("", "\0".join(pieces[::2]))
    tags = LONG_NUMBER.sub(lambda number: f"{float(number[0]):.2f}", tags)
    for variable, colour in COLOURS.items():
        tags = tags.replace(f'="{colour}"', f'="var(--{variable})"')
    pieces[::2] = tags.split("\0")
    return "".join(pieces)
