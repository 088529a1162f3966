"""Shares the processor among long computations, which take turns whenever the engine calls `pause`."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from app.access.guests import Places, guest_address, within_budget
from app.errors import HungUpError, UnavailableError
from warroom.engine.jit.pausing import Pause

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
    guest: str | None
    called: threading.Event


class SharedCores:
    """Lets `count` computations run at once, and has the others wait their turn in order of arrival.

    Guests together get every other turn, and their addresses take those turns in a round.
    """

    def __init__(self, count: int, *, max_long_requests: int) -> None:
        self.count = count
        self._free = count
        self._line: list[_Waiter] = []
        self._lock = threading.Lock()
        self._long_requests = Places(
            max_long_requests, refusal="Too many long requests are under way. Try again shortly."
        )
        # When each address last had a turn, and whether the very last was a guest's.
        self._last_turns: dict[str, float] = {}
        self._guest_went_last = False
        self._closed = False

    @property
    def idle(self) -> int:
        """How many slots nobody holds just now."""
        return self._free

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
            self.refuse_if_closed()
            if used >= next_look:
                next_look = used + LOOK_SECONDS
                if has_hung_up.get()():
                    raise HungUpError("The client hung up before the reply was ready.", "hung_up")
            if used >= LONG_SECONDS and not is_long:
                held.enter_context(self._long_requests.take())
                is_long = True
            take_turns = take_turns or held.enter_context(self.hold(owner=object()))
            take_turns()

        with ExitStack() as held:
            yield held.enter_context(within_budget(pause))

    def close(self) -> None:
        """Make the requests that are still computing give up."""
        self._closed = True

    def refuse_if_closed(self) -> None:
        """Also for a request that has waited in a line: a whole line of quick work would hold up the exit."""
        if self._closed:
            raise UnavailableError("The service is stopping. Try again shortly.", "stopping")

    def _take(self, owner: Hashable) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            self._line.append(waiter := _Waiter(owner, guest_address(), threading.Event()))
        waiter.called.wait()

    def _give_way(self, owner: Hashable) -> None:
        with self._lock:
            if not (others := [waiter for waiter in self._line if waiter.owner != owner]):
                return
            other = self._next_of(others)
            self._line.append(waiter := _Waiter(owner, guest_address(), threading.Event()))
        other.called.set()
        waiter.called.wait()

    def _release(self) -> None:
        with self._lock:
            if self._line:
                self._next_of(self._line).called.set()
            else:
                self._free += 1
                self._last_turns.clear()

    def _next_of(self, waiters: list[_Waiter]) -> _Waiter:
        """Take the one whose turn it is out of the line."""

        def rank(waiter: _Waiter) -> tuple[bool, float]:
            is_guest = waiter.guest is not None
            return is_guest == self._guest_went_last, self._last_turns.get(waiter.guest or "", 0)

        self._line.remove(chosen := min(waiters, key=rank))
        self._guest_went_last = chosen.guest is not None
        if chosen.guest is not None:
            self._last_turns[chosen.guest] = time.monotonic()
        return chosen
