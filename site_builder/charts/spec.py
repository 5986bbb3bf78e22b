"""The first stage of drawing: tables to a Vega-Lite spec and its points."""

import json

from altair.utils.schemapi import disable_debug_mode

from site_builder.charts import Rows, kinds

# By each design's identity, which lasts, since designs are cached.
_SPECS: dict[int, str] = {}


def warm_up() -> None:
    # Checking each piece against the schema takes longer than drawing it. The tests do the checking.
    disable_debug_mode()
    answer("pit", [[{"low": 0.0, "high": 1.0, "share": 1.0}]])


def answer(name: str, tables: list[Rows]) -> tuple[str, dict[str, Rows]]:
    drawn = getattr(kinds, name)(*tables)
    if id(drawn.design) not in _SPECS:
        _SPECS[id(drawn.design)] = json.dumps(drawn.design.to_dict(validate=False))
    return _SPECS[id(drawn.design)], drawn.points
