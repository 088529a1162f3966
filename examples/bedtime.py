"""Which house rule gets us to bed sooner?"""

from client import run

variants = [
    {"name": "as usual"},
    {"name": "one card down", "rules": {"face_down": 1}},
    {"name": "five cards down", "rules": {"face_down": 5}},
    {"name": "a short hand loses", "rules": {"short_hand": "lose"}},
    {"name": "32 cards", "deck": {"ranks": 8}},
    {"name": "first to three wars", "rules": {"wars_to_win": 3}},
    {"name": "count at turn 100", "rules": {"max_turns": 100, "at_limit": "most_cards"}},
    {"name": "one pass, then count", "rules": "one-pass"},
]
job = run("comparisons", variants=variants, games=20_000, seconds_per_turn=3, seed=1)

for variant in sorted(job["result"]["variants"], key=lambda variant: variant["result"]["minutes"]["mean"]):
    minutes = variant["result"]["minutes"]
    soon = minutes["over_within"]["10"]
    print(f"{variant['name']:<22}{minutes['mean']:5.1f} minutes, and {soon:.0%} are over within 10")
