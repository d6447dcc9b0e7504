"""Compare schedulers on thousands of paired instances.

`run` sweeps an experiment, perhaps with functions of your own, and `load` opens results. The
modules `mapping`, `share`, `grouping`, `grid` and `workflow` make and solve single instances.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from gridsweep._evaluate import evaluate
from gridsweep._experiments import catalog, counterexample, overhead, run
from gridsweep._import import from_frame
from gridsweep._native import VERSION as __version__
from gridsweep._native import Error
from gridsweep._results import Exhibit, Report, Results, Verification, load
from gridsweep._study import Study
from gridsweep._tuning import Tuned, tune

if TYPE_CHECKING:
    from gridsweep import grid, grouping, mapping, share, workflow

__all__ = [
    "Error",
    "Exhibit",
    "Report",
    "Results",
    "Study",
    "Tuned",
    "Verification",
    "__version__",
    "catalog",
    "counterexample",
    "evaluate",
    "from_frame",
    "grid",
    "grouping",
    "load",
    "mapping",
    "overhead",
    "run",
    "share",
    "tune",
    "workflow",
]


def __getattr__(name: str) -> ModuleType:
    # The studies import NumPy, which the `gridsweep` command should not have to wait for.
    if name in ("grid", "grouping", "mapping", "share", "workflow"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
