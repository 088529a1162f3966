"""Whom the current request or job works for, and what guests may take of the service's time and places.

The guards set `current_guest` for a request that lacks the API key, and a guest's job sets it again for
itself. For the key's holder, and on a service with no key, it is None and nothing here has any effect.
"""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass

from app.errors import BusyError, OverBudgetError
from warroom.engine.jit.pausing import Pause


@dataclass
class Guest:
    """A caller without the key, and the processor time of one request or job of theirs."""

    address: str
    allowed_seconds: float
    used_seconds: float = 0
    # Called as a request begins to wait for news, from when it no longer keeps its address's others in line.
    step_aside: Callable[[], None] | None = None

    @contextmanager
    def metered(self, pause: Pause) -> Iterator[Pause]:
        """A pause that also counts this thread's processor time, and raises once the allowance is used."""
        since = time.thread_time()

        def count() -> None:
            nonlocal since
            before, since = since, time.thread_time()
            self.used_seconds += since - before

        def metered_pause() -> None:
            count()
            if self.used_seconds > self.allowed_seconds:
                raise OverBudgetError(
                    f"A guest may compute for {self.allowed_seconds:g} seconds at a time, and this takes "
                    "longer. Ask for less, or use the API key."
                )
            pause()

        try:
            yield metered_pause
        finally:
            count()


current_guest: ContextVar[Guest | None] = ContextVar("current_guest", default=None)


def guest_address() -> str | None:
    guest = current_guest.get()
    return guest.address if guest else None


def within_budget(pause: Pause) -> AbstractContextManager[Pause]:
    """Wrap a pause so that, for a guest, it also ends the work when their time is used up."""
    guest = current_guest.get()
    return guest.metered(pause) if guest else nullcontext(pause)


def step_aside() -> None:
    """Call on the event loop before a request waits for news."""
    if (guest := current_guest.get()) and guest.step_aside:
        guest.step_aside()


def is_within_share(places: int, *, by_guests: int, by_address: int) -> bool:
    """Whether a guest may take one more of so many places. Guests get three quarters, and an address half."""
    return by_guests < places * 3 // 4 and by_address < max(1, places // 2)


def may_take_place(places: int, holders: Collection[str | None]) -> bool:
    """Whether the caller's share allows one more. `holders` has each guest's address, and None for others."""
    if (address := guest_address()) is None:
        return True
    guests = [holder for holder in holders if holder is not None]
    return is_within_share(places, by_guests=len(guests), by_address=guests.count(address))


class Places:
    """So many places in this process, of which guests get only their share."""

    def __init__(self, count: int, *, refusal: str) -> None:
        self._count, self._refusal = count, refusal
        self._holders: list[str | None] = []
        self._lock = threading.Lock()

    @contextmanager
    def take(self) -> Iterator[None]:
        """Hold one of the places, or raise BusyError if there is none for the caller."""
        holder = guest_address()
        with self._lock:
            if len(self._holders) >= self._count or not may_take_place(self._count, self._holders):
                raise BusyError(self._refusal, "too_busy")
            self._holders.append(holder)
        try:
            yield
        finally:
            with self._lock:
                self._holders.remove(holder)
