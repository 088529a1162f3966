"""With a key and no guests, a room's link is all that a player needs, and opens nothing else."""

from tests.app.rooms.calls import WAR, as_seat, bearer, new_room, play_through
from tests.support.calls import events, ok, refused

KEY = bearer("open-sesame")


def test_a_link_opens_its_room_and_then_its_game(locked):
    api = locked.api
    refused(api.post("/v1/rooms"), 401, "key_required")
    room = new_room(api, headers=KEY, **WAR)
    refused(api.post(f"/v1/rooms/{room['id']}/flips", headers=KEY), 401, "bad_token")
    with api.stream("GET", f"/v1/rooms/{room['id']}/events") as stream:
        ended = play_through(api, room)[-1]
        assert list(events(stream))[-1] == ("end", ended)

    game = f"/v1/games/{ended['game_id']}"
    for headers in ({}, as_seat(room, 1)):
        for part in ("", "/turns", "/odds", "/odds/history"):
            ok(api.get(game + part, headers=headers))
        for method, path in [
            ("POST", f"{game}/turns"),
            ("DELETE", game),
            ("DELETE", f"/v1/rooms/{room['id']}"),
        ]:
            refused(api.request(method, path, headers=headers), 401)

    other = ok(api.post("/v1/games", headers=KEY), 201)
    refused(api.get(f"/v1/games/{other['id']}"), 401, "key_required")
    refused(api.get(f"/v1/games/{other['id']}", headers=as_seat(room, 1)), 401, "bad_key")
    assert api.delete(f"/v1/rooms/{room['id']}", headers=KEY).status_code == 204
    refused(api.get(game), 401, "key_required")
