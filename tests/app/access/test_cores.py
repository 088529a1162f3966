"""Sharing the processor, by a clock that the tests move."""

from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import groupby

import pytest

from app.access import cores as module
from app.access.cores import LONG_SECONDS, QUICK_SECONDS, TURN_SECONDS, Cores
from app.access.guests import Guest, current_guest
from app.errors import BusyError, UnavailableError
from tests.support.servers import eventually


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now

    thread_time = monotonic

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(module, "time", clock := Clock())
    return clock


def take_turns(clock, workers, *, steps):
    """Who had the one core at each step. `workers` are (name, owner, address), and queue in that order."""
    cores, order = Cores(1, max_long_requests=1), []

    def work(name, owner, address):
        current_guest.set(address and Guest(address, allowed_seconds=1))
        with cores.hold(owner) as pause:
            for _ in range(steps):
                order.append(name)
                clock.now += 2 * TURN_SECONDS
                pause()

    with ThreadPoolExecutor(len(workers)) as threads, cores.hold("the test"):
        for count, worker in enumerate(workers, start=1):
            threads.submit(work, *worker)
            eventually(lambda count=count: sum(map(len, cores._cores._queues.values())) == count)
    assert cores.idle == 1
    return order


def test_owners_take_turns_in_a_fixed_round(clock):
    assert take_turns(clock, [(name, name, None) for name in "abc"], steps=4) == list("abc" * 4)


def test_an_owner_does_not_give_way_to_itself(clock):
    order = take_turns(clock, [(name, "one job", None) for name in "abc"], steps=4)
    assert [name for name, _ in groupby(order)] == list("abc")


def test_guests_get_every_other_turn_and_their_addresses_take_those_in_a_round(clock):
    addresses = ["greedy"] * 5 + ["modest", None]
    order = take_turns(clock, [(address, object(), address) for address in addresses], steps=10)
    assert order[:20] == ["greedy", None, "modest", None] * 5


@pytest.mark.timeout(20)
def test_a_quick_request_does_not_wait_for_a_core(clock):
    cores = Cores(1, max_long_requests=1)
    with cores.hold("a job that never pauses"), cores.for_request() as pause:
        clock.now += QUICK_SECONDS / 2
        pause()
    with cores.for_request() as pause:
        clock.now += 2 * QUICK_SECONDS
        pause()
        assert cores.idle == 0


def test_long_requests_are_bounded_and_end_when_the_service_stops(clock):
    cores = Cores(2, max_long_requests=1)
    with cores.for_request() as first, cores.for_request() as second:
        clock.now += 2 * LONG_SECONDS
        first()
        with pytest.raises(BusyError):
            second()
    with cores.for_request() as third:
        clock.now += 2 * LONG_SECONDS
        third()
        cores.is_closed = True
        with pytest.raises(UnavailableError):
            third()


@pytest.mark.parametrize(("address", "ends"), [("guest", [1, 3, 5]), (None, [1, 2, 3])])
def test_guests_steps_take_at_most_half_of_the_time(clock, address, ends):
    cores = Cores(1, max_long_requests=1)

    def step():
        current_guest.set(address and Guest(address, allowed_seconds=60))
        with cores.for_step():
            clock.now += 1
        return clock.now

    assert [copy_context().run(step) for _ in ends] == ends


def test_guests_steps_run_one_at_a_time_and_hold_up_no_other(clock):
    cores, order = Cores(1, max_long_requests=1), []

    def step(address):
        current_guest.set(address and Guest(address, allowed_seconds=60))
        with cores.for_step():
            order.append(address)

    with ThreadPoolExecutor(2) as threads, cores._running_step.hold("first"):
        threads.submit(step, "second")
        eventually(lambda: cores._running_step._queues)
        threads.submit(step, None).result()
    assert order == [None, "second"]
