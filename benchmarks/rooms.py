"""How soon a flip reaches the other player, what idle rooms cost, and whom a greedy guest holds up."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial

import httpx
import psutil

from benchmarks.harness import heading, medians, serving, show, timed
from tests.app.rooms.calls import as_seat, new_room
from tests.support.calls import ENDLESS, events, simulate
from tests.support.guests import GUESTS, KEY, client, guest_at
from tests.support.servers import Server

IDLE_SECONDS = 5


def flips(server: Server) -> None:
    """From sending a flip until the other player's stream has it. Every other flip ends a turn."""
    # This game outlasts the benchmark.
    room = new_room(server.api, deck={"ranks": 52, "suits": 1}, seed=2)
    address, awaited = f"/v1/rooms/{room['id']}", room["waiting_for"]
    with client(server, {}) as other, other.stream("GET", f"{address}/events") as stream:
        heard = events(stream)
        next(heard)

        def flip_and_hear() -> None:
            nonlocal awaited
            server.api.post(f"{address}/flips", headers=as_seat(room, awaited[0])).raise_for_status()
            awaited = next(heard)[1]["waiting_for"]

        measures = {
            "flip": timed(flip_and_hear),
            "dealing a game": timed(lambda: server.api.post("/v1/games").raise_for_status()),
            "reading a room": timed(lambda: server.api.get(address).raise_for_status()),
        }
        took = medians(measures, 201)
    seconds = took.pop("flip")
    ratios = ", ".join(f"{seconds / plain:.1f}x {name}" for name, plain in took.items())
    show("a flip reaches the other player", f"{1000 * seconds:.1f} ms: {ratios}")


def idle_share(server: Server) -> float:
    process = psutil.Process(server.process.pid)
    process.cpu_percent()
    time.sleep(IDLE_SECONDS)
    return process.cpu_percent() / 100


def idle_rooms(server: Server) -> None:
    alone = idle_share(server)
    with client(server, {}) as api, ExitStack() as streams:
        for room in [new_room(api) for _ in range(100)]:
            for seat in (1, 2):
                following = api.stream("GET", f"/v1/rooms/{room['id']}/events", headers=as_seat(room, seat))
                streams.enter_context(following).raise_for_status()
        show("100 idle rooms, two streams each", f"{idle_share(server):.1%} of a core, {alone:.1%} with none")


def greedy_guest(server: Server) -> None:
    def measures(api: httpx.Client) -> dict[str, Callable[[], float]]:
        return {
            "dealing": timed(lambda: api.post("/v1/games").raise_for_status()),
            "100,000 games": timed(partial(simulate, api, games=100_000)),
        }

    callers = {"the key's holder": client(server, KEY), "another guest": guest_at(server, "192.0.2.2")}
    quiet = {who: medians(measures(api), 7) for who, api in callers.items()}
    with guest_at(server, "192.0.2.1") as greedy:
        jobs = sum(greedy.post("/v1/simulations", json=ENDLESS).is_success for _ in range(60))
    for who, api in callers.items():
        with closing(api):
            busy = medians(measures(api), 7)
        ratios = [f"{name} {busy[name] / quiet[who][name]:.1f}x as long" for name in busy]
        show(f"{who}, beside a guest's {jobs} jobs", ", ".join(ratios))


if __name__ == "__main__":
    heading("Rooms and guests")
    with serving() as open_server:
        flips(open_server)
        idle_rooms(open_server)
    with serving(**GUESTS) as public_server:
        greedy_guest(public_server)
