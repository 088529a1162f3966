"""A room is the game that its setup gives at /v1/games, and shows nothing of it too soon."""

import json
import re

import pytest

from tests.app.rooms.calls import flip, new_room, play_through, read, try_flip
from tests.support.calls import load_cases, new_game, ok, play, read_all
from warroom.setup.rules import PRESETS

SMALL = {"deck": {"ranks": 3}}


def without_identity(game):
    return {name: value for name, value in game.items() if name not in ("id", "created_at")}


def as_seen(battles):
    return [[{"stands": False, **laid, "down": len(laid["down"])} for laid in battle] for battle in battles]


def check_ending(api, room, setup):
    """Gives the turns of the game that the setup gives."""
    expected = play(api, new_game(api, **setup), "all")["game"]
    assert without_identity(ok(api.get(f"/v1/games/{room['game_id']}"))) == without_identity(expected)
    for name in room.keys() & expected.keys() - {"id", "created_at", "players"}:
        assert room[name] == expected[name], name
    for shown, player in zip(room["players"], expected["players"], strict=True):
        assert shown["aside"] == (len(player["pile"]) if "aside" in room["rules"]["pickup"] else None)
        assert shown.items() - {(name, shown[name]) for name in ("robot", "aside")} <= {
            (name, value) for name, value in player.items() if name not in ("hand", "pile")
        }
    assert room["battle"] == expected["turn"] + expected["wars"]
    return expected


def check_flip_by_flip(api, setup):
    seen = play_through(api, new_room(api, **setup))
    game = check_ending(api, seen[-1], setup)
    turns = read_all(api, f"/v1/games/{game['id']}/turns", limit=1000)
    assert read_all(api, f"/v1/games/{seen[-1]['game_id']}/turns", limit=1000) == turns
    assert {room["turn"] for room in seen} >= set(range(len(turns) + 1)) - {0}
    for room in seen:
        if verdict := room["last_turn"]:
            turn = turns[room["turn"] - 1]
            expected = {"tie": None} | turn | {"battles": as_seen(turn["battles"])}
            assert all(verdict[name] == expected[name] for name in expected.keys() - {"taken"})
        if room["status"] == "active":
            *tied, awaited = room["battles"]
            battles = as_seen(turns[room["turn"]]["battles"])
            assert tied == battles[: len(tied)]
            assert all(laid in battles[len(tied)] for laid in awaited)
            assert not {laid["seat"] for laid in awaited} & set(room["waiting_for"])


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS)
def test_under_every_preset_for_two_to_six_players(api, preset):
    for players in range(2, 7):
        setup = {"players": players, "seed": players}
        check_flip_by_flip(api, setup | SMALL | {"rules": {"preset": preset, "max_turns": 8}})

        # A whole deck, which the players leave to robots one by one.
        room = new_room(api, **(setup := setup | {"rules": preset}))
        for seat in range(1, players + 1):
            if (latest := read(api, room))["status"] == "active":
                flip(api, room, latest["waiting_for"][0])
                try_flip(api, room, seat, auto=True)
        check_ending(api, read(api, room), setup)


@pytest.mark.parametrize(
    "rules",
    [
        {"ties": "discard"},
        {"ties": "return", "at_limit": "most_cards"},
        {"pickup": "aside", "face_down": 1},
        {"pickup": "aside", "ties": "return"},
        {"wars_to_win": 2, "face_down": 0},
        {"face_down": "pips", "ranking": "aces_low", "war_players": "all"},
        {"pickup": "reshuffle", "suit_order": "CDHS"},
        {"discard": "face_up and value == high - 1"},
    ],
    ids=str,
)
def test_under_house_rules(api, rules):
    for players in (2, 5):
        setup = {"players": players, "seed": 1, "rules": rules | {"max_turns": 12}}
        check_flip_by_flip(api, setup | SMALL)
        check_ending(
            api, flip(api, new_room(api, **setup, robots=[*range(2, players + 1)]), 1, auto=True), setup
        )


@pytest.mark.slow
@pytest.mark.parametrize("cases", ["turns.json", "house-rules.json"])
def test_every_worked_turn(api, cases):
    for case in load_cases(cases):
        check_flip_by_flip(
            api, {"hands": case["hands"], "rules": case["rules"] | {"max_turns": 2}, "seed": 1}
        )


@pytest.mark.parametrize(
    "setup",
    [
        pytest.param({"hands": ["A", "", "2"]}, id="a player with no cards"),
        pytest.param({"hands": ["A 2", "3 K"], "rules": {"pickup": "seat_order"}}, id="fixed pickup"),
        pytest.param({"hands": ["5 3", "2 4 6"], "rules": "art-of-war"}, id="five cards"),
    ],
)
def test_odd_games(each_api, setup):
    check_flip_by_flip(each_api, setup | {"seed": 1})


def test_a_long_game_keeps_its_snapshots(api):
    setup = {"deck": {"ranks": 2000, "suits": 1}, "rules": {"max_turns": 600_000}, "seed": 1}
    room = new_room(api, **setup, robots=[2])
    room = flip(api, room, 1, auto=True)
    expected = check_ending(api, room, setup)
    late = [ok(api.get(f"/v1/games/{game}?turn=550000")) for game in (room["game_id"], expected["id"])]
    assert without_identity(late[0]) == without_identity(late[1])


def test_an_ended_room_counts_in_its_players_records(each_api):
    play_through(each_api, new_room(each_api, players=["Rooma", "Roomo"], hands=["A", "2"]))
    records = [ok(each_api.get(f"/v1/players/{name}")) for name in ("Rooma", "Roomo")]
    assert [(record["wins"], record["losses"]) for record in records] == [(1, 0), (0, 1)]


def test_nothing_gives_away_a_hidden_card_the_seed_or_a_token(start_server, tmp_path):
    server = start_server(log_level="debug")
    api, seed = server.api, 7_654_321_987_654
    # Every card is a number that nothing else in a reply can be taken for. Those from 9… are never shown.
    hands = [[800000001, 900000001, 900000002, 900000003, 800000003, 900000007]]
    hands += [[800000001, 900000004, 900000005, 900000006, 800000002, 900000008]]
    room = new_room(api, hands=hands, seed=seed)
    address, tokens = f"/v1/rooms/{room['id']}", [seat["token"] for seat in room["seats"]]
    reads = [
        re.sub("{.*?}", "0", path.replace("{id}", room["id"]))
        for path, operations in ok(api.get("/openapi.json"))["paths"].items()
        if "get" in operations and not path.endswith("/events")
    ]
    said = [json.dumps(room | {"seats": None})]
    with api.stream("GET", f"{address}/events") as stream:
        lines = (line for line in stream.iter_lines() if line.startswith("data:"))
        said.append(next(lines))
        for seat, shows in [(1, 800000001), (2, 800000001), (2, 800000002), (1, 800000003)]:
            assert shows == 800000001 or str(shows) not in "".join(said)
            replies = [try_flip(api, room, seat), try_flip(api, room, seat, expected_battle=9)]
            assert str(shows) in replies[0].text
            replies += [api.get(path) for path in reads]
            said += [next(lines), *(f"{reply.headers} {reply.text}" for reply in replies)]
    assert ok(api.get("/v1/games"))["items"] == []
    for text in (*said, server.log):
        assert not re.search("|".join([r"\b90000000\d\b", str(seed), *map(re.escape, tokens)]), text), text

    stored = b"".join(path.read_bytes() for path in tmp_path.glob("warroom.db*"))
    assert room["id"].encode() in stored
    assert not any(token.encode() in stored for token in tokens)
