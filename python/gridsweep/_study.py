"""A problem of the user's own."""

from collections.abc import Callable, Sequence
from typing import Any, TypedDict, Unpack

Names = str | Sequence[str]
BETTER = {"minimize": "lower", "maximize": "higher"}


class Goals(TypedDict, total=False):
    minimize: Names
    maximize: Names


class Study:
    """A problem of your own, for `run`, `tune` and `overhead`.

    Args:
        generate: `generate(rng, **keys)` gives an instance, which may be any object. `rng` is a
            NumPy generator, and the keyword arguments are the scenario keys.
        score: `score(instance, plan)` gives a dict of metrics, or raises `ValueError` if the plan
            is not valid.
        minimize: The metrics on which less is better.
        maximize: Those on which more is. The metric that is written first is the primary one.
        treatments: The keys that have no part in the seed, so that all of a key's values meet the
            same draws.
        mutate: For `counterexample`: `mutate(instance, rng)` gives the instance with a small
            random change. It may also take any of the scenario keys.
    """

    def __init__(
        self,
        generate: Callable[..., Any],
        score: Callable[[Any, Any], Any],
        *,
        treatments: Names = (),
        mutate: Callable[..., Any] | None = None,
        **goals: Unpack[Goals],
    ) -> None:
        for name, function in (
            ("generate", generate),
            ("score", score),
            ("mutate", mutate or score),
        ):
            if not callable(function):
                raise TypeError(f"`{name}` must be a function, not {function!r:.80}")
        self.generate = generate
        self.score = score
        self.mutate = mutate
        self.treatments = _listed("treatments", treatments)
        self.metrics: list[tuple[str, str]] = []
        """Each metric's name, with the way that is better."""
        for goal, names in goals.items():
            if goal not in BETTER:
                raise TypeError(
                    f"a study takes `minimize`, `maximize`, `treatments` and `mutate`, not `{goal}`"
                )
            self.metrics += [(name, BETTER[goal]) for name in _listed(goal, names)]
        if not self.metrics:
            raise ValueError("a study needs a metric to `minimize` or `maximize`")


def _listed(keyword: str, names: Any) -> list[str]:
    if isinstance(names, str):
        return [names]
    if not isinstance(names, (list, tuple)) or not all(isinstance(it, str) for it in names):
        raise TypeError(f"`{keyword}` must be a list of names, not {names!r:.80}")
    return list(names)
