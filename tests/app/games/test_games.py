from urllib.parse import quote
from uuid import uuid4

import pytest

from app.database import new_id
from app.games.tables import GameRow
from tests.support.calls import new_game, ok, play, read_all, refused, simulate


def test_no_body_deals_the_classic_game(each_api):
    reply = each_api.post("/v1/games")
    game = ok(reply, 201)
    assert ok(each_api.get(reply.headers["location"])) == game
    assert (game["status"], game["turn"], game["index"]) == ("active", 0, 0)
    assert [(player["name"], player["count"]) for player in game["players"]] == [
        ("Player 1", 26),
        ("Player 2", 26),
    ]
    assert new_game(each_api)["setup"]["seed"] != game["setup"]["seed"]


def test_the_largest_seed_and_index_are_kept_whole(each_api):
    game = new_game(each_api, seed=2**53 - 1, index=2**53 - 1)
    stored = ok(each_api.get(f"/v1/games/{game['id']}"))
    assert stored["setup"]["seed"] == stored["index"] == 2**53 - 1


def test_a_deleted_game_is_gone(each_api):
    address = f"/v1/games/{new_game(each_api)['id']}"
    assert each_api.delete(address).status_code == 204
    for reply in (each_api.get(address), each_api.delete(address), each_api.post(f"{address}/turns")):
        refused(reply, 404, "not_found")


def test_lists_are_newest_first_and_filtered(each_api):
    name = uuid4().hex
    games = [new_game(each_api, players=[name, "Bob"], hands=["K", "2"]) for _ in range(5)]
    for game in games[:2]:
        play(each_api, game)
    newest_first = [game["id"] for game in reversed(games)]

    def listed(**query):
        return [game["id"] for game in read_all(each_api, "/v1/games", **query)]

    assert listed(player=name, limit=2) == newest_first
    assert listed(player=name, status="won", limit=1) == newest_first[3:]
    assert listed(player=name, status="active") == newest_first[:3]
    assert ok(each_api.get("/v1/games", params={"limit": 1}))["items"] == [games[-1]]
    [won] = ok(each_api.get("/v1/games", params={"status": "won", "limit": 1}))["items"]
    assert won["id"] == games[1]["id"]


def test_huge_games_come_fewer_to_a_page(server):
    game = new_game(server.api, hands=[[10**9] * 2048] * 2)
    with server.database() as db, db.write() as session:
        row = session.get(GameRow, game["id"])
        columns = {column.name: getattr(row, column.name) for column in GameRow.__table__.columns}
        session.add_all(GameRow(**columns | {"id": new_id()}) for _ in range(50))
    page = ok(server.api.get("/v1/games", params={"limit": 50}))
    assert 1 < len(page["items"]) < 50
    assert page["next"] == page["items"][-1]["id"]


@pytest.mark.parametrize("form", ["{}", "Zoë / 100% '\"; 🂡 {}"])
def test_a_players_record_counts_won_and_drawn_games(each_api, form):
    name = form.format(uuid4().hex)
    named = {"players": [name, "Bob"]}
    deals = [["K", "2"], ["K", "2"], ["A", "2"], ["2", "K"], ["5", "5"]]
    games = [play(each_api, new_game(each_api, **named, hands=hands))["game"] for hands in deals]
    each_api.delete(f"/v1/games/{games[0]['id']}")
    new_game(each_api, **named)
    play(each_api, new_game(each_api, **named, rules={"max_turns": 1}, seed=1))
    simulation = simulate(each_api, **named, games=1)
    play(each_api, ok(each_api.post(f"/v1/simulations/{simulation['id']}/games/0/replay"), 201), "all")

    record = ok(each_api.get(f"/v1/players/{quote(name, safe='')}"))
    assert record == {"name": name, "games": 4, "wins": 2, "losses": 1, "draws": 1}


def test_default_names_have_no_record(api):
    game = play(api, new_game(api, hands=[[]] * 62 + ["2", "K"]))["game"]
    assert game["players"][game["winner"] - 1]["name"] == "Player 64"
    assert ok(api.get("/v1/players/Player 64"))["games"] == 0
    assert not read_all(api, "/v1/games", player="Player 64")
