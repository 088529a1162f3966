import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import pytest

from app.access.shared_cores import LONG_SECONDS, SharedCores
from app.errors import BusyError, UnavailableError


def hold_together(cores, owners):
    """Who had the slot at each step, as each owner works for some turns."""
    steps, start = [], threading.Barrier(len(owners))

    def work(number):
        start.wait()
        with cores.hold(owners[number]) as pause:
            for _ in range(10):
                steps.append(number)
                time.sleep(0.011)
                pause()

    with ThreadPoolExecutor(len(owners)) as threads:
        list(threads.map(work, range(len(owners))))
    return [number for number, _ in groupby(steps)]


def test_owners_take_turns_in_a_fixed_round():
    turns = hold_together(SharedCores(1, max_long_requests=1), ["a", "b", "c"])
    assert any(turns[start : start + 12] == turns[start : start + 3] * 4 for start in range(len(turns) - 12))


def test_an_owner_does_not_give_way_to_itself():
    assert len(hold_together(SharedCores(1, max_long_requests=1), ["a", "a", "a"])) == 3


def compute(pause, seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pause()


@pytest.mark.timeout(20)
def test_a_quick_request_does_not_wait_for_a_slot():
    cores = SharedCores(1, max_long_requests=1)
    with cores.hold("a job that never pauses"), cores.for_request() as pause:
        compute(pause, 0.005)


def test_long_requests_are_bounded_and_end_when_the_service_stops():
    cores = SharedCores(2, max_long_requests=1)
    with cores.for_request() as first:
        compute(first, LONG_SECONDS + 0.01)
        with pytest.raises(BusyError), cores.for_request() as second:
            compute(second, 10)
    with cores.for_request() as third:
        compute(third, LONG_SECONDS + 0.01)
        cores.close()
        with pytest.raises(UnavailableError):
            third()
