"""Many clients at once, and many stored games, on each database."""

import argparse
import json
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection

from joblib import cpu_count
from sqlalchemy import insert, select, text

from app.database import new_id
from app.games.tables import GameRow, SeatRow, SnapshotRow
from benchmarks.harness import Json, heading, medians, serving, show, timed
from tests.support.calls import ENDLESS, read_all
from tests.support.metrics import metric
from tests.support.postgres import Postgres
from tests.support.servers import Server
from warroom.batch.batches import spans

CLIENTS = 50
TURNS_PER_GAME = 10
# A server on an empty database, which lasts until the benchmark ends.
Serve = Callable[[], Server]


class Client:
    """Deals a game, plays a few turns one by one, and starts over, without a rest. Any error is raised."""

    def __init__(self, server: Server) -> None:
        # httpx would take more processor time than the server that it measures.
        self._connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
        self.latencies: list[float] = []
        self.turns: dict[str, int] = {}

    def play_until(self, deadline: float) -> "Client":
        with closing(self._connection):
            while time.monotonic() < deadline:
                game = self._post("/v1/games", {})
                self.turns[game["id"]] = 0
                while (
                    game["turn"] < TURNS_PER_GAME
                    and game["status"] == "active"
                    and time.monotonic() < deadline
                ):
                    game = self._post(f"/v1/games/{game['id']}/turns", {"expected_turn": game["turn"]})[
                        "game"
                    ]
                    self.turns[game["id"]] += 1
        return self

    def _post(self, address: str, body: Json) -> Json:
        began = time.perf_counter()
        self._connection.request("POST", address, json.dumps(body).encode())
        reply = self._connection.getresponse()
        answer: Json = json.loads(reply.read())
        self.latencies.append(time.perf_counter() - began)
        if reply.status not in (200, 201):
            raise RuntimeError(f"POST {address} gave {answer}")
        return answer


def crowd(server: Server, seconds: float) -> tuple[float, float]:
    """Requests per second, and their 99th percentile in ms."""
    began = time.monotonic()
    with ThreadPoolExecutor(CLIENTS) as threads:
        clients = list(threads.map(lambda _: Client(server).play_until(began + seconds), range(CLIENTS)))
    took = time.monotonic() - began
    stored = {game["id"]: game["turn"] for game in read_all(server.api, "/v1/games", limit=1000)}
    if not all(client.turns.items() <= stored.items() for client in clients):
        raise RuntimeError("A game or a turn was lost.")
    latencies = [latency for client in clients for latency in client.latencies]
    return len(latencies) / took, 1000 * statistics.quantiles(latencies, n=100, method="inclusive")[-1]


def under_load(name: str, server: Server, seconds: float) -> None:
    rate, idle = crowd(server, seconds)
    show(f"{name}, {CLIENTS} clients", f"{rate:5.0f} requests/s, 99% within {idle:4.0f} ms")

    job = server.api.post("/v1/simulations", json=ENDLESS).raise_for_status().headers["location"]
    rate, busy = crowd(server, seconds)
    speed = server.api.post(f"{job}/cancel").raise_for_status().json()["games_per_second"]
    figures = f"{rate:5.0f} requests/s, 99% within {busy:4.0f} ms, {busy / idle:.2f}x idle"
    threads = metric(server.api, "warroom_worker_threads")
    show(f"  beside a simulation on {threads:.0f} threads", f"{figures}; {speed:,.0f} games/s")


def fill(server: Server, count: int) -> list[str]:
    """Copies of one real game, since dealing each over HTTP would take many minutes. Gives their ids."""
    server.api.post("/v1/games", json={"players": ["Ann", "Bob"]}).raise_for_status()
    ids = [new_id() for _ in range(count - 1)]
    with server.database() as db:
        for table, key in ((GameRow, "id"), (SnapshotRow, "game_id"), (SeatRow, "game_id")):
            with db.read() as session:
                rows = session.execute(select(table.__table__)).mappings().all()
            for start, stop in spans(0, len(ids), 5000):
                copies = [{**row, key: game_id} for game_id in ids[start:stop] for row in rows]
                with db.write() as session:
                    session.execute(insert(table), copies)
        if not db.is_sqlite:
            with db.write() as session:
                session.execute(text("ANALYZE"))  # as autovacuum would have by now
    return ids


def reads(server: Server, count: int) -> dict[str, Callable[[], float]]:
    middle = fill(server, count)[count // 2]
    addresses = {
        "read a game": f"/v1/games/{middle}",
        "list the newest": "/v1/games",
        "list from the middle": f"/v1/games?cursor={middle}",
        "list by status": "/v1/games?status=won",
        "list by player": "/v1/games?player=Ann",
    }

    def read(address: str) -> Callable[[], float]:
        return timed(lambda: server.api.get(address).raise_for_status())

    return {label: read(address) for label, address in addresses.items()}


def with_many_games(name: str, serve: Serve, count: int) -> None:
    few, many = reads(serve(), count // 10), reads(serve(), count)
    show(f"{name}, by games stored", f"{count // 10:>9,} {count:>9,}")
    for label in few:
        small, large = medians({"few": few[label], "many": many[label]}, 51).values()
        show(f"  {label}", f"{1000 * small:6.1f} ms {1000 * large:6.1f} ms  {large / small:.2f}x")


def measure(name: str, settings: Callable[[], Json], *, seconds: float, games: int) -> None:
    with ExitStack() as servers:

        def serve() -> Server:
            return servers.enter_context(serving(threads=cpu_count(), **settings()))

        under_load(name, serve(), seconds)
        with_many_games(name, serve, games)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="how long the clients play each time")
    parser.add_argument("--games", type=int, default=100_000, help="how many the larger database holds")
    size = vars(parser.parse_args())
    heading("Load: an error or a lost turn would stop this")
    measure("SQLite", dict, **size)
    with closing(Postgres(fsync=True).start()) as postgres:
        measure("PostgreSQL", lambda: {"database_url": postgres.new_database()}, **size)


if __name__ == "__main__":
    main()
