"""Who wins this deal that I typed in? Give a deal file, or it reads the one beside it."""

import sys
from pathlib import Path

from client import api, checked, run

deal = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("deal.txt")
game = checked(api.post("/v1/games", content=deal.read_bytes())).json()

# The pot is picked up at random, so one deal can end in many ways.
result = run("simulations", **game["setup"])["result"]
for player, wins in zip(game["players"], result["wins"], strict=True):
    print(f"{player['name']} wins {wins['share']:.1%} of the time")
