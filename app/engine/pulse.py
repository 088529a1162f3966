"""Compiled code cannot be interrupted from outside, so it calls back to Python as it works."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
from llvmlite import ir

from app.engine.jit import Record, blank, inlined, primitive

# Called every few hundredths of a second. It may block, to give way, or raise, to abandon the work.
Pause = Callable[[], None]

# A unit of work is about one card laid by the general engine, or ten nanoseconds.
WORK_BETWEEN_PAUSES = 2_000_000

_Callback = ctypes.CFUNCTYPE(ctypes.c_int32)


def carry_on() -> None:
    """The pause of a caller who never wants one."""


class Pulse(Record):
    work: int
    callback: int


class _AbandonedError(Exception):
    """Unwinds the compiled code, which cannot carry the pause's own exception."""


@contextmanager
def pulsing(pause: Pause) -> Iterator[Pulse]:
    """A pulse to hand to compiled code. What `pause` raises comes out of the `with`."""
    raised: list[BaseException] = []

    # A generator resumes inside its `try`, so a Ctrl-C that waited for Python to run is caught too.
    def beats() -> Iterator[int]:
        try:
            while True:
                yield 1
                pause()
        except GeneratorExit:
            return
        except BaseException as error:
            raised.append(error)
            yield 0

    beat = beats()
    next(beat)
    callback = _Callback(beat.__next__)
    pulse = blank(Pulse)
    pulse.callback = ctypes.cast(callback, ctypes.c_void_p).value or 0
    try:
        yield pulse
    except _AbandonedError:
        raise raised.pop() from None


def _emit_call(builder: Any, address: Any) -> Any:
    return builder.call(builder.inttoptr(address, ir.FunctionType(ir.IntType(32), []).as_pointer()), [])


@primitive(returns=numba.int32, emit=_emit_call)
def _call(address: int) -> int:
    return int(_Callback(int(address))())


@inlined
def spend(pulse: Pulse, work: int) -> None:
    """Count work done, and pause when enough has added up."""
    pulse.work += work
    if pulse.work >= WORK_BETWEEN_PAUSES:
        pulse.work = 0
        if not _call(pulse.callback):
            raise _AbandonedError
