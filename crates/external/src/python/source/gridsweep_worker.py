"""A worker: it loads users' functions as gridsweep asks for them, and passes each its steps."""

from __future__ import annotations

import io
import json
import os
import sys
from typing import NamedTuple

from gridsweep_conduct import Observer, Stopwatch, seed_generators
from gridsweep_origins import InFile, Origin, Pickled, load_own_code_afresh
from gridsweep_places import Places
from gridsweep_server import Server, attempt
from gridsweep_steps import THREE_WORDS, Reply, reply_with, to_bytes
from gridsweep_study import SERVERS, Bench
from gridsweep_watcher import Account, Watcher

SCHEDULER_STATISTICS = "/proc/thread-self/schedstat"


class Tenant(NamedTuple):
    """A function that has been loaded."""

    origin: Origin
    server: Server
    account: Account


class Worker:
    """Serves any number of functions, one step at a time."""

    def __init__(self) -> None:
        # The pipes move to descriptors of their own, so that no print gets in.
        self.requests = io.BufferedReader(io.FileIO(os.dup(0)), buffer_size=1 << 16)
        self.replies = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr

        statistics = None
        if os.path.exists(SCHEDULER_STATISTICS):
            statistics = os.open(SCHEDULER_STATISTICS, os.O_RDONLY)
        self.observer = Observer(Stopwatch(statistics))
        self.places = Places()
        self.watcher = Watcher(self.places)
        self.tenants: dict[int, Tenant] = {}
        # Each origin is known by its file, or by the hash of its pickle.
        self.origins: dict[str, Origin] = {}
        self.in_force: Origin | None = None
        self.bench = Bench()
        self.origin_of_study: Origin | None = None

    def serve(self) -> None:
        """Takes steps until there are no more."""
        load_own_code_afresh(self.places)
        self.watcher.start()
        owner = os.getpid()
        while lengths := self.requests.read(THREE_WORDS.size):
            number, heading_bytes, body_bytes = THREE_WORDS.unpack(lengths)
            heading = self.requests.read(heading_bytes)
            body = bytearray(body_bytes)
            self.requests.readinto(body)
            tenant = self.tenants.get(number)
            if tenant is None:
                reply = attempt(self.load, number, heading, body)
            else:
                if tenant.origin is not self.in_force:
                    self.put_in_force(tenant.origin)
                self.watcher.account = tenant.account
                reply = attempt(tenant.server.answer, heading, body)
            if os.getpid() != owner:
                # The user's code has forked, and the child has come back here. Only one may answer.
                os._exit(int(reply[1].startswith(b'"error"')))
            self.replies.write(to_bytes(reply, self.watcher.take_notes()))
            self.replies.flush()

    def put_in_force(self, origin: Origin | None) -> None:
        """Takes one origin out of force, and puts another in its place."""
        if self.in_force is not None:
            self.in_force.leave(self.places)
        self.in_force = origin
        if origin is not None:
            origin.enter()
            self.watcher.copied_files = origin.copied_files

    def load(self, number: int, heading: bytes, body: bytearray) -> Reply:
        """Loads a function, and describes it."""
        fields = json.loads(heading)
        interface = fields["interface"]
        self.put_in_force(None)
        key = os.path.abspath(fields["file"]) if "file" in fields else fields["pickle"]
        if key not in self.origins:
            self.origins[key] = InFile(fields["file"]) if "file" in fields else Pickled(body)
        origin = self.origins[key]
        if interface == "generate":
            self.origin_of_study = origin
        elif interface == "solve":
            if self.origin_of_study is None:
                raise ImportError("it must have the `interpreter` of its study")
            origin.borrow_from(self.origin_of_study)
        self.put_in_force(origin)
        account = self.watcher.account = Account(self.watcher.installed, origin.log)

        # What a module draws while it is imported must be the same in every worker. It is no draw
        # of any run that is going on.
        self.observer.look()
        seed_generators(0)
        self.watcher.is_loading = True
        target = origin.find(fields["name"])
        server = Server(target, self.observer)
        if isinstance(interface, str):
            server = SERVERS[interface](target, self.observer, self.bench)
        self.watcher.is_loading = False
        self.tenants[number] = Tenant(origin, server, account)
        return reply_with(greeting={"python": origin.description, **server.greet(interface)})
