#!/usr/bin/env python3
"""Time every algorithm of every study on each family of instances, and print the worst first.

Each ratio is a time over another time from the same run, so higher is worse. The script needs NumPy
and polars. A quick run takes a minute or two, and a full one about half an hour.
"""

import argparse
import re
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl
from cases import Case, all_cases
from contenders import Binary, Outcome, Python, milliseconds

# Each search gets this budget, which keeps the slowest of them to about a second.
EVALUATIONS = 1000
# The sweeps of a quick run, one of each study, and how many instances they get.
QUICK_SWEEPS = {"braun": 50, "fair-share-churn": 2, "grouping": 2, "backfilling": 4}
# What each kind of ratio compares.
TITLES = {
    "baseline": "This build over the baseline",
    "family": "A family over the mean of its study's usual families",
    "avx2": "AVX2 over AVX-512",
    "python": "Python over the command line",
    "threads": "Two threads over one, by the wall clock",
}


@dataclass
class Ratio:
    """One line of the report. The times are in milliseconds."""

    kind: str
    case: str
    algorithm: str
    time: float
    against: float
    results_differ: bool = False

    @property
    def value(self) -> float:
        return self.time / self.against


def in_turns(runs: Mapping[str, Callable[[], Outcome]], rounds: int) -> dict[str, list[Outcome]]:
    """Runs the contenders by turns, so that a slow spell of the machine falls on all of them."""
    outcomes = defaultdict(list)
    for _ in range(rounds):
        for name, run in runs.items():
            outcomes[name].append(run())
    return outcomes


