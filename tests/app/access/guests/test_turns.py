import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from app.access.guests import Guest, current_guest
from app.access.shared_cores import TURN_SECONDS, SharedCores


def test_guests_get_every_other_turn_and_their_addresses_take_those_in_a_round():
    cores, turns, enough = SharedCores(1, max_long_requests=1), [], Event()
    makers = ["greedy"] * 10 + ["modest", None]

    def work(address):
        current_guest.set(address and Guest(address, allowed_seconds=1))
        with cores.hold(owner=object()) as pause:
            while not enough.is_set():
                turns.append(address)
                # Counted from when all have had a turn, and so are in line.
                if set(turns[:-40]) == set(makers):
                    enough.set()
                time.sleep(TURN_SECONDS * 1.1)
                pause()

    with ThreadPoolExecutor(len(makers)) as threads:
        list(threads.map(work, makers))
    assert [turns[-20:].count(maker) for maker in (None, "greedy", "modest")] == [10, 5, 5]
