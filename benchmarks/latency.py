"""How long the small things take: a start, a short simulation, a turn."""

import subprocess
import sys
import time
from collections.abc import Callable

from benchmarks.harness import heading, medians, run_job, serving, show
from tests.support.servers import Server
from warroom.series.batches import tally_games
from warroom.setup import Setup
from warroom.warming import warm_up


def timed(work: Callable[[], object]) -> Callable[[], float]:
    def measure() -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return measure


def warm_start(server: Server) -> None:
    def restart() -> float:
        server.stop()
        return timed(server.start)()

    imports = [sys.executable, "-c", "import numba, fastapi, sqlalchemy.orm"]
    took = medians({"start": restart, "imports": timed(lambda: subprocess.run(imports, check=True))}, 7)
    show("a warm start", f"{took['start']:.2f} s, {took['start'] / took['imports']:.2f}x the bare imports")


def short_simulation(server: Server) -> None:
    took = medians(
        {
            "whole": timed(lambda: run_job(server, {"games": 10_000})),
            "computing": timed(lambda: tally_games(Setup(), 0, 10_000)),
            "plain": timed(lambda: server.api.post("/v1/games").raise_for_status()),
        },
        101,
    )
    whole, computing, plain = (1000 * seconds for seconds in took.values())
    extra = f"{(whole - computing) / plain:.1f} plain requests (POST /v1/games, {plain:.1f} ms)"
    show("10,000 games with wait", f"{whole:.1f} ms: {computing:.1f} ms of computing and {extra}")


def one_turn(server: Server) -> None:
    def stepper(turn: int) -> Callable[[], float]:
        # A thousand distinct cards last 250,000 turns on average.
        setup = {"deck": {"ranks": 1000, "suits": 1}, "rules": {"max_turns": 10**6}, "seed": 1}
        address = server.api.post("/v1/games", json=setup).headers["location"] + "/turns"
        server.api.post(address, json={"count": turn}).raise_for_status()
        return timed(lambda: server.api.post(address).raise_for_status())

    took = medians({"early": stepper(5), "late": stepper(50_000)}, 101)
    show(
        "one turn, from turn 50,000",
        f"{1000 * took['late']:.1f} ms, {took['late'] / took['early']:.2f}x turn 5",
    )


def main() -> None:
    heading("Latency: medians of interleaved runs")
    warm_up()
    with serving(threads=1) as server:
        warm_start(server)
        short_simulation(server)
        one_turn(server)


if __name__ == "__main__":
    main()
