"""Loads a user's function or class, greets gridsweep, and serves it."""

from __future__ import annotations

import sys
from typing import Any

from gridsweep_algorithm import InFile, Pickled
from gridsweep_channel import Channel, explain, reply_with
from gridsweep_plans import Planner
from gridsweep_steps import Stepper
from gridsweep_watcher import Watcher


def server_for(target: Any, interface: dict[str, Any]) -> Planner | Stepper:
    """Gives what serves a callable in the way that the study calls it."""
    if "plan" in interface:
        return Planner(target, **interface["plan"])
    return Stepper(target, **interface["steps"])


def main(interface: dict[str, Any], pickled: bytes, file_and_name: list[str]) -> None:
    """Serves the callable that is pickled, or else the one with that name in that file."""
    channel = Channel()
    origin = Pickled(pickled) if pickled else InFile(*file_and_name)
    watcher = Watcher(origin.folder)
    watcher.start()
    # Cached bytecode would litter the user's folder, and hide an edit made within the same second.
    sys.dont_write_bytecode = True
    try:
        server = server_for(origin.load(), interface)
    except Exception as error:  # noqa: BLE001 (it is reported, not hidden)
        channel.send(reply_with(error=explain(error)), notes=[])
        return
    greeting = reply_with(
        protocol=1, sources=origin.sources, gridsweep_python=watcher.describe(), **server.describe()
    )
    channel.send(greeting, notes=[])
    server.serve(channel, watcher)
