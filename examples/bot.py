"""A bot of your own plays the card counter in a room. Change `arrange`, and see if you can beat it."""

from client import api, checked

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


def arrange(pot: list[str]) -> list[str]:
    """Put a pot in order, the first card to come round first. This plays its high cards soonest."""
    return sorted(pot, key=lambda card: RANKS.index(card[:-1]), reverse=True)


setup = {"players": ["Bot", "Counter"], "rules": {"pickup": ["chosen", "counter"]}, "robots": [2]}
room = checked(api.post("/v1/rooms", json=setup)).json()
seat = {"Authorization": f"Bearer {room['seats'][0]['token']}"}
print("Watch at", room["watch_link"])

while room["status"] == "active":
    # A bot that counts cards would note room["last_turn"]["turned_up"] here.
    order = room["choosing"] and arrange(room["choosing"]["cards"])
    flip = {"expected_battle": room["battle"], "order": order}
    room = checked(api.post(f"/v1/rooms/{room['id']}/flips", json=flip, headers=seat)).json()

winner = room["players"][room["winner"] - 1]["name"] if room["winner"] else "Nobody"
print(f"{winner} wins after {room['turn']} turns: /v1/games/{room['game_id']}")
