"""The families of instances that the wide benchmark runs, each in a small and a large size."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Scenario = dict[str, object]


@dataclass(frozen=True)
class Case:
    """One family at one size."""

    study: str
    family: str
    size: str
    scenario: Scenario
    instances: int
    # The other families of the study are compared with the mean of those that are usual.
    is_usual: bool = False
    # If this is empty, every algorithm of the study runs.
    algorithms: tuple[str, ...] = ()
    # The algorithms that refuse its scenario.
    left_out: tuple[str, ...] = ()
    # Writes the files that the scenario names into a folder.
    write_files: Callable[[Path], None] = lambda folder: None

    @property
    def name(self) -> str:
        return f"{self.study} {self.family} {self.size}"

    def experiment(self, algorithms: list[str], seed: int) -> str:
        """The text of its experiment file. These values are written alike in JSON and in TOML."""
        head = {"study": self.study, "seed": seed, "algorithms": algorithms}
        lines = [f"{key} = {json.dumps(value)}" for key, value in head.items()]
        lines += [f"instances = {self.instances}", "[[scenarios]]"]
        lines += [f"{key} = {json.dumps(value)}" for key, value in self.scenario.items()]
        return "\n".join(lines) + "\n"


def whole_numbers(rng: np.random.Generator, tasks: int, machines: int) -> Matrix:
    return rng.integers(1, 101, (tasks, machines)).astype(float)


def job_correlated(rng: np.random.Generator, tasks: int, machines: int) -> Matrix:
    return whole_numbers(rng, tasks, 1) + rng.integers(1, 21, (tasks, machines))


def machine_correlated(rng: np.random.Generator, tasks: int, machines: int) -> Matrix:
    return whole_numbers(rng, 1, machines) + rng.integers(1, 21, (tasks, machines))


def two_decimals(rng: np.random.Generator, tasks: int, machines: int) -> Matrix:
    return rng.uniform(1, 100, (tasks, machines)).round(2)


def ten_tenths(rng: np.random.Generator, tasks: int, machines: int) -> Matrix:
    """Ties everywhere, with no equal rows or columns, and sums that round."""
    return rng.integers(1, 11, (tasks, machines)) / 10


def repeated_lengths(rng: np.random.Generator, tasks: int, machines: int) -> Matrix:
    lengths = rng.choice(np.arange(15_000.0, 135_000.0, 2000.0), (tasks, 1))
    times: Matrix = lengths / rng.choice([500, 1000, 1500, 3000], machines)
    return times


def identical_machines(rng: np.random.Generator, tasks: int, machines: int) -> Matrix:
    return rng.uniform(1, 3000, (tasks, 1)).repeat(machines, axis=1)


def all_equal(rng: np.random.Generator, tasks: int, machines: int) -> Matrix:
    return np.full((tasks, machines), rng.uniform(1, 100))


MatrixFamily = Callable[[np.random.Generator, int, int], Matrix]
# These go through files, so that a baseline needs no generator for them.
MATRIX_FAMILIES: list[MatrixFamily] = [
    whole_numbers,
    job_correlated,
    machine_correlated,
    two_decimals,
    ten_tenths,
    repeated_lengths,
    identical_machines,
    all_equal,
]


def matrix_case(family: MatrixFamily, tasks: int, machines: int, count: int, seed: int) -> Case:
    def write_files(folder: Path) -> None:
        rng = np.random.default_rng(seed)
        for number in range(count):
            np.savetxt(folder / f"{number}.csv", family(rng, tasks, machines), "%.17g", ",")

    name = family.__name__.replace("_", "-")
    size = f"{tasks}x{machines}"
    return Case("mapping", name, size, {"file": "*.csv"}, 1, write_files=write_files)


def mapping(is_quick: bool, seed: int) -> Iterator[Case]:
    sizes = [(512, 16, 15)] if is_quick else [(512, 16, 15), (4096, 64, 3)]
    for tasks, machines, count in sizes:
        for consistency in ["consistent", "semi-consistent", "inconsistent"]:
            scenario: Scenario = {"tasks": tasks, "machines": machines, "consistency": consistency}
            yield Case(
                "mapping", consistency, f"{tasks}x{machines}", scenario, count, is_usual=True
            )
        for family in MATRIX_FAMILIES:
            yield matrix_case(family, tasks, machines, count, seed)
    if not is_quick:
        algorithms = ("min-min", "max-min", "sufferage-single")
        scenario = {"tasks": 65536, "machines": 256}
        yield Case("mapping", "inconsistent", "65536x256", scenario, 1, algorithms=algorithms)


def share(is_quick: bool) -> Iterator[Case]:
    families: dict[str, Scenario] = {
        "uniform": {"weights": "uniform"},
        "skewed": {"weights": "skewed"},
        "zipf": {"weights": "zipf"},
        "equal": {"weights": "equal"},
        "churn": {"churn": 0.01},
    }
    for clients in [100] if is_quick else [100, 10_000]:
        for family, keys in families.items():
            scenario = keys | {"clients": clients, "picks": 20_000}
            yield Case("share", family, f"{clients} clients", scenario, 3, family == "uniform")


def alternating_case(jobs: int) -> Case:
    """Long jobs and data-heavy ones by turns, so that a scan for a job that fits skips many."""

    def write_files(folder: Path) -> None:
        rows = "2000,1\n1,2000\n" * (jobs // 2)
        (folder / "jobs.csv").write_text("length_mi,data_mbit\n" + rows)

    scenario: Scenario = {"jobs_file": "jobs.csv"}
    return Case("grouping", "alternating", f"{jobs} jobs", scenario, 3, write_files=write_files)


def grouping(is_quick: bool) -> Iterator[Case]:
    families: dict[str, Scenario] = {
        "uniform": {"data": 2},
        "data-heavy": {"data": 200},
        "log-normal": {"data": 200, "distribution": "log-normal", "job_spread": 2},
        "equal": {"data": 2, "job_spread": 0, "resource_spread": 0},
        "background-load": {"data": 2, "background_load": 0.9},
    }
    for jobs in [500] if is_quick else [500, 50_000]:
        for family, keys in families.items():
            yield Case(
                "grouping", family, f"{jobs} jobs", keys | {"jobs": jobs}, 3, family == "uniform"
            )
        yield alternating_case(jobs)


def grid(is_quick: bool) -> Iterator[Case]:
    families: dict[str, Scenario] = {
        "usual-load": {"load": 0.7},
        "overload": {"load": 1.2},
        "failures": {"fault_rate": 0.05, "outage_rate": 0.5, "link_rate": 0.5},
        "many-sites": {"sites": 64, "processors": 4096},
    }
    for jobs in [1000] if is_quick else [1000, 10_000]:
        for family, keys in families.items():
            scenario = {"job_count": jobs, "sites": 4} | keys
            is_usual = family == "usual-load"
            yield Case("grid", family, f"{jobs} jobs", scenario, 3, is_usual, left_out=("slurm",))
        yield cluster_case(jobs)


def cluster_case(jobs: int) -> Case:
    """Nodes with memory and GPUs, which the jobs share."""

    def write_files(folder: Path) -> None:
        (folder / "nodes.csv").write_text(
            "name,count,cpus,memory_gb,gpus\nc,45,64,256,0\ng,5,64,512,4\n"
        )

    scenario: Scenario = {"job_count": jobs, "nodes_file": "nodes.csv", "load": 0.9}
    algorithms = ("fcfs", "easy", "slurm")
    return Case(
        "grid", "nodes", f"{jobs} jobs", scenario, 3, algorithms=algorithms, write_files=write_files
    )


def workflow(is_quick: bool) -> Iterator[Case]:
    for tasks in [100] if is_quick else [100, 1000]:
        for shape in ["layered", "fork-join", "cholesky"]:
            scenario: Scenario = {"shape": shape, "tasks": tasks}
            yield Case("workflow", shape, f"{tasks} tasks", scenario, 3, shape == "layered")


def all_cases(is_quick: bool, seed: int, traces: list[Path]) -> Iterator[Case]:
    yield from mapping(is_quick, seed)
    yield from share(is_quick)
    yield from grouping(is_quick)
    yield from grid(is_quick)
    yield from workflow(is_quick)
    for trace in traces:
        yield Case("grid", trace.name, "whole", {"trace": str(trace.resolve())}, 1)
