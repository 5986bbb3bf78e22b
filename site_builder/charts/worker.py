"""The loop of a process that does one stage of drawing: a line of JSON in, and a line out."""

import gc
import json
import sys
from contextlib import suppress
from importlib import import_module


def work(stage: str) -> None:
    """It ends when its input does."""
    module = import_module(f"site_builder.charts.{stage}")
    module.warm_up()
    gc.freeze()
    gc.enable()
    with suppress(BrokenPipeError, json.JSONDecodeError, UnicodeDecodeError):
        for request in sys.stdin.buffer:
            sys.stdout.write(json.dumps(module.answer(*json.loads(request))) + "\n")
            sys.stdout.flush()
