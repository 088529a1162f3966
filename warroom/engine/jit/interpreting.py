"""Runs compiled functions as plain Python until they are compiled, so that a few games need not wait."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FunctionType
from typing import Any, ParamSpec, TypeVar

import numpy as np

from warroom.engine.jit.pausing import WORK_BETWEEN_PAUSES, Pause, WorkMeter, metering

P = ParamSpec("P")
T = TypeVar("T")

# The work that a process does as plain Python before it compiles: some ten thousand turns, or a few seconds.
_allowance = 25_000
# About as many classic games as fit in that.
FEW_GAMES = 30
_namespaces: dict[str, dict[str, Any]] = {}
_lock = threading.RLock()
_must_compile = ContextVar("must_compile", default=False)


class _AllowanceUsedError(Exception):
    pass


@contextmanager
def compiled_only() -> Iterator[None]:
    """Have this thread compile whatever it runs."""
    token = _must_compile.set(True)
    try:
        yield
    finally:
        _must_compile.reset(token)


def never_interpreted(function: Callable[P, T]) -> Callable[P, T]:
    """Have plain Python call a function compiled, since it cannot be given up halfway."""
    vars(function)["never_interpreted"] = True
    return function


def is_ready(function: Any) -> bool:
    """Tell whether a call would find the function compiled, in memory or in the cache."""
    return not hasattr(function, "py_func") or bool(function.overloads or function._cache.is_filled())


def runs_compiled(function: Any, games: int = 1) -> bool:
    """Tell whether a function is ready, or else worth compiling for this many games."""
    return games > FEW_GAMES or _must_compile.get() or is_ready(function)


def at_once(function: Callable[P, T], games: int = 1) -> Callable[P, T]:
    """Give the function in the form that is done soonest, if it does little work for each game."""
    return function if runs_compiled(function, games) else as_python(function)


def as_python(function: Callable[P, T]) -> Callable[P, T]:
    """Give a compiled function as plain Python, in which random words wrap around in silence too."""
    return np.errstate(over="ignore")(_as_python(function)) if hasattr(function, "py_func") else function


def run_metered(function: Callable[..., None], call: Callable[[Any, WorkMeter], None], pause: Pause) -> None:
    """Have `call` run the function with a meter: as plain Python if that gets it done soon, or else compiled.

    So `call` may be stopped at a pause and then made again, and must allow for that.
    """
    if runs_compiled(function) or not try_as_python(function, call):
        with metering(pause) as meter:
            call(function, meter)


def try_as_python(function: Callable[..., None], call: Callable[[Any, WorkMeter], None]) -> bool:
    """Have `call` run the function as plain Python. Returns whether it finished within the allowance."""
    global _allowance
    if _allowance > 0:
        try:
            with metering(_give_up) as meter:
                meter.work = before = WORK_BETWEEN_PAUSES - _allowance
                call(as_python(function), meter)
            _allowance -= int(meter.work) - before
            return True
        except _AllowanceUsedError:
            _allowance = 0
    return False


def _give_up() -> None:
    raise _AllowanceUsedError


def _as_python(function: Any) -> FunctionType:
    """Copy a compiled function's source, to run among copies of all the compiled functions that it calls."""
    source = function.py_func
    with _lock:
        if (namespace := _namespaces.get(source.__module__)) is None:
            namespace = _namespaces[source.__module__] = dict(vars(sys.modules[source.__module__]))
            namespace |= {
                name: _as_python(each)
                for name, each in namespace.items()
                if hasattr(each, "py_func") and not hasattr(each, "never_interpreted")
            }
    return FunctionType(source.__code__, namespace, source.__name__, source.__defaults__)
