"""How does the length grow with the deck? n distinct cards last (n/2)² turns. Writes distinct-cards.svg."""

from pathlib import Path

from client import api, checked, run

sweep = {"of": "deck.ranks", "values": {"from": 4, "to": 52, "step": 4}}
job = run("comparisons", deck={"suits": 1}, sweep=sweep, games=10_000, seed=1)

print("cards  (n/2)^2  mean turns, with its 95% interval")
for cards, variant in zip(job["sweep"]["values"], job["result"]["variants"], strict=True):
    turns = variant["result"]["turns"]
    low, high = turns["ci95"]
    print(f"{cards:5}  {(cards // 2) ** 2:7}  {turns['mean']:6.1f} ({low:.1f} to {high:.1f})")

chart = checked(api.get(f"/v1/comparisons/{job['id']}/charts/means.svg"))
Path("distinct-cards.svg").write_bytes(chart.content)
print("Wrote distinct-cards.svg")
