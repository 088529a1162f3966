"""Simulations through HTTP, with all their statistics, against the C baseline."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from unittest.mock import patch

import psutil
from llvmlite.binding import get_host_cpu_features

from benchmarks.harness import Json, baseline, heading, medians, run_job, serving, show, timed, turns_played
from tests.support.servers import Server
from warroom import OPTIONS, Setup
from warroom.batch.batches import GAMES_PER_TALLY
from warroom.batch.sequence import GameSequence
from warroom.batch.statistics import ByStrength, Columns

ROUNDS = 7
CLASSIC: Json = {"games": 2_000_000}
CLASSIC_TURNS = 281.68
STANDARD_DECK = " ".join(rank + suit for rank in [*map(str, range(2, 11)), *"JQKA"] for suit in "SHDC")


def _under(games: int, **rules: object) -> Json:
    return {"games": games, "rules": rules}


# Each takes about a second.
SETUPS: dict[str, Json] = {
    "bicycle": _under(800_000, preset="bicycle"),
    "bataille": _under(700_000, preset="bataille"),
    "aces_low": _under(1_000_000, ranking="aces_low"),
    "suit_order": _under(1_000_000, suit_order="CDHS"),
    "most_cards at turn 300": _under(1_200_000, at_limit="most_cards", max_turns=300),
    "a listed deck": {"games": 1_000_000, "deck": {"cards": STANDARD_DECK}},
    "reshuffle": _under(500_000, pickup="reshuffle"),
    "shuffle_in": _under(500_000, pickup="shuffle_in"),
    "high_first against random": _under(700_000, pickup=["high_first", "random"]),
    "winner_first against seat_order": _under(500_000, pickup=["winner_first", "seat_order"]),
    "two decks": {"games": 300_000, "deck": {"suits": 8}},
    "100 distinct cards": {"games": 300_000, "deck": {"ranks": 100, "suits": 1}},
    "four players": {"games": 300_000, "players": 4},
    "shuffle_in against reshuffle": _under(200_000, pickup=["shuffle_in", "reshuffle"]),
    "shuffle_in, face_down 7": _under(500_000, pickup="shuffle_in", face_down=7),
    "high_first, face_down 7": _under(500_000, pickup="high_first", face_down=7),
    "razboi": _under(1_000_000, preset="razboi"),
    "ties discard": _under(500_000, ties="discard"),
    "ties return, most_cards at turn 300": _under(
        500_000, ties="return", at_limit="most_cards", max_turns=300
    ),
    "wars_to_win 6": _under(1_200_000, wars_to_win=6),
    "400 distinct cards (the general engine)": {"games": 800, "deck": {"ranks": 400, "suits": 1}},
}
SETUPS |= {
    f"{name}: {formula}": _under(100_000, **{name: formula})
    for name, option in OPTIONS.items()
    if option.formula
    for formula in option.examples
}
SEARCHES = ("where=deepest_war>=4", "sort=-turns&limit=10000")


def seconds_per_turn(server: Server, body: Json) -> Callable[[], float]:
    def measure() -> float:
        began = time.perf_counter()
        job = run_job(server, body)
        return (time.perf_counter() - began) / turns_played(job)

    return measure


def structure_seconds_per_turn(server: Server) -> Callable[[], float]:
    job = run_job(server, {"games": 100_000})
    seconds = timed(
        lambda: server.api.get(f"/v1/simulations/{job['id']}/structure?limit=100000").raise_for_status()
    )
    return lambda: seconds() / turns_played(job)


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
            "structure": structure_seconds_per_turn(one),
            "two threads": seconds_per_turn(two, {"games": 2 * CLASSIC["games"]}),
        }
        if has_avx512:
            with patch.dict(os.environ, NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES=""):
                measures["AVX2"] = seconds_per_turn(stack.enter_context(serving(threads=1)), CLASSIC)
        measures |= {name: seconds_per_turn(one, body) for name, body in SETUPS.items()}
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
    show("classic, its structure", turns("structure", "baseline"))
    for name in SETUPS:
        show(name, turns(name, "baseline"))
    searches()
    strength()
    scaling()


def searches() -> None:
    with serving(threads=2) as server:
        address = f"/v1/simulations/{run_job(server, body := {'games': 3_000_000})['id']}/games?"

        def search(query: str) -> Callable[[], float]:
            return timed(lambda: server.api.get(address + query).raise_for_status())

        took = medians(
            {"simulation": timed(lambda: run_job(server, body))} | {q: search(q) for q in SEARCHES}, 5
        )
    for query in SEARCHES:
        show(query, f"{took['simulation'] / took[query]:10.2f}x the speed of the simulation")


def strength() -> None:
    columns = Columns(GameSequence(Setup()).play(0, GAMES_PER_TALLY))
    whole, part = (
        partial(GameSequence(Setup()).tally, 0, GAMES_PER_TALLY),
        partial(ByStrength().count, columns),
    )
    took = medians({"whole": timed(whole), "part": timed(part)}, 51)
    show("by_strength", f"{took['part'] / took['whole']:10.1%} of the time of classic, without the server")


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
