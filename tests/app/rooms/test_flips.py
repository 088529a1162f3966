from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from app.rooms.tables import RoomRow
from tests.app.rooms.calls import WAR, as_seat, bearer, flip, new_room, play_through, read, try_flip
from tests.support.calls import ok, refused


def laid(seat, up, down=0):
    return {"seat": seat, "down": down, "up": up, "stands": False}


def counts(room):
    return [player["count"] for player in room["players"]]


def test_a_war_is_revealed_a_flip_at_a_time(each_api):
    made = new_room(each_api, players=["Ann", "Bob"], **WAR)
    assert (made["turn"], made["battle"], made["waiting_for"], made["battles"]) == (0, 0, [1, 2], [[]])
    assert made["prepared"]

    room = flip(each_api, made, 2)
    assert (room["battles"], room["waiting_for"], counts(room)) == ([[laid(2, "7H")]], [1], [6, 5])

    room = flip(each_api, made, 1)
    opening = [laid(1, "7S"), laid(2, "7H")]
    assert (room["battles"], room["waiting_for"], room["last_turn"]) == ([opening, []], [1, 2], None)
    assert (room["turn"], room["wars"], room["battle"]) == (0, 1, 1)

    room = flip(each_api, made, 1)
    assert (room["battles"], counts(room)) == ([opening, [laid(1, "KS", down=3)]], [1, 5])

    room = flip(each_api, made, 2)
    assert room["last_turn"]["battles"] == [opening, [laid(1, "KS", down=3), laid(2, "9H", down=3)]]
    assert (room["last_turn"]["winner"], room["last_turn"]["pot"], counts(room)) == (1, 10, [11, 1])
    assert (room["turn"], room["battle"], room["version"], room["game_id"]) == (1, 2, 4, None)

    room = play_through(each_api, made)[-1]
    assert (room["status"], room["winner"], room["waiting_for"], room["battles"]) == ("won", 1, [], [])
    assert read(each_api, made) == room
    assert "over" in refused(try_flip(each_api, made, 1), 409, "not_your_flip")["detail"]


def test_links_carry_their_tokens_after_the_hash(server):
    room = new_room(server.api, players=["Ann", "Bob", "Cy"], robots=[3])
    page = f"{server.url}/#/rooms/{room['id']}"
    assert not room["prepared"]
    assert room["watch_link"] == page
    assert [seat["link"] for seat in room["seats"][:2]] == [
        f"{page}/{seat['seat']}/{seat['token']}" for seat in room["seats"][:2]
    ]
    assert room["seats"][2] == {"seat": 3, "name": "Cy", "token": None, "link": None}


def test_a_token_flips_only_its_own_seat_in_its_own_room(api):
    room, other = new_room(api), new_room(api)
    flips = f"/v1/rooms/{room['id']}/flips"
    refused(api.post(flips), 401, "token_required")
    for headers in (as_seat(other, 1), bearer("x")):
        refused(api.post(flips, headers=headers), 401, "bad_token")
    refused(api.post(flips, json={"seat": 2}), 422, "unknown_field")
    assert flip(api, room, 1)["waiting_for"] == [2]
    refused(try_flip(api, room, 1), 409, "not_your_flip")
    assert (read(api, room)["version"], read(api, other)["version"]) == (1, 0)


def test_a_retried_flip_lays_its_card_once(each_api):
    room = new_room(each_api, seed=1, robots=[2])
    once = flip(each_api, room, 1, expected_battle=0, key="first")
    refused(try_flip(each_api, room, 1, expected_battle=0), 409, "not_your_flip")
    assert flip(each_api, room, 1, expected_battle=0, key="first") == once
    assert once["battle"] == 1


def test_each_seat_has_idempotency_keys_of_its_own(api):
    room = new_room(api, **WAR)
    assert [flip(api, room, seat, key="1")["version"] for seat in (1, 2, 1, 2)] == [1, 2, 2, 2]


