"""Serves a function that is given a whole instance and returns a plan."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from gridsweep_algorithm import Algorithm
from gridsweep_channel import Channel, explain, reply_with
from gridsweep_watcher import Watcher


class Planner:
    """Answers the requests of protocol 1."""

    def __init__(self, target: Callable[..., Any], arguments: list[str], extras: list[str]) -> None:
        self.algorithm = Algorithm(target, arguments, extras)
        self.arguments = arguments

    def describe(self) -> dict[str, Any]:
        """Gives the fields that this server adds to the worker's greeting."""
        return {"binary": True, "ids": True, **self.algorithm.describe()}

    def serve(self, channel: Channel, watcher: Watcher) -> None:
        """Answers requests until there are no more."""
        for line in channel.requests:
            request = json.loads(line)
            instance = receive(request["instance"], channel)
            arguments = [instance.pop(name) for name in self.arguments]
            keywords = {**instance, **request["parameters"]}
            try:
                plan = self.algorithm.call(arguments, keywords, request["seed"])
                # A plan may be a generator, whose code runs only here.
                reply = reply_with(plan=plan, id=request["id"])
            except Exception as error:  # noqa: BLE001 (it is reported, not hidden)
                reply = reply_with(error=explain(error), id=request["id"])
            channel.send(reply, watcher.take_notes())


def receive(argument: Any, channel: Channel) -> Any:
    """Completes an argument of a request with the numbers that follow the request's line."""
    if not isinstance(argument, dict):
        return argument
    if "shape" not in argument:
        return {name: receive(item, channel) for name, item in argument.items()}
    array: Any = np.empty(argument["shape"], "<f8")
    channel.requests.readinto(array)
    return array
