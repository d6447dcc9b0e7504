"""A worker runs a callable as the Python that made it would."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import gridsweep as gs

# `check` requires that a function gives the plan in a worker that it gives here, and `machine` is
# what it must choose for every task.
PRELUDE = """
import gridsweep as gs
SCENARIO = dict(tasks=6, machines=4)
EXPERIMENT = dict(study="mapping", instances=1, algorithms=["mct"], scenarios=[SCENARIO])
ETC = gs.mapping.generate(**SCENARIO)

def run(function, **options):
    results = gs.run(EXPERIMENT, {"mine": function}, "out", threads=1, **options)
    return results.runs.filter(algorithm="mine").row(0, named=True)

def check(function, machine):
    row = run(function)
    assert row["makespan"] == gs.mapping.makespan(ETC, [machine] * 6), row
"""
LOGGING = "LOG = open(__file__ + '.log', 'w')\ndef plan(machine): return [machine] * 6\n"


def script(source, **modules):
    """Runs a script in a new Python, beside these modules, and gives its standard error."""
    for name, text in {"study": PRELUDE + source, **modules}.items():
        path = Path(name.replace("__", "/") + ".py")
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    words = [sys.executable, "study.py", "--an-argument"]
    done = subprocess.run(words, check=False, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.mark.parametrize(
    "source",
    [
        "state = np.zeros((2, 4), int); row = state[1]\ndef machine(): state[1, 0] = 2; return row[0]",
        "@functools.cache\ndef table(): return {'m': 0}\ntable()['m'] = 2\ndef machine(): return table()['m']",
        "from kinds import Base\ndef machine(): return len(Base.__subclasses__())",
        "np.seterr(all='raise')\ndef machine(): return 2 * (np.geterr()['over'] == 'raise')",
        "class K(enum.Enum):\n A = (1, 2)\n def __init__(self, a, b): self.b = b\ndef machine(): return K.A.b",
        "@np.errstate(divide='ignore')\ndef machine(): return 2",
        "import pandas as pd\nG = 1\ndef machine(): return pd.DataFrame({'a': [1, 2]}).query('a > @G').a.sum()",
    ],
)
def test_a_copy_keeps_what_a_plain_pickle_would_lose(source):
    script(
        f"import enum, functools, numpy as np\n{source}\ncheck(lambda etc: [machine()] * 6, 2)",
        kinds="class Base: pass\nclass A(Base): pass\nclass B(Base): pass",
    )


@pytest.mark.parametrize(
    "body",
    [
        "return [cfg.MACHINE] * 6",
        "return util.plan(cfg.MACHINE)",
        "import cfg as inner; return [inner.MACHINE] * 6",
        "from cfg import MACHINE; return [MACHINE] * 6",
        "return [importlib.import_module('c' + 'fg').MACHINE] * 6",
        "return [globals()['c' + 'fg'].MACHINE] * 6",
        "import late; return late.plan()",
        "from rules import first; return first.plan()",
        "from rules import unloaded; return unloaded.plan()",
    ],
)
def test_a_worker_sees_the_present_state_of_each_module(body):
    reader = "def plan():\n    import cfg\n    return [cfg.MACHINE] * 6"
    script(
        f"""
import importlib, cfg, util, rules.first
def mine(etc): {body}
for cfg.MACHINE in (1, 2):
    check(mine, cfg.MACHINE)
""",
        cfg="MACHINE = 0",
        util=LOGGING,
        late=reader,
        rules__first="from . import second\nplan = second.plan",
        rules__second=reader,
        rules__unloaded=reader,
    )


def test_a_worker_does_not_see_an_edit_that_this_python_has_not_loaded():
    source = """
import util
open("util.py", "w").write("def plan(machine): return [0] * 6")
def mine(etc):
    import util
    return util.plan(3)
check(mine, 3)
"""
    script(source, util=LOGGING)


def test_functions_share_their_modules_globals_and_their_closures_cells():
    source = """
import cfg
def by_module(etc):
    cfg.MACHINE = 2
    return [cfg.machine()] * 6
check(by_module, 2)

def pair():
    machine = 0
    def choose(chosen):
        nonlocal machine
        machine = chosen
    return choose, lambda: machine
choose, chosen = pair()
check(lambda etc: choose(3) or [chosen()] * 6, 3)
"""
    script(source, cfg="MACHINE = 0\ndef machine(): return MACHINE")


def test_what_a_module_cannot_copy_is_refused_by_name_when_it_is_used():
    source = """
import pytest, util
from util import say
def careful(etc):
    try:
        util.LOG.write("")
    except Exception:
        return [0] * 6
with pytest.raises(gs.Error, match="`util.LOG` was not copied"):
    run(careful)
with pytest.raises(TypeError, match="`util.LOG` cannot be copied"):
    run(lambda etc: say())
"""
    script(source, util=LOGGING + "def say(): LOG.write('')")


def test_the_standard_decorators_and_annotations_work():
    source = """
