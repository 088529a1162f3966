import re
import uuid

import pytest
from starlette.requests import Request

from app.guards.callers import address_of
from app.guards.open_routes import OPEN_ROUTES
from app.settings import StartError, read_settings
from tests.app.rooms.calls import flip, new_room
from tests.support.calls import ENDLESS, new_game, ok, play, refused, simulate, start_job
from tests.support.guests import KEY

KINDS = ("games", "simulations", "comparisons", "analyses")
CLOSED_ROUTES = {
    *(f"GET /v1/{plural}" for plural in (*KINDS, "rooms", "players")),
    *(f"DELETE /v1/{plural}/{{id}}" for plural in (*KINDS, "rooms")),
    "GET /v1/players/{name}",
}


def test_every_route_is_known_to_be_open_or_closed_to_guests(guest):
    """A new route is closed, and fails here until it is listed: above, or in app/guards/open_routes.py."""
    routes = {
        f"{method.upper()} {path}": operation
        for path, operations in ok(guest.get("/openapi.json"))["paths"].items()
        for method, operation in operations.items()
        if path.startswith("/v1/") and path != "/v1/cards/{card}.svg"
    }
    assert routes.keys() - CLOSED_ROUTES == OPEN_ROUTES.keys()
    for name, operation in routes.items():
        reply = guest.request(*re.sub("{.*?}", "2", name).split())
        if name in CLOSED_ROUTES:
            refused(reply, 401, "key_required")
            assert operation["security"] == [{"ApiKey": []}]
        else:
            assert reply.status_code != 401, name
            assert "429" in operation["responses"]


@pytest.mark.parametrize("path", ["/v1/games/", "/v1/%67ames", "/v1/games/%2e%2e/players/Ann", "/v1/unknown"])
def test_no_other_spelling_opens_a_closed_route(guest, path):
    refused(guest.get(path), 401)


def test_a_client_can_ask_whether_it_is_a_guest(guest, owner, api):
    assert ok(guest.get("/access")) == {"role": "guest", "key_is_set": True, "seconds": 60, "keep_days": 7}
    assert [ok(client.get("/access"))["role"] for client in (owner, api)] == ["full", "full"]
    assert ok(guest.get("/access", headers={"Authorization": "Bearer a-typo"}))["role"] == "links_only"
    refused(guest.get("/v1/presets", headers={"Authorization": "Bearer a-typo"}), 401, "bad_key")


def test_a_guest_reads_anything_by_id_but_changes_only_what_a_guest_made(guest, owner):
    game, job = new_game(owner), start_job(owner, **ENDLESS)
    assert ok(guest.get(f"/v1/games/{game['id']}")) == game
    refused(guest.post(f"/v1/games/{game['id']}/turns"), 401, "key_required")
    refused(guest.post(f"{job}/cancel"), 401, "key_required")
    assert ok(guest.get(job))["status"] == "running"
    replay = ok(guest.post(f"{job}/games/0/replay"), 201)
    assert ok(owner.post(f"{job}/cancel"))["status"] == "cancelled"

    assert [play(api, replay)["game"]["turn"] for api in (guest, owner)] == [1, 2]
    assert ok(guest.post(f"{start_job(guest, **ENDLESS)}/cancel"))["status"] == "cancelled"
    refused(guest.post(f"/v1/games/{'0' * 30}/turns"), 404)
    assert simulate(guest, games=100, seed=1)["result"] == simulate(owner, games=100, seed=1)["result"]


def test_guests_games_count_in_nobodys_record(guest, owner):
    setup = {"players": ["Gus", "Bob"], "hands": ["A", "2"]}
    play(guest, new_game(guest, **setup))
    flip(guest, new_room(guest, **setup, robots=[2]), 1)
    assert ok(owner.get("/v1/players/Gus"))["games"] == 0
    # It is the room's maker that counts, not who flips.
    flip(guest, new_room(owner, **setup, robots=[2]), 1)
    assert ok(owner.get("/v1/players/Gus"))["wins"] == 1


def test_idempotency_keys_are_kept_apart_and_a_guests_must_be_long(guest, owner):
    key = {"Idempotency-Key": str(uuid.uuid4())}
    ids = [new_room(api, headers=key)["id"] for api in (owner, guest, owner, guest)]
    assert ids[2:] == ids[:2]
    assert ids[0] != ids[1]
    short = {"Idempotency-Key": "room-1"}
    assert "UUID" in refused(guest.post("/v1/rooms", headers=short), 422)["detail"]
    new_room(owner, headers=short)


def test_guests_meet_the_host_check_of_a_service_with_no_key(guest):
    host = {"Host": "stranger.example"}
    refused(guest.post("/v1/games", headers=host), 403, "host_not_allowed")
    ok(guest.post("/v1/games", headers=host | KEY), 201)


def test_a_service_that_is_open_to_all_cannot_have_guests(monkeypatch):
    monkeypatch.delenv("WARROOM_API_KEY", raising=False)
    monkeypatch.setenv("WARROOM_GUESTS", "true")
    monkeypatch.setenv("WARROOM_OPEN", "true")
    with pytest.raises(StartError, match="WARROOM_GUESTS: set WARROOM_API_KEY too"):
        read_settings()


@pytest.mark.parametrize(
    ("host", "address"),
    [("192.0.2.1", "192.0.2.1"), ("::ffff:192.0.2.1", "192.0.2.1"), ("2001:db8::1:2", "2001:db8::/64")],
)
def test_a_households_ipv6_addresses_count_as_one(host, address):
    assert address_of(Request({"type": "http", "client": (host, 1)})) == address