class Benchmark:
    """The contenders, and the times that they have taken so far."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.current = Binary(options.binary)
        self.binaries = {"current": self.current, "baseline": Binary(options.baseline)}
        if Binary(options.binary, simd="avx512").can_run():
            self.binaries["avx2"] = Binary(options.binary, simd="avx2")
        self.contenders: dict[str, Binary | Python] = {**self.binaries}
        if options.python:
            self.contenders["python"] = Python(options.python)
        self.times: list[tuple[Case, dict[str, float]]] = []

    def run_case(self, case: Case, folder: Path) -> Iterator[Ratio]:
        case.write_files(folder)
        runs = {}
        for name, contender in self.contenders.items():
            # The baseline may lack some algorithms.
            lister = self.binaries.get(name, self.current)
            algorithms = lister.algorithms(case.study, EVALUATIONS)
            if case.algorithms:
                # One that lacks any of these is too old for the scenario too.
                has_them = set(case.algorithms) <= set(algorithms)
                algorithms = list(case.algorithms) if has_them else []
            algorithms = [it for it in algorithms if re.search(self.options.algorithms, it)]
            algorithms = [it for it in algorithms if it not in case.left_out]
            if not algorithms:
                continue
            experiment = folder / f"{name}.toml"
            experiment.write_text(case.experiment(algorithms, self.options.seed))
            runs[name] = partial(contender.run, str(experiment))
        if "current" not in runs:
            return
        outcomes = in_turns(runs, self.options.rounds)

        current = outcomes.pop("current")
        current_times = milliseconds(current)
        self.times.append((case, current_times))
        for kind, others in outcomes.items():
            for algorithm, time in milliseconds(others).items():
                if algorithm not in current_times:
                    continue
                differ = others[0].values(algorithm) != current[0].values(algorithm)
                own_time = current_times[algorithm]
                times = (own_time, time) if kind == "baseline" else (time, own_time)
                yield Ratio(kind, case.name, algorithm, *times, differ)

    def compare_families(self) -> Iterator[Ratio]:
        usual = defaultdict(list)
        for case, times in self.times:
            if case.is_usual:
                for algorithm, time in times.items():
                    usual[case.study, case.size, algorithm].append(time)
        for case, times in self.times:
            for algorithm, time in times.items():
                against = usual[case.study, case.size, algorithm]
                if against and not case.is_usual:
                    yield Ratio("family", case.name, algorithm, time, statistics.mean(against))

    def run_sweep(self, experiment: str) -> Iterator[Ratio]:
        """Times a built-in experiment from start to finish."""
        contenders = self.contenders | {"threads": Binary(self.options.binary, threads=2)}
        if experiment not in self.binaries["baseline"].experiments():
            del contenders["baseline"]
        instances = QUICK_SWEEPS[experiment] if self.options.quick else self.options.instances
        runs = {name: partial(it.run, experiment, instances) for name, it in contenders.items()}
        outcomes = in_turns(runs, self.options.rounds)
        cpu = {name: 1e3 * min(it.cpu_seconds for it in outcomes[name]) for name in outcomes}
        wall = {name: 1e3 * min(it.wall_seconds for it in outcomes[name]) for name in outcomes}
        case = f"run {experiment}"
        if "baseline" in cpu:
            yield Ratio("baseline", case, "all", cpu["current"], cpu["baseline"])
        for kind in cpu.keys() & {"avx2", "python"}:
            yield Ratio(kind, case, "all", cpu[kind], cpu["current"])
        yield Ratio("threads", case, "all", wall["threads"], wall["current"])

    def run(self) -> Iterator[Ratio]:
        options = self.options
        for case in all_cases(options.quick, options.seed, options.trace):
            if re.search(options.only, case.name):
                print(case.name, file=sys.stderr)
                with tempfile.TemporaryDirectory() as folder:
                    yield from self.run_case(case, Path(folder))
        yield from self.compare_families()
        for experiment in QUICK_SWEEPS if options.quick else self.current.experiments():
            # The overhead experiments are for `gridsweep overhead`, which does its own timing.
            if re.search(options.only, f"run {experiment}") and "overhead" not in experiment:
                print(f"run {experiment}", file=sys.stderr)
                yield from self.run_sweep(experiment)


def report(ratios: list[Ratio], top: int) -> None:
    """Prints the worst few of each kind, and the best one. `ratios` has the worst first."""
    for kind, title in TITLES.items():
        of_kind = [ratio for ratio in ratios if ratio.kind == kind]
        if of_kind:
            print(f"\n{title}: the worst of {len(of_kind)}, and then the best")
        for ratio in of_kind[:top] + of_kind[top:][-1:]:
            times = f"{ratio.time:10.3f} ms against {ratio.against:10.3f}"
            print(f"{ratio.value:8.3f}x  {ratio.case:38} {ratio.algorithm:42} {times}")
    differing = defaultdict(list)
    for ratio in ratios:
        if ratio.results_differ:
            differing[ratio.kind, ratio.case].append(ratio.algorithm)
    if differing:
        print("\nResults that are not the same as this build's on the command line")
    for (kind, case), algorithms in sorted(differing.items()):
        print(f"  {kind}, {case}: {', '.join(sorted(algorithms))}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("baseline", type=Path, help="a release binary to compare with")
    add("--binary", type=Path, default="target/release/gridsweep", help="the binary to measure")
    add("--python", type=Path, help="an interpreter with the gridsweep package, to measure too")
    add("--quick", action="store_true", help="only small sizes, and four short sweeps")
    add("--only", default="", metavar="REGEX", help="only such cases, as 'mapping.*x16|run braun'")
    add("--algorithms", default="", metavar="REGEX", help="only such algorithms; sweeps run all")
    add("--instances", type=int, help="for each scenario of the sweeps of a full run")
    add("--trace", type=Path, action="append", default=[], help="also simulate this SWF file")
    add("--rounds", type=int, default=2, help="run everything this often, and keep the best time")
    add("--seed", type=int, default=1, help="another seed draws other instances")
    add("--top", type=int, default=15, help="how many ratios of each kind to print")
    add("--csv", type=Path, help="write all ratios to this file")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    ratios = sorted(Benchmark(options).run(), key=lambda ratio: ratio.value, reverse=True)
    if not ratios:
        raise SystemExit(f"no case matches `{options.only}`")
    report(ratios, options.top)
    if options.csv:
        rows = [{"ratio": ratio.value, **vars(ratio)} for ratio in ratios]
        pl.DataFrame(rows).write_csv(options.csv)


if __name__ == "__main__":
    main()
