"""Give me the data, and show me the curve. Writes games.csv and survival.png into the current folder."""

from pathlib import Path

from client import api, checked, run

address = f"/v1/simulations/{run('simulations', games=100_000, seed=1)['id']}"

with api.stream("GET", f"{address}/games") as reply, Path("games.csv").open("wb") as file:
    file.writelines(checked(reply).iter_bytes())
Path("survival.png").write_bytes(checked(api.get(f"{address}/charts/survival.png")).content)
print("Wrote games.csv and survival.png")
