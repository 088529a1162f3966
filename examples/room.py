"""Two players take their seats in a room and flip until the game is over. Each needs only a token."""

from client import api, checked

room = checked(api.post("/v1/rooms", json={"players": ["Ann", "Bob"], "deck": {"ranks": 4}})).json()
seats = {seat["seat"]: {"Authorization": f"Bearer {seat['token']}"} for seat in room["seats"]}
print("Watch at", room["watch_link"])

while room["waiting_for"]:
    flip, player = {"expected_battle": room["battle"]}, seats[room["waiting_for"][0]]
    room = checked(api.post(f"/v1/rooms/{room['id']}/flips", json=flip, headers=player)).json()

winner = room["players"][room["winner"] - 1]["name"] if room["winner"] else "Nobody"
print(f"{winner} wins after {room['turn']} turns and {room['wars']} wars: /v1/games/{room['game_id']}")
