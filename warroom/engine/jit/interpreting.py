"""Runs compiled functions as plain Python until they are compiled, so that a short game need not wait."""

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


def _runs_compiled(function: Any) -> bool:
    """Tell whether a call would find the function ready, in memory or in the cache, or must compile it."""
    if not hasattr(function, "py_func") or function.overloads or _must_compile.get():
        return True
    return bool(function._cache.is_filled())


def at_once(function: Callable[P, T]) -> Callable[P, T]:
    """Give the function in the form that starts soonest. Use this only for calls that do little work."""
    return function if _runs_compiled(function) else as_python(function)


def as_python(function: Callable[P, T]) -> Callable[P, T]:
    """Give a compiled function as plain Python, in which random words wrap around in silence too."""
    return np.errstate(over="ignore")(_as_python(function)) if hasattr(function, "py_func") else function


def run_metered(function: Callable[..., None], call: Callable[[Any, WorkMeter], None], pause: Pause) -> None:
    """Have `call` run the function with a meter: as plain Python if that gets it done soon, or else compiled.

    So `call` may be stopped at a pause and then made again, and must allow for that.
    """
    global _allowance
    if _allowance > 0 and not _runs_compiled(function):
        try:
            with metering(_give_up) as meter:
                meter.work = before = WORK_BETWEEN_PAUSES - _allowance
                call(at_once(function), meter)
            _allowance -= int(meter.work) - before
            return
        except _AllowanceUsedError:
            _allowance = 0
    with metering(pause) as meter:
        call(function, meter)


def _give_up() -> None:
    raise _AllowanceUsedError


def _as_python(function: Any) -> FunctionType:
    """Copy a compiled function's source, to run among copies of all the compiled functions that it calls."""
    source = function.py_func
    with _lock:
        if (namespace := _namespaces.get(source.__module__)) is None:
            namespace = _namespaces[source.__module__] = dict(vars(sys.modules[source.__module__]))
            namespace |= {
                name: _as_python(each) for name, each in namespace.items() if hasattr(each, "py_func")
            }
    return FunctionType(source.__code__, namespace, source.__name__, source.__defaults__)
