"""I have all four aces. What are my chances?"""

from client import run

for size in (4, 26):
    job = run("simulations", hands=[{"holding": "A A A A", "size": size}, "rest"], rules="bicycle", seed=1)
    wins = job["result"]["wins"][0]
    low, high = wins["ci95"]
    print(f"Four aces in a hand of {size} win {wins['share']:.1%} of games ({low:.1%} to {high:.1%})")
