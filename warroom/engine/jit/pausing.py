"""Compiled code cannot be interrupted from outside, so it calls back to Python as it works."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
from llvmlite import ir

from warroom.engine.jit.compiling import Struct, blank, inlined, primitive

# Called every few hundredths of a second. It may block, to give way, or raise, to abandon the work.
Pause = Callable[[], None]

# A unit of work is about one card laid by the general engine, or ten nanoseconds.
WORK_BETWEEN_PAUSES = 2_000_000

_Callback = ctypes.CFUNCTYPE(ctypes.c_int32)


def never_pause() -> None:
    """Do nothing. This is the `pause` of a caller who never wants one."""


class WorkMeter(Struct):
    """Counts the work done since the last pause, and holds the address of the function that pauses."""

    work: int
    callback: int


class _AbandonedError(Exception):
    """Unwinds the compiled code, which cannot carry the pause's own exception."""


@contextmanager
def metering(pause: Pause) -> Iterator[WorkMeter]:
    """Make a meter to hand to compiled code. What `pause` raises comes out of the `with`."""
    raised: list[BaseException] = []

    # A generator resumes inside its `try`, so a Ctrl-C that waited for Python to run is caught too.
    def pauses() -> Iterator[int]:
        try:
            while True:
                yield 1
                pause()
        except GeneratorExit:
            return
        except BaseException as error:
            raised.append(error)
            while True:
                yield 0

    pausing = pauses()
    next(pausing)
    callback = _Callback(pausing.__next__)
    meter = blank(WorkMeter)
    meter.callback = ctypes.cast(callback, ctypes.c_void_p).value or 0
    try:
        yield meter
    except _AbandonedError:
        raise raised.pop() from None


def _emit_call(builder: Any, address: Any) -> Any:
    return builder.call(builder.inttoptr(address, ir.FunctionType(ir.IntType(32), []).as_pointer()), [])


@primitive(returns=numba.int32, emit=_emit_call)
def _call(address: int) -> int:
    return int(_Callback(int(address))())


@inlined
def count_work(meter: WorkMeter, work: int) -> None:
    """Count work done, and pause when enough has added up."""
    meter.work += work
    if meter.work >= WORK_BETWEEN_PAUSES:
        meter.work = 0
        if not _call(meter.callback):
            raise _AbandonedError


@inlined
def give_way(meter: WorkMeter, work: int) -> None:
    """Count work that must not stop halfway. If the pause raises, the next `count_work` abandons the rest."""
    was_abandoned = meter.work >= WORK_BETWEEN_PAUSES
    meter.work += work
    if meter.work >= WORK_BETWEEN_PAUSES and not was_abandoned and _call(meter.callback):
        meter.work = 0
