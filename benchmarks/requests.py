"""The server's processor time for dealing and playing, against the plainest service, and in a crowd."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple

import psutil
from pydantic_core import from_json, to_json

from benchmarks.harness import Json, heading, medians, serving, show
from tests.support.postgres import Postgres
from tests.support.servers import Server, eventually, free_port
from warroom.warming import warm_up

CLIENTS = 50
# No classic game is over in fewer turns, but for one in many thousands.
TURNS_PER_GAME = 10


class Target(NamedTuple):
    port: int
    pid: int

    @classmethod
    def of(cls, server: Server) -> "Target":
        return cls(server.port, server.process.pid)

    def connect(self) -> closing[HTTPConnection]:
        # httpx would take more processor time than the server that it measures.
        return closing(HTTPConnection("127.0.0.1", self.port, timeout=60))


def post(connection: HTTPConnection, address: str, body: Json | None = None) -> bytes:
    connection.request("POST", address, to_json(body) if body else None)
    reply = connection.getresponse()
    answer = reply.read()
    if reply.status not in (200, 201):
        raise RuntimeError(f"POST {address} gave {reply.status}: {answer!r}")
    return answer


def cpu_seconds(targets: Sequence[Target]) -> float:
    """User and system time so far, in all their threads."""
    return sum(sum(psutil.Process(target.pid).cpu_times()[:2]) for target in targets)


@contextmanager
def plain_service() -> Iterator[Target]:
    port = free_port()
    command = ["uvicorn", "benchmarks.plain_api:app", "--port", str(port), "--log-level", "warning"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [sys.executable, "-m", *command, "--no-access-log"],
            env=os.environ | {"PLAIN_DB": f"{folder}/plain.db"},
        ) as process,
    ):
        try:
            eventually(psutil.Process(process.pid).net_connections)
            yield Target(port, process.pid)
        finally:
            process.kill()


def one_client(target: Target, address: str) -> tuple[Callable[[], float], Callable[[], float]]:
    """Two measures of seconds per request: creating things at `address`, and then advancing some of them."""
    ids: list[str] = []

    def per_request(addresses: list[str]) -> tuple[float, list[bytes]]:
        with target.connect() as connection:
            before = cpu_seconds([target])
            replies = [post(connection, each) for each in addresses]
            return (cpu_seconds([target]) - before) / len(addresses), replies

    def create() -> float:
        seconds, replies = per_request([address] * 300)
        ids[:] = [from_json(reply)["id"] for reply in replies[: len(replies) // TURNS_PER_GAME]]
        return seconds

    def advance() -> float:
        return per_request([f"{address}/{id}/turns" for _ in range(TURNS_PER_GAME) for id in ids])[0]

    return create, advance


def against_the_plain_service(server: Server) -> None:
    with plain_service() as plain:
        deal, turn = one_client(Target.of(server), "/v1/games")
        create, advance = one_client(plain, "/notes")
        took = medians({"deal": deal, "create": create, "turn": turn, "advance": advance}, 7)
    for label, ours, theirs in (("dealing a game", "deal", "create"), ("playing a turn", "turn", "advance")):
        figures = f"{1000 * took[ours]:.2f} ms, {took[ours] / took[theirs]:.2f}x the plain service's"
        show(label, f"{figures} {1000 * took[theirs]:.2f} ms")


def on_one_game(targets: Sequence[Target], *, cards: int, clients: int) -> Callable[[], float]:
    """A measure of seconds per turn, with the clients spread over the targets."""
    turns = 2 * CLIENTS

    def play(target: Target, address: str) -> list[bytes]:
        with target.connect() as connection:
            return [post(connection, address) for _ in range(turns // clients)]

    def measure() -> float:
        with targets[0].connect() as connection:
            setup = {"deck": {"ranks": cards, "suits": 1}, "seed": 1}
            address = f"/v1/games/{from_json(post(connection, '/v1/games', setup))['id']}/turns"
        before = cpu_seconds(targets)
        with ThreadPoolExecutor(clients) as threads:
            played = list(threads.map(lambda n: play(targets[n % len(targets)], address), range(clients)))
        seconds = cpu_seconds(targets) - before
        numbers = sorted(from_json(reply)["game"]["turn"] for replies in played for reply in replies)
        if numbers != list(range(1, turns + 1)):
            raise RuntimeError("A turn was lost or played twice.")
        return seconds / turns

    return measure


def in_a_crowd(name: str, servers: Sequence[Server]) -> None:
    targets = [Target.of(server) for server in servers]
    for cards in (200, 4096):
        measures = {
            "alone": on_one_game(targets[:1], cards=cards, clients=1),
            "one": on_one_game(targets[:1], cards=cards, clients=CLIENTS),
            "two": on_one_game(targets, cards=cards, clients=CLIENTS),
        }
        alone, one, two = medians(measures, 3).values()
        crowded = f"{CLIENTS} clients {one / alone:.2f}x, across two processes {two / alone:.2f}x"
        show(f"{name}, a turn with {cards:,} cards", f"alone {1000 * alone:.1f} ms; {crowded}")


def main() -> None:
    heading("Requests: the server's processor time; a refusal or a lost turn would stop this")
    warm_up(everything=True)  # or the servers would compile while they are measured
    with serving() as first, serving(database_url=first.settings["database_url"]) as second:
        against_the_plain_service(first)
        in_a_crowd("SQLite", [first, second])
    with closing(Postgres(fsync=True).start()) as postgres:
        url = postgres.new_database()
        with serving(database_url=url) as first, serving(database_url=url) as second:
            in_a_crowd("PostgreSQL", [first, second])


if __name__ == "__main__":
    main()
