"""Does it matter how I pick up my cards? The other player picks up at random."""

from client import run

pickups = ("random", "high_first", "low_first", "winner_first", "winner_last")
variants = [{"name": pickup, "rules": {"pickup": [pickup, "random"]}} for pickup in pickups]
job = run("comparisons", variants=variants, games=20_000, seed=1)

for variant in job["result"]["variants"][1:]:
    gain = variant["difference"]["seat_1_wins"]
    low, high = gain["ci95"]
    verdict = "better" if low > 0 else "worse" if high < 0 else "too close to call"
    print(f"{variant['name']:<14}{gain['value']:+.1%} ({low:+.1%} to {high:+.1%}): {verdict}")
