"""Altair charts as lean SVG for a page. `serve` answers a `Studio` over the standard streams."""

import gc
import json
import os
import re
import signal
import sys
from contextlib import suppress

import vl_convert

from site_builder.charts import Rows

UNNEEDED = re.compile(
    r' (?:xmlns(?::xlink)?|version|class|role|aria-[\w-]+|pointer-events|font-[\w-]+)="[^"]*"'
)


def render(name: str, tables: list[Rows]) -> str:
    from altair.utils.schemapi import debug_mode

    from site_builder.charts import drawing, parts

    # Checking each piece against the schema takes longer than drawing it. The tests do the checking.
    with debug_mode(False):
        spec = getattr(drawing, name)(*tables).to_dict(validate=False)
    svg = _draw(spec)
    for variable, colour in parts.COLOURS.items():
        svg = svg.replace(f'="{colour}"', f'="var(--{variable})"')
    return _tidy(svg)


def _draw(spec: dict[str, object]) -> str:
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


def _tidy(svg: str) -> str:
    """Make each description a hover title, and drop what the page's style sheet sets or does not need."""
    svg = re.sub(
        r'<path class="(?:back|fore)ground"[^>]*/>|<rect width="\d+" height="\d+" fill="transparent"/>',
        "",
        svg,
    )
    svg = re.sub(r'<path aria-label="([^"]*)"([^>]*)/>', r"<path\2><title>\1</title></path>", svg)

    def lean(tag: re.Match[str]) -> str:
        return re.sub(
            r"-?\d+\.\d{3,}(?:e-\d+)?", lambda number: f"{float(number[0]):.2f}", UNNEEDED.sub("", tag[0])
        )

    return re.sub(r"<[a-z][^>]*>", lean, svg)


def serve() -> None:
    # An interrupt is the parent's to report. This process ends when its input does.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    # Starting the JavaScript engine is the slowest step, so it is done before any chart is asked for.
    render("pit", [[{"low": 0.0, "high": 1.0, "share": 1.0}]])
    gc.freeze()
    gc.enable()
    with suppress(BrokenPipeError, json.JSONDecodeError):
        for request in sys.stdin:
            print(json.dumps(render(*json.loads(request))), flush=True)
    os._exit(0)
