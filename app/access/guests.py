"""Which guest the current request or job works for, and the processor time that it may use.

The guards set `current_guest` for each request, and a job sets it again for itself. For a caller with full
rights it is None, and nothing here has any effect.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass

from app.errors import OverBudgetError, in_seconds
from warroom.engine.jit.pausing import Pause


@dataclass
class Guest:
    """A caller without full rights, and the processor time of one request or job of theirs."""

    address: str
    allowed_seconds: float
    used_seconds: float = 0
    leave_queue: Callable[[], None] | None = None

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
                    f"A guest may compute for {in_seconds(self.allowed_seconds)} at a time, and this takes "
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


def leave_queue() -> None:
    """Free this request's slot in its address's queue. Call it before a long poll, which computes nothing."""
    if (guest := current_guest.get()) and guest.leave_queue:
        guest.leave_queue()
