"""An evening of games with the same links, and the lists that a bot needs."""

import uuid
from concurrent.futures import ThreadPoolExecutor

from app.rooms.rematches import MAX_GAMES
from tests.app.rooms.calls import WAR, as_seat, bearer, flip, new_room, read
from tests.support.calls import new_game, ok, play, read_all, refused
from tests.support.guests import KEY


def ask_rematch(api, room, seat):
    return api.post(f"/v1/rooms/{room['id']}/rematch", headers=as_seat(room, seat))


def finish(api, room):
    return [flip(api, room, seat["seat"], auto=True) for seat in room["seats"] if seat["token"]][-1]


def test_there_is_one_rematch_however_many_ask_and_the_score_goes_on(each_api):
    api = each_api
    room = new_room(
        api, players=["Ann", "Bob", "Robot"], robots=[3], deck={"ranks": 4}, rules="bicycle", seed=1
    )
    refused(ask_rematch(api, room, 1), 409, "game_not_over")
    first = finish(api, room)
    refused(api.post(f"/v1/rooms/{room['id']}/rematch"), 401, "token_required")
    with ThreadPoolExecutor(7) as threads:
        waiting = threads.submit(read, api, room, after=first["version"], wait=60, until="rematch")
        asked = list(threads.map(lambda seat: ok(ask_rematch(api, room, seat)), [1, 2] * 3))
    second = asked[0]
    assert {each["id"] for each in asked} == {waiting.result()["rematch_id"]}
    assert (second["rules"], second["turn"], second["prepared"]) == (room["rules"], 0, False)
    assert [player["robot"] for player in second["players"]] == [False, False, True]
    assert second["score"] == first["score"]

    second = finish(api, room | {"id": second["id"]})
    winners = [first["winner"], second["winner"]]
    assert second["score"] == {"games": 2, "wins": [winners.count(seat) for seat in (1, 2, 3)]}
    assert ok(api.get(f"/v1/games/{second['game_id']}"))["setup"]["seed"] != 1


def test_a_link_is_enough_and_given_hands_are_shuffled(start_server):
    api = start_server(api_key="open-sesame").api
    room = new_room(api, headers=KEY, players=["Ann", "Bob"], **WAR)
    seat = f"/v1/rooms/{room['id']}/seat"
    assert ok(api.get(seat, headers=as_seat(room, 2))) == {"seat": 2, "name": "Bob"}
    refused(api.get(seat, headers=bearer("guess")), 401, "bad_token")
    for closed in ("/v1/rooms", "/v1/players"):
        refused(api.get(closed), 401, "key_required")

    first = finish(api, room)
    second = finish(api, room | {"id": ok(ask_rematch(api, room, 2))["id"]})
    before, after = (
        ok(api.get(f"/v1/games/{each['game_id']}"))["setup"]["hands"] for each in (first, second)
    )
    assert before != after
    assert sorted(before[0] + before[1]) == sorted(after[0] + after[1])
    # The evening stays its maker's, so both games count for the players.
    assert len(ok(api.get("/v1/games?player=Ann", headers=KEY))["items"]) == 2


def test_an_evening_has_a_last_game(api):
    room = new_room(api, hands=["K", "2"], robots=[2])
    for _ in range(MAX_GAMES - 1):
        finish(api, room)
        room["id"] = ok(ask_rematch(api, room, 1))["id"]
    assert finish(api, room)["score"]["games"] == MAX_GAMES
    refused(ask_rematch(api, room, 1), 409, "too_many_rematches")


def test_rooms_are_listed_as_anyone_at_the_table_sees_them(each_api):
    going, ended = new_room(each_api, seed=1), new_room(each_api, robots=[1, 2], **WAR)
    assert ok(each_api.get("/v1/rooms?limit=2"))["items"] == [read(each_api, ended), read(each_api, going)]
    assert ok(each_api.get("/v1/rooms?limit=1&active=true"))["items"] == [read(each_api, going)]


def test_players_are_listed_by_their_wins(each_api):
    ann, bob, cy = names = [f"{name} {uuid.uuid4().hex}" for name in ("Ann", "Bob", "Cy")]
    for players in ([cy, ann], [cy, bob], [bob, ann]):
        play(each_api, new_game(each_api, players=players, hands=["K", "2"]))
    listed = [each for each in read_all(each_api, "/v1/players", limit=2) if each["name"] in names]
    assert [(each["name"], each["wins"], each["losses"]) for each in listed] == [
        (cy, 2, 0),
        (bob, 1, 1),
        (ann, 0, 2),
    ]