import contextlib, dataclasses, functools, sys, typing
import scipy.optimize
Machine = typing.NewType("Machine", int)

@functools.singledispatch
def pick(value): return 0
@pick.register
def _(value: str): return len(value)

@functools.cache
def factorial(n): return n * factorial(n - 1) if n else 1

@contextlib.contextmanager
def one(): yield 1

@dataclasses.dataclass
class Planner:
    size: int
    @functools.cached_property
    def cached(self): return self.size
    @functools.singledispatchmethod
    def method(self, value): return 0
    @method.register
    def _(self, value: float): return 2

class Child(Planner):
    def __init__(self): super().__init__(3)

def mine(etc):
    assert sys.argv == ["study.py"]
    with one() as first:
        found = [pick("ab"), factorial(3), first, Child().cached, Child().method(1.0), Machine(4)]
    assert found == [2, 6, 1, 3, 2, 4] and scipy.optimize.brentq, found
    return [1] * 6
check(mine, 1)

if sys.version_info >= (3, 14):
    class Later:
        size: Undefined = 2
    def annotated(etc: Undefined) -> Undefined: return [Later.size] * 6
    check(annotated, 2)
"""
    script(source)


def test_numba_and_child_processes_see_the_present_state_too():
    source = """
import multiprocessing, numba, cfg
cfg.MACHINE = 2
@numba.njit(cache=True)
def compiled(): return cfg.MACHINE
check(lambda etc: [compiled()] * 6, 2)

@numba.njit("int64(int64)")
def counted(n): return counted(n - 1) + 1 if n else cfg.MACHINE
@numba.vectorize(["int64(float64)"])
def each(time): return counted(1)
check(lambda etc: each(etc[:, 0]), 3)

def machine(_): return cfg.MACHINE
def pooled(etc):
    with multiprocessing.Pool(1) as pool:
        return pool.map(machine, range(6))
check(pooled, 2)
"""
    script(source, cfg="MACHINE = 0")


def test_a_set_has_one_order_whatever_the_callers_hash_seed(monkeypatch):
    source = """
names = {str(n) for n in range(200)}
run(lambda etc: [int(name) % 4 for name in names][:6])
"""
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    script(source)
    monkeypatch.setenv("PYTHONHASHSEED", "2")
    assert "computing 0" in script(source)


def test_a_file_that_only_compiled_code_reads_renews_the_rows():
    source = """
import polars as pl
for machine in (0, 1):
    open("choice.csv", "w").write(f"machine\\n{machine}\\n")
    check(lambda etc: [pl.read_csv("choice.csv").item()] * 6, machine)
"""
    assert "gave another result" in script(source)


def test_depends_and_fresh_recompute_rows(small, capsys):
    def computed(custom, **options):
        gs.run(small | {"algorithms": ["olb"]}, {"mine": custom}, "out", **options)
        return int(capsys.readouterr().err.split("computing ")[1].split()[0])

    def mine(etc):
        return etc.argmin(axis=1)

    section = {"python": mine, "depends": ["*.bin"]}
    Path("table.bin").write_text("1")
    assert [computed(section), computed(section)] == [24, 0]
    Path("table.bin").write_text("22")
    assert [computed(mine, depends="table.bin"), computed(section)] == [12, 0]
    assert computed(section, fresh=True) == 24
    with pytest.raises(ValueError, match="no file matches"):
        computed(mine, depends=["absent"])


def test_all_functions_share_one_worker_for_each_thread(small, tmp_path):
    def closure(machine):
        return lambda etc: (tmp_path / f"{os.getpid()}.pid").touch() or [machine] * len(etc)

    custom = {f"mine{number}": closure(number % 4) for number in range(20)}
    results = gs.run(small, custom, instances=200, until_settled=True, threads=2)
    assert results.failed_rows == 0
    assert len(list(tmp_path.glob("*.pid"))) <= 2


def test_an_exception_shows_only_the_users_frames(small):
    results = gs.run(small, {"mine": lambda etc: 1 / 0}, instances=1)
    message = results.runs.filter(algorithm="mine")["message"].item()
    assert "ZeroDivisionError" in message and "gridsweep_" not in message


def test_solve_calls_the_function_on_this_thread_and_leaves_the_generators_alone():
    instance = gs.grid.generate(job_count=200, load=1.2)
    lock = threading.Lock()
    callers = set()

    def mine(jobs, now):
        with lock:
            callers.add((os.getpid(), threading.get_ident()))
        return np.random.rand(len(jobs["width"]))

    def solve(function):
        return gs.grid.solve(instance, "easy(order=mine)", custom={"mine": function}).metrics

    np.random.seed(5)
    first = solve(mine)
    assert np.random.rand() == np.random.RandomState(5).rand()
    assert solve(mine) == first
    assert callers == {(os.getpid(), threading.get_ident())}
    with pytest.raises(gs.Error, match="ZeroDivisionError"):
        solve(lambda jobs, now: 1 / 0)
    with pytest.raises(SystemExit):
        solve(lambda jobs, now: sys.exit())
