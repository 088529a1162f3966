"""The large Markov chains: each answer, checked against a simulation, with its time and peak memory."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from benchmarks.harness import Json, baseline, heading, run_job, serving, show

CHAINS: dict[str, Json] = {
    "9 distinct cards, classic": {"deck": {"ranks": 9, "suits": 1}, "rules": {"leftover": "deal"}},
    "3 ranks x 4 suits, classic": {"deck": {"ranks": 3}},
    "4 ranks x 4 suits, classic": {"deck": {"ranks": 4}},
    "5 ranks x 4 suits, shuffle_in": {"deck": {"ranks": 5}, "rules": {"pickup": "shuffle_in"}},
    "6 ranks x 4 suits, shuffle_in": {"deck": {"ranks": 6}, "rules": {"pickup": "shuffle_in"}},
}
GAMES = 10_000_000
# The yardstick is the baseline's time for 50 million classic games.
YARDSTICK_TURNS = 50_000_000 * 281.68


@contextmanager
def watching_memory(pid: int) -> Iterator[list[int]]:
    """The resident bytes of a process, every few hundredths of a second."""
    process, samples, over = psutil.Process(pid), list[int](), threading.Event()

    def watch() -> None:
        while not over.wait(0.02):
            samples.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield samples
    finally:
        over.set()
        watcher.join()


def standard_errors(exact: Json, sampled: Json) -> float:
    """How far the simulation is from the analysis, in its mean or in seat 1's wins."""
    wins, turns = exact["wins"][0]["probability"], exact["turns"]
    mean_off = (sampled["turns"]["mean"] - turns["mean"]) / turns["sd"]
    wins_off = (sampled["wins"][0]["share"] - wins) / (wins * (1 - wins)) ** 0.5
    return float(max(abs(mean_off), abs(wins_off)) * GAMES**0.5)


def measure(label: str, setup: Json, yardstick: float) -> None:
    with serving() as server:
        run_job(server, {"deck": {"ranks": 2}}, "analyses")  # compiles, or loads
        with watching_memory(server.process.pid) as memory:
            began = time.perf_counter()
            exact = run_job(server, setup, "analyses")["result"]
            seconds = time.perf_counter() - began
            sampled = run_job(server, setup | {"games": GAMES, "seed": 1})["result"]
    turns, draw = exact["turns"], exact["outcomes"]["draw"]["probability"]
    show(label, f"{exact['states']:,} states, {exact['transitions']:,} transitions")
    show("  seat 1 wins, draw", f"{exact['wins'][0]['probability']:.10f}, {draw:.10f}")
    show("  mean, sd", f"{turns['mean']:.10f}, {turns['sd']:.10f}, within {exact['error_bound']:.0e}")
    show(
        f"  {GAMES:,} simulated games", f"{(off := standard_errors(exact, sampled)):.1f} standard errors away"
    )
    show("  time", f"{seconds:.1f} s, {seconds / yardstick:.2f}x the baseline's for 50 million games")
    show("  the server's peak memory", f"{max(memory) / 2**20:,.0f} MiB")
    if off > 4:
        raise SystemExit(f"{label}: the analysis and the simulation disagree")


def main() -> None:
    heading("Markov chains")
    with baseline() as seconds_per_turn:
        for label, setup in CHAINS.items():
            measure(label, setup, seconds_per_turn() * YARDSTICK_TURNS)


if __name__ == "__main__":
    main()
