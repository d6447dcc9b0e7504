"""Measures how fast Python queue orders and policies run a trace, on one worker and on two.

Usage: python_speed.py GRIDSWEEP TRACE [shortest | wfp3 | FirstFit]...  TRACE is an SWF file.

A rate is the jobs of all repeats over the wall time of a whole `run`, with its start, its warm-up,
the pipe and its tables.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

TEMPLATE = Path(__file__).parents[1] / "studies/grid/grid_template.py"
# Each algorithm below takes a seed, and so is run this many times on the one trace.
REPEATS = 24

SOURCE = f"""
{TEMPLATE.read_text()}

def shortest(jobs, now, seed):
    return jobs["estimate"]

def wfp3(jobs, now, seed):
    return priority(jobs, now)

class FirstFit(Policy):
    def __init__(self, seed):
        pass
"""
USES = {"shortest": "easy(order=mine)", "wfp3": "easy(order=mine)", "FirstFit": "mine"}


def run(gridsweep: str, trace: Path, name: str, threads: int) -> float:
    """Runs one function or class of SOURCE on the trace, and gives the seconds that it took."""
    experiment = (
        f"study = 'grid'\nalgorithms = ['{USES[name]}']\n"
        f"[[scenarios]]\ntrace = '{trace}'\nrepeats = {REPEATS}\n"
        f"[custom.mine]\npython = 'mine.py:{name}'\ninterpreter = '{sys.executable}'\n"
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "mine.py").write_text(SOURCE)
        Path(folder, "speed.toml").write_text(experiment)
        command = [gridsweep, "run", "speed.toml", "--out", "out", "--threads", str(threads)]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - start


def main() -> None:
    """Prints a line for each algorithm that is named after the trace, or else for all."""
    gridsweep = str(Path(sys.argv[1]).resolve())
    trace = Path(sys.argv[2]).resolve()
    jobs = sum(line.lstrip()[:1].isdigit() for line in trace.read_text().splitlines())
    for name in sys.argv[3:] or USES:
        one = run(gridsweep, trace, name, threads=1)
        two = run(gridsweep, trace, name, threads=2)
        rate = jobs * REPEATS / one
        print(f"{name}: {rate:,.0f} jobs a second on one worker; two give {one / two:.2f}x")


if __name__ == "__main__":
    main()
