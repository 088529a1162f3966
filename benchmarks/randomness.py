"""The quality of the random numbers, on more games than tests can play. Fails past four standard errors."""

import math

import numpy as np

from benchmarks.harness import Json, heading, run_job, serving, show
from warroom.batch.sequence import GameSequence
from warroom.setup.model import Setup

SEEDS = 200
INDEXES = 50_000


def check(label: str, found: float, expected: float, error: float) -> None:
    errors = (found - expected) / error
    show(label, f"{found:.6f} against {expected:.6f}: {errors:+.1f} standard errors")
    if abs(errors) > 4:
        raise SystemExit(f"{label} is off")


def check_mean(label: str, job: Json, expected: float, its_error: float = 0) -> None:
    turns = job["result"]["turns"]
    check(label, turns["mean"], expected, math.hypot(turns["sd"] / math.sqrt(job["games"]), its_error))


def check_share(label: str, count: int, games: int, expected: float) -> None:
    check(label, count / games, expected, math.sqrt(expected * (1 - expected) / games))


def neighbours() -> None:
    rows = np.array([GameSequence(Setup(seed=seed)).play(0, INDEXES).rows for seed in range(SEEDS)])
    for column in ("turns", "winner", "strength"):
        values = rows[column]
        pairs = {"seeds": (values[:-1], values[1:]), "indexes": (values[:, :-1], values[:, 1:])}
        for name, (these, those) in pairs.items():
            correlation = float(np.corrcoef(these.ravel(), those.ravel())[0, 1])
            check(f"correlation of {column}, next {name}", correlation, 0, 1 / math.sqrt(these.size))


def main() -> None:
    heading("Randomness")
    with serving() as server:
        job = run_job(server, {"games": 10**9, "seed": 1})
        check_mean("10^9 classic games: mean turns", job, 281.68, 0.02)
        decided = job["result"]["outcomes"]["won"]["count"]
        check_share("10^9 classic games: seat 1 wins", job["result"]["wins"][0]["count"], decided, 1 / 2)

        # With 25 cards left each, both are short, so a tie draws the game at once.
        rules = {"face_down": 25, "short_hand": "draw", "max_turns": 1}
        job = run_job(server, {"games": 10**8, "seed": 2, "rules": rules})
        check_share("10^8 first turns: a tie", job["result"]["outcomes"]["draw"]["count"], 10**8, 3 / 51)

        job = run_job(
            server, {"games": 10**8, "seed": 3, "deck": {"suits": 1}, "rules": {"leftover": "deal"}}
        )
        check_mean("10^8 games of 13 distinct cards: mean turns", job, 7 * 6)
    neighbours()


if __name__ == "__main__":
    main()
