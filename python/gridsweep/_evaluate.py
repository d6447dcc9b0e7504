"""Many algorithms on many instances, in memory."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from gridsweep import _native
from gridsweep._custom import Callables
from gridsweep._engine import ENGINE, whole
from gridsweep._instances import serving

if TYPE_CHECKING:
    from gridsweep._arrays import Floats


def evaluate(
    instances: Iterable[Any],
    algorithms: str | Iterable[str],
    metric: str | None = None,
    *,
    custom: Callables | None = None,
    threads: int | None = None,
) -> "Floats":
    """An array with a row for each algorithm, and its metric on each instance. Nothing is stored.

    Args:
        instances: Instances of one study, such as `gs.grid.windows` gives. For mapping, each is a
            matrix or a `Problem`.
        algorithms: Their texts. One with lists has a row for each combination.
        metric: The study's primary metric by default.
        custom: Your own functions, by name. They run in this process, and so on one thread.
        threads: The most threads. The default is all.

    A run that fails, as when a formula gives NaN, has NaN. A text that is no algorithm is an error.
    """
    natives = [_native_of(instance) for instance in _listed(instances)]
    texts = [algorithms] if isinstance(algorithms, str) else list(algorithms)
    for text in texts:
        if not isinstance(text, str):
            raise TypeError('an algorithm is a text; give your own as "mine", custom={"mine": ...}')
    threads = None if threads is None else whole("threads", threads, least=1)
    if not isinstance(metric, str | None):
        raise TypeError(f"`metric` is the name of one metric, not {metric!r}")
    with serving(custom) as servers:
        values = _native.evaluate(ENGINE, natives, texts, metric, threads, servers)
    return values.reshape(-1, len(natives))


def _listed(instances: Any) -> Iterable[Any]:
    """The instances, of which there may be just one."""
    is_one = hasattr(instances, "_as_tables") or getattr(instances, "ndim", None) == 2
    return [instances] if is_one else instances


def _native_of(instance: Any) -> _native.Instance:
    from gridsweep.mapping import Problem

    if isinstance(instance, (str, bytes)):
        raise TypeError(
            f"an instance is what a study's `read` or `generate` gives, not {instance!r}"
        )
    given = instance if hasattr(instance, "_as_tables") else Problem(instance)
    return given._as_tables()
