"""Your share scheduler. gridsweep makes one for each instance, and scores its picks."""

import heapq

import numpy as np
from numpy.typing import NDArray


class Scheduler:
    """Self-clocked fair queueing: the client whose next quantum is due soonest gets it.

    Add an argument `seed` to __init__ for a random seed, and others for parameters, which an
    experiment sets as "mine(alpha=[1, 2])". Only churn needs join, leave and reweight.
    """

    def __init__(self, weights: NDArray[np.int64]) -> None:
        """Start with clients 0, 1, ... of these weights."""
        self.clock = 0.0
        # Each present client as (when it is due, its number, its weight).
        self.queue: list[tuple[float, int, int]] = []
        for client, weight in enumerate(weights.tolist()):
            self.join(client, weight)

    def pick(self) -> int:
        """Choose the client that gets the next quantum."""
        self.clock, client, weight = self.queue[0]
        heapq.heapreplace(self.queue, (self.clock + 1 / weight, client, weight))
        return client

    def join(self, client: int, weight: int) -> None:
        """Add an absent client."""
        heapq.heappush(self.queue, (self.clock + 1 / weight, client, weight))

    def leave(self, client: int) -> None:
        """Remove a present client, which may come back later."""
        self.queue = [entry for entry in self.queue if entry[1] != client]
        heapq.heapify(self.queue)

    def reweight(self, client: int, weight: int) -> None:
        """Give a present client a new weight."""
        self.leave(client)
        self.join(client, weight)
