"""A packed callable's identity changes when its results could, and not otherwise."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from gridsweep._callables import pack

CELLS = """
import abc, dataclasses, enum, functools, typing
import numpy as np
import helpers
from helpers import halve
from numpy.random import permutation
from random import shuffle

WEIGHTS = np.array([1.0, 2.0])
NAMES = {"a", "b", "c", "d", "e", ("f", 1)}
unrelated = 100
T = typing.TypeVar("T")

class Kind(enum.Enum):
    FAST = 3

class Pair(typing.NamedTuple):
    left: int = 4

class Base(abc.ABC, typing.Generic[T]):
    @property
    def bias(self):
        return 5

@dataclasses.dataclass
class Options(Base[int]):
    depth: int = 6
    tags: list = dataclasses.field(default_factory=list)

options = Options(tags=[7])

@functools.cache
def fibonacci(n):
    return n if n < 8 else fibonacci(n - 1) + fibonacci(n - 2)

def scaled_by(scale):
    def mine(etc, power=9):
        sizes = [len(name) for name in NAMES if name not in {"x", "y", "z"}]
        parts = [Kind.FAST, Pair(), options.bias, fibonacci(10), helpers.LIMIT, halve(11)]
        return etc.unrelated, scale * WEIGHTS**power, sizes, parts, np.add, permutation, shuffle
    return mine

target = functools.partial(scaled_by(12), power=13)
"""

HELPERS = "LIMIT = 14\ndef halve(x):\n    return x / 15\n"


def identity(folder: Path, cells: str = CELLS, helpers: str = HELPERS, hash_seed: int = 1) -> str:
    """Runs the cells in a new interpreter, and gives the identity of their `target`."""
    folder.mkdir(exist_ok=True)
    (folder / "helpers.py").write_text(helpers)
    ending = (
        "\nfrom gridsweep._callables import pack\nprint(pack({'mine': target}.items()).identities)"
    )
    (folder / "cells.py").write_text(cells + ending)
    environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed)}
    command = [sys.executable, "-B", folder / "cells.py"]
    return subprocess.check_output(command, env=environment, text=True)


@pytest.fixture(scope="module")
def original(tmp_path_factory: pytest.TempPathFactory) -> str:
    return identity(tmp_path_factory.mktemp("original"))


@pytest.mark.parametrize(
    "cells",
    [
        CELLS,
        "# A comment moves every line.\n" + CELLS.replace("unrelated = 100", "unrelated = 101"),
        CELLS + CELLS,
        CELLS + "fibonacci(20); repr(options); import numpy.polynomial",
        CELLS + "from gridsweep._callables import pack; pack({'': target}.items())",
    ],
    ids=["restarted", "edited elsewhere", "run again", "used", "packed before"],
)
def test_identity_is_steady(tmp_path: Path, original: str, cells: str) -> None:
    assert identity(tmp_path, cells, hash_seed=2) == original


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2.0]", "2.5]"),
        ('"e",', '"g",'),
        ("FAST = 3", "FAST = 0"),
        ("int = 4", "int = 0"),
        ("return 5", "return 0"),
        ("int = 6", "int = 0"),
        ("[7]", "[0]"),
        ("n < 8", "n < 2"),
        ("power=9", "power=0"),
        ("scale *", "scale +"),
        ("np.add", "np.subtract"),
        ("by(12)", "by(12.0)"),
        ("power=13", "power=0"),
        ("LIMIT = 14", "LIMIT = 0"),
        ("x / 15", "x / 2"),
        ("unrelated = 100", "helpers.LIMIT = 0"),
    ],
)
def test_identity_follows_all_that_is_used(
    tmp_path: Path, original: str, old: str, new: str
) -> None:
    assert identity(tmp_path, CELLS.replace(old, new), HELPERS.replace(old, new)) != original


def test_identity_follows_a_module_that_holds_what_cannot_be_copied(tmp_path: Path) -> None:
    locked = HELPERS + "import threading\nlock = threading.Lock()"
    edited = locked.replace("14", "0")
    assert identity(tmp_path, helpers=locked) != identity(tmp_path, helpers=edited)


def test_identity_does_not_depend_on_the_other_callables() -> None:
    def even(n):
        return n == 0 or odd(n - 1)

    def odd(n):
        return n > 0 and even(n - 1)

    assert (
        pack({"even": even, "odd": odd}.items()).identities[1]
        == pack({"odd": odd}.items()).identities[0]
    )


def test_what_cannot_travel_is_refused_by_name() -> None:
    guard = threading.Lock()
    with pytest.raises(TypeError, match="`mine` cannot be sent to a worker: `guard`.*lock"):
        pack({"mine": lambda etc: guard}.items())
