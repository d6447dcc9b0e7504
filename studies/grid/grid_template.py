"""Your queue order, and a whole policy. gridsweep simulates them, and scores the schedules.

Add an argument `seed` to either for a random seed, and others for parameters, which an experiment
sets as "easy(order=mine(alpha=[1, 2]))".
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def priority(jobs: dict[str, NDArray[np.float64]], now: int) -> NDArray[np.float64]:
    """Give each waiting job a score. The lowest goes first, and ties go by arrival.

    jobs has submit, width, estimate, user and deadline. This is WFP3, which favours wide jobs that
    have waited long for their length.
    """
    ratio = (now - jobs["submit"]) / jobs["estimate"]
    return -(ratio * ratio * ratio) * jobs["width"]


class Policy:
    """A whole policy. To use it, set python = "FILE:Policy" and list "mine" as the algorithm."""

    def decide(self, view: Any) -> list[tuple[int, int]]:
        """List the jobs to start now, each as its position in view.jobs with its site.

        view has now, and the tables jobs, running and sites. This is first fit: every job that has
        room starts, from the oldest.
        """
        free = view.sites["free"]
        starts = []
        for job in np.flatnonzero(view.jobs["width"] <= free.max()):
            width = view.jobs["width"][job]
            has_software = view.jobs["software"][job] & ~view.sites["software"] == 0
            sites = np.flatnonzero((width <= free) & has_software)
            if len(sites) > 0:
                free[sites[0]] -= width
                starts.append((int(job), int(sites[0])))
        return starts
