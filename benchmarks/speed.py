"""Simulations through HTTP, with all their statistics, against the C baseline."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from unittest.mock import patch

import psutil
from llvmlite.binding import get_host_cpu_features

from benchmarks.harness import Json, baseline, heading, medians, run_job, serving, show, turns_played
from tests.support.servers import Server

ROUNDS = 9
CLASSIC: Json = {"games": 2_000_000}
CLASSIC_TURNS = 281.68

# Each takes about a second.
RANDOM_PICKUP: dict[str, Json] = {
    "bicycle": {"games": 1_000_000, "rules": "bicycle"},
    "face_down 0": {"games": 700_000, "rules": {"face_down": 0}},
    "face_down 6": {"games": 2_000_000, "rules": {"face_down": 6}},
    "face_down 25": {"games": 3_000_000, "rules": {"face_down": 25}},
    **{
        policy: {"games": 1_500_000, "rules": {"short_hand": policy}}
        for policy in ("last_card", "shorten", "lose", "draw")
    },
    "26 cards, 13 x 2": {"games": 2_000_000, "deck": {"suits": 2}},
    "32 cards, 8 x 4": {"games": 3_000_000, "deck": {"ranks": 8}},
    "16 cards, 4 x 4": {"games": 4_000_000, "deck": {"ranks": 4}},
}
OTHER_RULES: dict[str, Json] = {
    "reshuffle": {"games": 400_000, "rules": {"pickup": "reshuffle"}},
    "shuffle_in": {"games": 400_000, "rules": {"pickup": "shuffle_in"}},
    "bataille": {"games": 700_000, "rules": "bataille"},
    "art-of-war": {"games": 700_000, "rules": "art-of-war"},
    "four players": {"games": 250_000, "players": 4},
    "two decks (the general engine)": {"games": 30_000, "deck": {"suits": 8}},
}


def seconds_per_turn(server: Server, body: Json) -> Callable[[], float]:
    def measure() -> float:
        began = time.perf_counter()
        job = run_job(server, body)
        return (time.perf_counter() - began) / turns_played(job)

    return measure


def main() -> None:
    heading(f"Speed: medians of {ROUNDS} interleaved runs")
    with ExitStack() as stack:
        one, two = (stack.enter_context(serving(threads=threads)) for threads in (1, 2))
        has_avx512 = get_host_cpu_features().get("avx512f")
        in_c, pair = stack.enter_context(baseline()), stack.enter_context(ThreadPoolExecutor(2))
        measures = {
            "baseline": in_c,
            "two baselines": lambda: 1 / sum(pair.map(lambda _: 1 / in_c(), range(2))),
            "classic": seconds_per_turn(one, CLASSIC),
            "two threads": seconds_per_turn(two, {"games": 2 * CLASSIC["games"]}),
        }
        if has_avx512:
            with patch.dict(os.environ, NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES=""):
                measures["AVX2"] = seconds_per_turn(stack.enter_context(serving(threads=1)), CLASSIC)
        measures |= {
            name: seconds_per_turn(one, body) for name, body in (RANDOM_PICKUP | OTHER_RULES).items()
        }
        pace = medians(measures, ROUNDS)

    def games(name: str, against: str) -> str:
        return (
            f"{1 / pace[name] / CLASSIC_TURNS:>10,.0f} games/s  {pace[against] / pace[name]:5.2f}x {against}"
        )

    def turns(name: str, against: str) -> str:
        return f"{pace[name] * 1e9:10.2f} ns/turn  {pace[name] / pace[against]:5.2f}x the time of {against}"

    show("baseline (war.c)", games("baseline", "baseline"))
    show(f"classic, on a CPU {'with' if has_avx512 else 'without'} AVX-512", games("classic", "baseline"))
    if has_avx512:
        show("classic, compiled for AVX2", games("AVX2", "baseline"))
    show("classic, two threads", games("two threads", "classic"))
    show("what the second core gives the baseline", games("two baselines", "baseline"))
    show("classic", turns("classic", "baseline"))
    for name in RANDOM_PICKUP:
        show(name, turns(name, "classic"))
    for name in OTHER_RULES:
        show(name, turns(name, "baseline"))
    scaling()


def scaling() -> None:
    """Each size has a server to itself, so that its memory is its own."""
    with serving(threads=1) as small, serving(threads=1) as large:
        servers = {"small": (small, 1_000_000), "large": (large, 10_000_000)}
        pace = medians({size: seconds_per_turn(s, {"games": n}) for size, (s, n) in servers.items()}, 5)
        low, high = (psutil.Process(s.process.pid).memory_info().rss / 2**20 for s in (small, large))
    show(
        "10x the games", f"{10 * pace['large'] / pace['small']:10.2f}x the time; {low:.0f} and {high:.0f} MiB"
    )


if __name__ == "__main__":
    main()
