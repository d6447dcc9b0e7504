"""The mapping study: independent tasks on heterogeneous machines.

`etc` is a matrix with the time of each task (a row) on each machine (a column), where `inf` means
that the task cannot run there. A DataFrame is read as its CSV file would be.
A plan is the machine of each task.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

from numpy.typing import ArrayLike

from gridsweep import _arrays, _frames, _instances, _native
from gridsweep._arrays import Floats, Integers
from gridsweep._engine import ENGINE, Path, whole
from gridsweep._instances import Metrics, Table

__all__ = [
    "Problem",
    "Result",
    "Schedule",
    "from_tables",
    "generate",
    "lower_bound",
    "makespan",
    "read",
    "solve",
]


class Problem:
    """A checked copy of a matrix, with anything else that is known of its machines.

    It can stand wherever `etc` can. That saves checking the matrix in each call, and gives plans
    an `energy` and a `cost`. Each keyword takes one value for each machine.
    """

    # The instance that it was made from, which may also have wrong estimates.
    _instance: _native.Instance | None = None

    def __init__(
        self,
        etc: ArrayLike,
        *,
        ready: ArrayLike | None = None,
        busy_watts: ArrayLike | None = None,
        idle_watts: ArrayLike | None = None,
        price_per_s: ArrayLike | None = None,
    ) -> None:
        power = None
        if busy_watts is not None and idle_watts is not None:
            power = (
                _arrays.listed("busy_watts", busy_watts),
                _arrays.listed("idle_watts", idle_watts),
            )
        elif busy_watts is not None or idle_watts is not None:
            raise ValueError("`busy_watts` and `idle_watts` go together")
        self._native = _native.Problem(
            _times(etc),
            None if ready is None else _arrays.listed("ready", ready),
            power,
            None if price_per_s is None else _arrays.listed("price_per_s", price_per_s),
        )

    @classmethod
    def generate(
        cls, *, seed: int = 1, instance: int = 0, estimates: bool = False, **keys: object
    ) -> Self:
        """As `mapping.generate`, but with the machines' power and prices."""
        made = _instances.generated("mapping", keys, seed, instance)
        return cls._of(made, estimates)

    @classmethod
    def read(cls, file: Path | Table = None, **keys: object) -> Self:
        """As `mapping.read`, but with the machines' power and prices."""
        if file is None and "lengths" not in keys:
            raise ValueError("give a matrix's `file`, or `lengths` with `machines` or `speeds`")
        made = _instances.standing_alone("mapping", {"file": file, **keys}, seed=1)
        return cls._of(made)

    @classmethod
    def _of(cls, instance: _native.Instance, estimates: bool = False) -> Self:
        problem = cls.__new__(cls)
        problem._native = _native.Problem.of(ENGINE, instance, estimates)
        problem._instance = None if estimates else instance
        return problem

    @property
    def tables(self) -> dict[str, Any]:
        """A copy of all its data, by name: matrices, and a dict of arrays. See `from_tables`."""
        return self._as_tables().tables(ENGINE)

    def score(self, plan: Mapping[str, Table]) -> Metrics:
        """Checks a plan that is given as tables, as a result's `plan` is, and gives its metrics."""
        return _instances.Instance(self._as_tables()).score(plan)

    def _as_tables(self) -> _native.Instance:
        if self._instance is None:
            etc, ready, power, prices = self.__getstate__()
            machines = {"ready": ready}
            if power is not None:
                machines["busy_watts"], machines["idle_watts"] = power
            if prices is not None:
                machines["price_per_s"] = prices
            self._instance = _instances.from_tables(
                "mapping", {"etc": etc, "machines": machines}, 1
            )
        return self._instance

    @property
    def etc(self) -> Floats:
        """A copy of the matrix."""
        return self._native.times().reshape(self._native.shape)

    def __repr__(self) -> str:
        tasks, machines = self._native.shape
        return f"<Problem of {tasks} tasks on {machines} machines>"

    def __getstate__(self) -> tuple[Any, ...]:
        return self.etc, self._native.ready(), self._native.power(), self._native.price_per_s()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._native = _native.Problem(*state)


Matrix = ArrayLike | Problem


class Result:
    """One algorithm's plan."""

    def __init__(
        self,
        problem: _native.Problem,
        algorithm: str,
        assignment: Integers,
        proved: tuple[float, bool] | None,
    ) -> None:
        self._proved = proved
        self._problem = problem
        self._algorithm = algorithm
        self._plan = assignment.copy()
        self.assignment = assignment
        """The machine of each task. Changing this array does not affect `metrics`."""

    @cached_property
    def metrics(self) -> Metrics:
        """Each of the study's metrics. They are computed when this is first read."""
        return dict(self._problem.metrics(self._plan, self._problem.lower_bound(), self._proved))

    @property
    def plan(self) -> dict[str, Any]:
        """A copy of the plan, as tables."""
        return {"assignment": self._plan.copy()}

    def __repr__(self) -> str:
        return f"<{self._algorithm}: makespan {self.metrics['makespan']}>"


