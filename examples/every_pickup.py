"""Is there a strategy? Every pickup plays every other. An argument sets the games for each pair."""

import sys

from client import run

pickups = ["counter", "random", "shuffle_in", "reshuffle", "high_first", "low_first"]
pickups += ["winner_first", "winner_last", "seat_order", "as_played", "last_first"]
variants = [{"name": f"{a} {b}", "rules": {"pickup": [a, b]}} for a in pickups for b in pickups]
job = run("comparisons", variants=variants, games=int(sys.argv[1]) if sys.argv[1:] else 500, seed=1)
wins = {each["name"]: each["result"]["wins"][0]["share"] for each in job["result"]["variants"]}

print(f"{'% won against':15}" + "".join(f"{column + 1:4}" for column in range(len(pickups))))
for row, a in enumerate(pickups):
    print(f"{row + 1:2} {a:12}" + "".join(f"{100 * wins[f'{a} {b}']:4.0f}" for b in pickups))
