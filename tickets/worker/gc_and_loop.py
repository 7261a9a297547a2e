"""The interpreter's settings for a process that runs for long."""

import asyncio
import gc
import os
import sys
from contextlib import suppress


def new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


def freeze_heap() -> None:
    """Call once everything is imported, so that the collector need not walk it again."""
    gc.freeze()
    gc.set_threshold(20_000)


def lower_priority() -> None:
    """Let a server or a database on this machine run first. It holds for threads started later."""
    if sys.platform == "linux":
        with suppress(OSError):  # A sandbox may forbid it.
            os.nice(5)
            # Our threads mostly wake only to wait for the interpreter, and need interrupt nobody.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