class Schedule:
    """A plan whose loads are kept up to date as it changes, for a local search of your own."""

    def __init__(self, etc: Matrix, plan: ArrayLike) -> None:
        self._native = _native.Schedule(_checked(etc), _one_plan("plan", plan))

    @property
    def assignment(self) -> Integers:
        """A copy of the plan."""
        return self._native.assignment()

    @property
    def loads(self) -> Floats:
        """A copy of each machine's load."""
        return self._native.loads()

    @property
    def makespan(self) -> float:
        """The greatest load."""
        return self._native.makespan()

    def tasks_on(self, machine: int) -> Integers:
        """A machine's tasks, in rising order."""
        return self._native.tasks_on(machine)

    def move(self, task: int, machine: int) -> None:
        """Moves a task to a machine."""
        self._native.move_task(task, machine)

    def swap(self, first: int, second: int) -> None:
        """Gives each of two tasks the other's machine."""
        self._native.swap(first, second)

    def makespan_after_move(self, task: int, machine: int) -> float:
        """The makespan that `move` would leave, which is `inf` if the task cannot run there."""
        return self._native.makespan_after_move(task, machine)

    def makespan_after_swap(self, first: int, second: int) -> float:
        """The makespan that `swap` would leave, which is `inf` if either task cannot move."""
        return self._native.makespan_after_swap(first, second)

    def loads_after_move(self, task: int, machine: int) -> Floats:
        """The loads that `move` would leave."""
        return self._native.loads_after_move(task, machine)

    def loads_after_swap(self, first: int, second: int) -> Floats:
        """The loads that `swap` would leave."""
        return self._native.loads_after_swap(first, second)

    def __repr__(self) -> str:
        return f"<Schedule with makespan {self.makespan}>"


def generate(
    *, seed: int = 1, instance: int = 0, estimates: bool = False, **keys: object
) -> Floats:
    """The very matrix that a sweep with this `seed` has as that `instance`, for any scenario keys.

    These are the times that plans are scored on. With `estimates`, they are the ones that
    algorithms are shown, which differ under `estimate_error`.
    """
    return Problem.generate(seed=seed, instance=instance, estimates=estimates, **keys).etc


def read(file: Path | Table = None, **keys: object) -> Floats:
    """The matrix in a file or a DataFrame, as `gridsweep map` reads it, with flags as keywords."""
    return Problem.read(file, **keys).etc


def from_tables(tables: Mapping[str, Table]) -> Problem:
    """The problem that has these `tables`. Its `etc` is the true times."""
    return Problem._of(_instances.from_tables("mapping", tables, seed=1))


def solve(etc: Matrix, algorithm: str, *, seed: int = 1, start: ArrayLike | None = None) -> Result:
    """Runs a built-in algorithm, such as `"min-min"` or `"kpb(percent=50)"`.

    A random one draws on `seed`. A search begins at the plan `start`, if that is given.
    """
    problem = _checked(etc)
    first_plan = None if start is None else _one_plan("start", start)
    plan, proved = problem.solve(ENGINE, algorithm, whole("seed", seed), first_plan)
    return Result(problem, algorithm, plan, proved)


def makespan(etc: Matrix, plans: ArrayLike) -> Any:
    """The makespan of one plan as a float, or of each row of a population as an array.

    A plan that puts a task where it cannot run has a makespan of `inf`.
    """
    problem = _checked(etc)
    machines = _arrays.integers("plans", plans)
    tasks = problem.shape[0]
    if machines.ndim not in (1, 2) or machines.shape[-1] != tasks:
        wanted = f"({tasks},) or (plans, {tasks})"
        raise ValueError(f"`plans` must have the shape {wanted}, not {machines.shape}")
    makespans = problem.makespans(machines)
    return makespans if machines.ndim == 2 else float(makespans[0])


def lower_bound(etc: Matrix) -> float:
    """A makespan that no plan can beat."""
    return _checked(etc).lower_bound()


def _checked(etc: Matrix) -> _native.Problem:
    if isinstance(etc, Problem):
        return etc._native
    return _native.Problem(_times(etc))


def _times(etc: ArrayLike) -> Floats:
    if not _frames.is_table(etc):
        return _arrays.floats("etc", etc, dimensions=2)
    made = _instances.standing_alone("mapping", {}, seed=1, quiet=True, file=etc)
    return Problem._of(made).etc


def _one_plan(name: str, plan: ArrayLike) -> Integers:
    machines = _arrays.integers(name, plan)
    if machines.ndim != 1:
        raise ValueError(f"`{name}` must have one dimension, and has the shape {machines.shape}")
    return machines