@pytest.mark.parametrize("keyed", [False, True])
def test_flips_at_the_same_moment_lay_each_card_once(each_api, keyed):
    room = new_room(each_api, players=6, deck={"ranks": 60, "suits": 1})

    def send(seat, battle):
        safety = {"key": f"battle {battle}"} if keyed else {"expected_battle": battle}
        return try_flip(each_api, room, seat, **safety).status_code

    with ThreadPoolExecutor(12) as players:
        for battle in range(4):
            statuses = sorted(players.map(send, [*range(1, 7)] * 2, [battle] * 12))
            assert statuses == [200] * 6 + [200 if keyed else 409] * 6
    after = read(each_api, room)
    assert (after["turn"], after["version"], after["battles"], sum(counts(after))) == (4, 24, [[]], 60)


def test_a_retried_creation_gives_the_same_room_with_fresh_tokens(each_api):
    first, second = (new_room(each_api, headers={"Idempotency-Key": "a room"}) for _ in range(2))
    assert first["id"] == second["id"]
    refused(try_flip(each_api, first, 1), 401, "bad_token")
    assert flip(each_api, second, 1)["version"] == 1


def test_a_robot_flips_with_the_last_player_and_robots_alone_finish(api):
    room = new_room(api, players=3, robots=[2], seed=1)
    assert (room["waiting_for"], room["in_battle"]) == ([1, 3], [1, 2, 3])
    assert [each["seat"] for each in flip(api, room, 1)["battles"][0]] == [1]
    handed = flip(api, room, 1, auto=True)
    assert ([player["robot"] for player in handed["players"]], handed["waiting_for"]) == ([1, 1, 0], [3])
    assert flip(api, room, 1, auto=True) == handed
    assert flip(api, room, 3)["battle"] == 1
    assert "robot" in refused(try_flip(api, room, 1), 409, "not_your_flip")["detail"]
    assert flip(api, room, 3, auto=True)["status"] == "won"


def test_a_room_of_robots_is_over_at_once(api):
    room = new_room(api, robots=[1, 2])
    assert ok(api.get(f"/v1/games/{room['game_id']}"))["turn"] == room["turn"] > 0


@pytest.mark.parametrize(
    ("robots", "fault"), [([3], "only 2 players"), ([1, 1], "twice"), ([0], "at least 1")]
)
def test_robots_must_name_seats(api, robots, fault):
    assert fault in refused(api.post("/v1/rooms", json={"robots": robots}), 422)["detail"]


def test_a_deal_file_makes_a_room(api):
    room = ok(api.post("/v1/rooms?robots=2,3", content="Ann: K 5\nBob: 2 9 3\nCy: 4\n"), 201)
    assert (room["prepared"], room["waiting_for"], counts(room)) == (True, [1], [2, 3, 1])


def test_deleting_a_room_keeps_its_game(each_api):
    room = new_room(each_api, robots=[1, 2])
    assert each_api.delete(f"/v1/rooms/{room['id']}").status_code == 204
    for method in ("GET", "DELETE"):
        refused(each_api.request(method, f"/v1/rooms/{room['id']}"), 404)
    ok(each_api.get(f"/v1/games/{room['game_id']}"))


def test_a_room_of_another_engine_version_reads_but_goes_no_further(server):
    room = new_room(server.api)
    with server.database() as db, db.write() as session:
        session.execute(update(RoomRow).where(RoomRow.id == room["id"]).values(engine_version=0))
    assert read(server.api, room)["waiting_for"] == [1, 2]
    refused(try_flip(server.api, room, 1), 409, "engine_changed")


def test_only_rooms_links_are_drawn(api):
    room = new_room(api)
    address = "/v1/rooms/qr-code"
    assert b"<svg" in api.post(address, json={"link": room["watch_link"]}).content
    assert b"<svg" in api.post(address, json={"link": room["watch_link"].ljust(500, "🂡")}).content
    refused(api.post(address, json={"link": "https://example.org"}), 422, "bad_input")
