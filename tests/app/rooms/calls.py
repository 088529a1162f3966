"""The requests of a room's players."""

from tests.support.calls import ok

# A war in the first turn, and seat 1 wins in the second.
WAR = {"hands": ["7S 2S 3S 4S KS QS", "7H 2H 3H 4H 9H 5H"], "rules": {"pickup": "seat_order"}}


def new_room(api, *, headers=None, **body):
    return ok(api.post("/v1/rooms", json=body, headers=headers), 201)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def as_seat(room, seat):
    return bearer(room["seats"][seat - 1]["token"])


def try_flip(api, room, seat, *, key=None, **body):
    headers = as_seat(room, seat) | ({"Idempotency-Key": key} if key else {})
    return api.post(f"/v1/rooms/{room['id']}/flips", json=body, headers=headers)


def flip(api, room, seat, **body):
    return ok(try_flip(api, room, seat, **body))


def read(api, room, **query):
    return ok(api.get(f"/v1/rooms/{room['id']}", params=query))


def play_through(api, room):
    """The room as it is, and then after each flip to the end."""
    seen = [read(api, room)]
    while (latest := seen[-1])["status"] == "active":
        seen.append(flip(api, room, latest["waiting_for"][-1], expected_battle=latest["battle"]))
    return seen
