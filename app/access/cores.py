"""Shares the processor among long computations, which take turns whenever the engine calls `pause`."""

import math
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from app.access.guests import guest_address, within_budget
from app.access.quotas import Quota
from app.errors import HungUpError, UnavailableError
from warroom.engine.jit.pausing import Pause

# The time slice: how long a computation keeps its core while others wait.
TURN_SECONDS = 0.01
# By the processor time that a request has used: until it must take turns, and until it counts as long.
QUICK_SECONDS = 0.02
LONG_SECONDS = 0.25
# The processor time between two checks that a request's client is still there.
CHECK_SECONDS = 0.1

# Set for each request, and asked from the thread that computes for it.
has_hung_up: ContextVar[Callable[[], bool]] = ContextVar("has_hung_up", default=lambda: False)


class Cores:
    """Lets `count` computations run at once, and queues the others."""

    def __init__(self, count: int, *, max_long_requests: int) -> None:
        self.count = count
        # Once the service is stopping, the requests that still compute give up.
        self.is_closed = False
        self._cores = Quota("cores in use", "too_busy", total=count, max_queued=math.inf)
        self._long_requests = Quota.shared("long requests under way", "too_busy", max_long_requests)
        # Each step that waits holds one of the threads that all requests share.
        self._waiting_steps = Quota("costly requests under way", "too_busy", guests=12)
        self._running_step = Quota("costly requests running", "too_busy", guests=1, max_queued=math.inf)
        self._next_step_at = 0.0

    @property
    def idle(self) -> int:
        return self.count - self._cores.in_use

    @contextmanager
    def hold(self, owner: Hashable) -> Iterator[Pause]:
        """Wait for a core and hold it. Yield a pause that hands it over while another owner's work waits."""
        with self._cores.hold(guest_address(), group=owner) as claim:
            since = time.monotonic()

            def pause() -> None:
                nonlocal since
                if time.monotonic() - since >= TURN_SECONDS:
                    self._cores.give_way(claim)
                    since = time.monotonic()

            yield pause

    @contextmanager
    def for_request(self) -> Iterator[Pause]:
        """Yield the pause that a request's computation must call, all on one thread.

        Quick work never waits. Slower work takes turns with the jobs. Long work is refused when there is
        too much of it already, which keeps threads free for everybody else. It ends when its client hangs up.
        """
        began = time.thread_time()
        take_turns: Pause | None = None
        is_long = False
        next_check = CHECK_SECONDS

        def pause() -> None:
            nonlocal take_turns, is_long, next_check
            used = time.thread_time() - began
            if used < QUICK_SECONDS:
                return
            if used >= next_check:
                next_check = used + CHECK_SECONDS
                if has_hung_up.get()():
                    raise HungUpError
            self.refuse_if_closed()
            if used >= LONG_SECONDS and not is_long:
                held.enter_context(self._long_requests.hold(guest_address()))
                is_long = True
            take_turns = take_turns or held.enter_context(self.hold(owner=object()))
            take_turns()

        with ExitStack() as held:
            yield held.enter_context(within_budget(pause))

    @contextmanager
    def for_step(self, *, is_costly: bool = True) -> Iterator[None]:
        """Surrounds a request's costly work that cannot pause, such as drawing. Do not hold a core meanwhile.

        It takes no core, which it could not hand back in time. Instead, guests' steps run one at a time, and
        for at most half of the time: the next one waits for as long as the last one took.
        """
        if (address := guest_address()) is None or not is_costly:
            yield
            return
        metered = within_budget(self.refuse_if_closed)
        with self._waiting_steps.hold(address), self._running_step.hold(address), metered as check:
            check()
            time.sleep(max(0, self._next_step_at - time.monotonic()))
            began = time.thread_time()
            try:
                yield
            finally:
                self._next_step_at = time.monotonic() + time.thread_time() - began

    def refuse_if_closed(self) -> None:
        """Raise if the service is stopping. Call it after any wait, or a long queue delays the exit."""
        if self.is_closed:
            raise UnavailableError("The service is stopping. Try again shortly.", "stopping")
