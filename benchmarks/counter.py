"""The card counter's wins, and its time for a game against the trial in counter.c."""

import subprocess
from functools import partial

import warroom
from benchmarks.harness import built, heading, medians, show, timed

FIXED = ("winner_first", "winner_last", "seat_order", "as_played", "last_first", "high_first", "low_first")
ROUNDS, GAMES = 5, 300


def wins(other: str, seed: int) -> int:
    rules = {"pickup": ["counter", other]}
    return warroom.simulate(games=GAMES, rules=rules, seed=seed, threads=1, progress=False).wins[0].count


def main() -> None:
    heading("The card counter")
    for seed, other in enumerate(FIXED):
        show(f"wins against {other}", f"{wins(other, seed)} of {GAMES}")

    won: list[int] = []
    with built("counter") as program:
        trial = partial(subprocess.run, [program, str(GAMES), "32"], capture_output=True, check=True)
        ours = timed(lambda: won.append(wins("random", seed=len(won))))
        took = medians({"trial": timed(trial), "ours": ours}, ROUNDS)
    show("wins against random", f"{sum(won)} of {ROUNDS * GAMES}")
    show("a game of the trial, with 32 futures", f"{took['trial'] / GAMES * 1e3:.1f} ms")
    ratio = took["ours"] / took["trial"]
    show("a game against random", f"{took['ours'] / GAMES * 1e3:.1f} ms, {ratio:.2f}x the trial's time")


if __name__ == "__main__":
    main()
