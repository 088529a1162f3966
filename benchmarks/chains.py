"""The large Markov chains: each answer, checked against a simulation, with its time and peak memory."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import psutil

from benchmarks.harness import Json, baseline, heading, run_job, serving, show


class Case(NamedTuple):
    setup: Json
    games: int  # that are simulated to check it
    most_error: float = 1e-7  # that its bound or estimate may be
    mean: float | None = None  # as another program found it, to ten decimal places


def shuffled(ranks: int) -> Json:
    return {"deck": {"ranks": ranks}, "rules": {"pickup": "shuffle_in"}}


FOUR_ACES = {"hands": [{"holding": "A A A A", "size": 26}, "rest"]}
CASES = {
    "9 distinct cards, classic": Case(
        {"deck": {"ranks": 9, "suits": 1}, "rules": {"leftover": "deal"}}, 10**6
    ),
    "24 cards, shuffle_in": Case(shuffled(6), 10**6),
    "32 cards, shuffle_in": Case(shuffled(8), 10**6, mean=76.1837373851),
    "36 cards, shuffle_in": Case(shuffled(9), 10**6, 0.001),
    "40 cards, shuffle_in": Case(shuffled(10), 10**6, 0.001),
    "52 cards, shuffle_in": Case(shuffled(13), 10**8, 0.001),
    "52 cards, shuffle_in, four aces": Case(shuffled(13) | FOUR_ACES, 10**8, 0.01),
}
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


def standard_errors(solved: Json, sampled: Json, lengths: list[list[int]]) -> dict[str, float]:
    """How far the simulation is from the analysis, in each figure."""
    games, wins, turns = sum(count for _, count in lengths), solved["wins"][0]["probability"], solved["turns"]
    fourth_moment = sum(count * (length - turns["mean"]) ** 4 for length, count in lengths) / games
    spread_of_sd = (fourth_moment - turns["sd"] ** 4) ** 0.5 / (2 * turns["sd"])
    off = {
        "mean": (sampled["turns"]["mean"] - turns["mean"]) / turns["sd"],
        "sd": (sampled["turns"]["sd"] - turns["sd"]) / spread_of_sd,
        "wins": (sampled["wins"][0]["share"] - wins) / (wins * (1 - wins)) ** 0.5,
    }
    return {name: each * games**0.5 for name, each in off.items()}


def measure(label: str, case: Case, yardstick: float) -> None:
    with serving() as server:
        run_job(server, {"deck": {"ranks": 2}}, "analyses")  # compiles, or loads
        with watching_memory(server.process.pid) as memory:
            began = time.perf_counter()
            solved = run_job(server, case.setup, "analyses")["result"]
            seconds = time.perf_counter() - began
        turns, draw = solved["turns"], solved["outcomes"]["draw"]["probability"]
        error, kind = (
            (solved["error_bound"], "bound") if solved["exact"] else (solved["error_estimate"], "estimate")
        )
        show(label, f"{solved['states']:,} unknowns")
        show("  seat 1 wins, draw", f"{solved['wins'][0]['probability']:.10f}, {draw:.10f}")
        show("  mean, sd", f"{turns['mean']:.10f}, {turns['sd']:.10f}, error {kind} {error:.1e}")
        show("  time", f"{seconds:.1f} s, {seconds / yardstick:.2f}x the baseline's for 50 million games")
        show("  the server's peak memory", f"{max(memory) / 2**20:,.0f} MiB")
        sampled = run_job(server, case.setup | {"games": case.games, "seed": 1})
        lengths = server.api.get(f"/v1/simulations/{sampled['id']}/histogram").json()["turns"]
    off = standard_errors(solved, sampled["result"], lengths)
    listed = ", ".join(f"{name} {each:+.1f}" for name, each in off.items())
    show(f"  {case.games:,} simulated games", f"{listed} standard errors away")
    if max(map(abs, off.values())) > 4:
        raise SystemExit(f"{label}: the analysis and the simulation disagree")
    if error > case.most_error or max(memory) > 2**31:
        raise SystemExit(f"{label}: the error or the memory is more than it may be")
    if case.mean and abs(turns["mean"] - case.mean) > error + 1e-10:
        raise SystemExit(f"{label}: the mean is not the known {case.mean}")


def main() -> None:
    """Words on the command line choose the cases whose labels have them all."""
    heading("Markov chains")
    with baseline() as seconds_per_turn:
        for label, case in CASES.items():
            if all(word in label for word in sys.argv[1:]):
                measure(label, case, seconds_per_turn() * YARDSTICK_TURNS)


if __name__ == "__main__":
    main()
