"""The loop of a process that does one stage of drawing: a line of JSON in, and a line out."""

import gc
import json
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module


def work(stage: str) -> None:
    # An interrupt is the parent's to report. This process ends when its input does.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The build itself is the longer chain, so on two cores it should have one to itself.
    if sys.platform != "win32":
        os.nice(3)
    gc.disable()
    module = import_module(f"site_builder.charts.{stage}")
    module.warm_up()
    gc.freeze()
    gc.enable()
    with suppress(BrokenPipeError, json.JSONDecodeError):
        for request in sys.stdin:
            sys.stdout.write(json.dumps(module.answer(*json.loads(request))) + "\n")
            sys.stdout.flush()
    os._exit(0)
