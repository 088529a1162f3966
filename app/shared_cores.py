"""Shares the processor among long computations, which take turns whenever the engine calls `pause`."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from app.errors import BusyError, HungUpError, UnavailableError
from warroom.compiling.pausing import Pause

TURN_SECONDS = 0.01
# By the processor time that a request has used: until it must take turns, and until it counts as long.
QUICK_SECONDS = 0.02
LONG_SECONDS = 0.25
# The processor time between two looks at a request's connection.
LOOK_SECONDS = 0.1

# Set for each request, and asked from the thread that computes for it.
has_hung_up: ContextVar[Callable[[], bool]] = ContextVar("has_hung_up", default=lambda: False)


class _Waiter(NamedTuple):
    owner: Hashable
    called: threading.Event


class SharedCores:
    """`count` slots, handed on first come, first served."""

    def __init__(self, count: int, *, max_long_requests: int) -> None:
        self.count = count
        self._free = count
        self._line: list[_Waiter] = []
        self._lock = threading.Lock()
        self._long_requests = threading.Semaphore(max_long_requests)
        self._closed = False

    @contextmanager
    def hold(self, owner: Hashable) -> Iterator[Pause]:
        """Wait for a slot and hold it. The pause gives way only to the work of other owners."""
        self._take(owner)
        since = time.monotonic()

        def pause() -> None:
            nonlocal since
            if time.monotonic() - since >= TURN_SECONDS:
                self._give_way(owner)
                since = time.monotonic()

        try:
            yield pause
        finally:
            self._release()

    @contextmanager
    def for_request(self) -> Iterator[Pause]:
        """The pause for whatever a request computes, to be used on one thread.

        Quick work never waits. Slower work takes turns with the jobs. Long work is refused when there is
        too much of it already, which keeps threads free for everybody else. It ends when its client hangs up.
        """
        began = time.thread_time()
        take_turns: Pause | None = None
        is_long = False
        next_look = LOOK_SECONDS

        def pause() -> None:
            nonlocal take_turns, is_long, next_look
            used = time.thread_time() - began
            if used < QUICK_SECONDS:
                return
            if self._closed:
                raise UnavailableError("The service is stopping. Try again shortly.", "stopping")
            if used >= next_look:
                next_look = used + LOOK_SECONDS
                if has_hung_up.get()():
                    raise HungUpError("The client hung up before the reply was ready.", "hung_up")
            if used >= LONG_SECONDS and not is_long:
                held.enter_context(self._long_request())
                is_long = True
            take_turns = take_turns or held.enter_context(self.hold(owner=object()))
            take_turns()

        with ExitStack() as held:
            yield pause

    def close(self) -> None:
        """Make the requests that are still computing give up."""
        self._closed = True

    @contextmanager
    def _long_request(self) -> Iterator[None]:
        if not self._long_requests.acquire(blocking=False):
            raise BusyError("Too many long requests are under way. Try again shortly.", "too_busy")
        try:
            yield
        finally:
            self._long_requests.release()

    def _take(self, owner: Hashable) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            self._line.append(waiter := _Waiter(owner, threading.Event()))
        waiter.called.wait()

    def _give_way(self, owner: Hashable) -> None:
        with self._lock:
            other = next((waiter for waiter in self._line if waiter.owner != owner), None)
            if other is None:
                return
            self._line.remove(other)
            self._line.append(waiter := _Waiter(owner, threading.Event()))
        other.called.set()
        waiter.called.wait()

    def _release(self) -> None:
        with self._lock:
            if self._line:
                self._line.pop(0).called.set()
            else:
                self._free += 1
