"""How long the small things take: a start, a short simulation, a turn."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from unittest.mock import patch

from benchmarks.harness import heading, medians, run_job, serving, show, timed
from tests.support.servers import WARROOM, Server
from warroom.batch.sequence import GameSequence
from warroom.setup.model import Setup
from warroom.warming import warm_up

IMPORTS = [sys.executable, "-c", "import numba, fastapi, sqlalchemy.orm"]
COMPILING = "from warroom.warming import warm_up; warm_up(everything=True)"


def warm_start(server: Server) -> None:
    def restart() -> float:
        server.stop()
        return timed(server.start)()

    took = medians({"start": restart, "imports": timed(lambda: subprocess.run(IMPORTS, check=True))}, 7)
    show("a warm start", f"{took['start']:.2f} s, {took['start'] / took['imports']:.2f}x the bare imports")


def command(*arguments: str) -> Callable[[], float]:
    return timed(lambda: subprocess.run([WARROOM, *arguments], check=True, stdout=subprocess.DEVNULL))


def served(ask: Callable[[Server], object]) -> Callable[[], float]:
    """Measure from the start of a server to its answer."""

    def measure() -> float:
        began = time.perf_counter()
        with serving() as server:
            ask(server)
            return time.perf_counter() - began

    return measure


def cold_start(rounds: int = 5) -> None:
    """With nothing compiled yet, and with only what the Dockerfile compiles."""

    def first_turn(server: Server) -> None:
        server.api.post(server.api.post("/v1/games").headers["location"] + "/turns").raise_for_status()

    def cold(measure: Callable[[], float]) -> float:
        with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
            return measure()

    million = {
        "a million games, by the command": command("simulate", "--games", "1000000"),
        "a million games, from serve": served(lambda server: run_job(server, {"games": 10**6})),
    }
    small = {
        "warroom play": command("play", "--seed", "1"),
        "warroom simulate --games 10": command("simulate", "--games", "10", "--seed", "1"),
        "from serve to the first turn": served(first_turn),
    }
    measures: dict[str, Callable[[], float]] = {
        f"cold: {name}": partial(cold, each) for name, each in (small | million).items()
    }
    as_in_the_image = patch.dict(os.environ, NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES="")
    as_in_the_image(subprocess.run)([sys.executable, "-c", COMPILING], check=True)
    measures |= {f"as in the image: {name}": as_in_the_image(each) for name, each in million.items()}
    took = medians(measures | {"imports": timed(lambda: subprocess.run(IMPORTS, check=True))}, rounds)
    for name in measures:
        show(name, f"{took[name]:.2f} s, {took[name] / took['imports']:.2f}x the bare imports")


def short_simulation(server: Server) -> None:
    took = medians(
        {
            "whole": timed(lambda: run_job(server, {"games": 10_000})),
            "computing": timed(lambda: GameSequence(Setup()).tally(0, 10_000)),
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
    warm_up(everything=True)
    cold_start()
    with serving(threads=1) as server:
        warm_start(server)
        short_simulation(server)
        one_turn(server)


if __name__ == "__main__":
    main()
