"""A user's function or class, and what its signature says about it."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable, Sequence
from typing import Any, cast

LONGEST_PLAIN = 20


class Algorithm:
    """A user's callable, which the study calls with `arguments` and any `extras` that it names."""

    def __init__(
        self,
        target: Callable[..., Any],
        arguments: list[str],
        extras: Sequence[str] = (),
        searches: bool = False,
    ) -> None:
        """`searches` says whether the study lets it yield plans until some `seconds` have passed."""
        self.target = target
        self.searches = searches
        signature = signature_of(target)
        try:
            signature.bind_partial(*arguments)
        except TypeError:
            noun = "class" if class_of(target) else "function"
            raise TypeError(f"the {noun} must take ({', '.join(arguments)})") from None
        # The study's arguments come first. What follows is the seed, extras and parameters.
        further = list(signature.parameters.values())[len(arguments) :]
        self.extras = [parameter.name for parameter in further if parameter.name in extras]
        self.parameters = [it for it in further if it.name not in ["seed", *extras]]
        self.is_random = "seed" in signature.parameters
        # A generator is stopped from outside, so it need not take its `seconds`.
        is_generator = inspect.isgeneratorfunction(target)
        self.is_spared_seconds = searches and is_generator and "seconds" not in signature.parameters

    def describe(self) -> dict[str, Any]:
        """Gives the fields of the greeting that concern the signature."""
        names = ["seconds"] if self.is_spared_seconds else []
        required = []
        defaults = {}
        takes_any = False
        for parameter in self.parameters:
            if parameter.kind == parameter.VAR_KEYWORD:
                takes_any = True
            elif parameter.kind != parameter.VAR_POSITIONAL:
                names.append(parameter.name)
                if parameter.default is parameter.empty:
                    required.append(parameter.name)
                elif is_plain(parameter.default):
                    defaults[parameter.name] = str(parameter.default)
        return {
            "random": self.is_random,
            "extras": self.extras,
            "parameters": None if takes_any else names,
            "required": required,
            "defaults": defaults,
        }

    def bound(self, keywords: dict[str, Any], seed: int) -> Callable[..., Any]:
        """Gives it with these keywords set, and the seed too if it takes one."""
        if self.is_spared_seconds:
            keywords = {name: value for name, value in keywords.items() if name != "seconds"}
        if self.is_random:
            return functools.partial(self.target, **keywords, seed=seed)
        return functools.partial(self.target, **keywords)


def is_plain(value: object) -> bool:
    """Whether a paper can print a value: it is a number, a short text or a short tuple of such."""
    if type(value) in (tuple, list):
        items = cast("Sequence[object]", value)
        return len(items) <= LONGEST_PLAIN and all(type(it) in (int, float) for it in items)
    if type(value) is str:
        # A path would tell of this machine, and the results travel.
        return len(value) <= LONGEST_PLAIN and "/" not in value and "\\" not in value
    return value is None or type(value) in (bool, int, float)


def signature_of(target: Callable[..., Any]) -> inspect.Signature:
    """Gives a signature without evaluating annotations, which may name what is not defined."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(target, annotation_format=Format.FORWARDREF)
    return inspect.signature(target)


def needs_one_argument(target: Callable[..., Any], usual: list[str]) -> bool:
    """Whether a function needs just one argument, and does not look as if it took the usual two."""
    parameters = signature_of(target).parameters.values()
    if any(it.kind == it.VAR_POSITIONAL for it in parameters):
        return False
    positional = [it for it in parameters if it.kind <= it.POSITIONAL_OR_KEYWORD]
    further = [it for it in positional[1:] if it.name != "seed"]
    return bool(positional) and all(
        it.default is not it.empty and it.name not in usual for it in further
    )


def class_of(target: Callable[..., Any]) -> Any:
    """Gives the class that a callable is, perhaps with some arguments bound, or else None."""
    while isinstance(target, functools.partial):
        target = target.func
    return target if inspect.isclass(target) else None
