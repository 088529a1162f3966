"""The card counter in the service."""

import json

import pytest

import warroom
from tests.app.rooms.calls import flip, new_room, read
from tests.support.calls import ok, play, read_all, simulate

SETUP = {"deck": {"ranks": 7}, "rules": {"pickup": ["counter", "random"], "futures": 8}, "seed": 1}


@pytest.mark.slow
def test_a_simulated_game_replays_a_turn_at_a_time_across_a_restart(start_server, database_url):
    server = start_server(database_url=database_url)
    job = simulate(api := server.api, **SETUP, games=40)
    assert job["result"] == warroom.simulate(**SETUP, games=40).to_json()
    rows = map(json.loads, api.get(f"/v1/simulations/{job['id']}/games?format=ndjson").iter_lines())
    row = next(row for row in rows if 30 < row["turns"] < 70)

    game, turns = ok(api.post(f"/v1/simulations/{job['id']}/games/{row['index']}/replay"), 201), []
    while game["status"] == "active":
        if game["turn"] == 20:
            server.kill()
            server.start()
        played = play(api, game)
        game, turns = played["game"], turns + played["turns"]
    assert (game["turn"], game["wars"], game["winner"]) == (row["turns"], row["wars"], row["winner"])
    assert read_all(api, f"/v1/games/{game['id']}/turns") == turns


def test_a_room_ends_as_the_game_does(api):
    room, game = new_room(api, **SETUP, robots=[1]), warroom.Game(**SETUP)
    game.advance()
    while (latest := read(api, room))["status"] == "active":
        flip(api, room, 2, auto=latest["battle"] > 15)
    assert (latest["turn"], latest["winner"]) == (game.turn, game.winner)
