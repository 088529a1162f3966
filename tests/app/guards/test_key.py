import re
import socket

import pytest

from tests.support.calls import ok, refused

KEY = {"Authorization": "Bearer open-sesame"}


def operations(api):
    paths = ok(api.get("/openapi.json"))["paths"]
    return [(method, path, each) for path in paths for method, each in paths[path].items()]


def test_all_of_v1_but_the_pictures_and_room_links_wants_the_key_and_says_so(locked):
    wanting = set()
    for method, path, operation in operations(locked.api):
        reply = locked.api.request(method, re.sub("{.*?}", "2", path))
        if path.startswith("/v1/rooms/") and (method == "get" or path.endswith(("/flips", "/rematch"))):
            refused(reply, 404)
            assert {"ApiKey": []} not in operation.get("security", [])
        elif path.startswith("/v1/") and not path.startswith("/v1/cards/"):
            refused(reply, 401, "key_required")
            assert reply.headers["www-authenticate"] == "Bearer"
            assert operation["security"] == [{"ApiKey": []}]
            assert "401" in operation["responses"]
            wanting.add(path)
        else:
            assert reply.status_code == 200, path
            assert "security" not in operation
        assert "application/problem+json" in operation["responses"]["403"]["content"]
    assert {"/v1/games", "/v1/presets", "/v1/simulations/{id}/events"} <= wanting
    assert (
        ok(locked.api.get("/openapi.json"))["components"]["securitySchemes"]["ApiKey"]["scheme"] == "bearer"
    )
    assert locked.api.get("/docs").status_code == 200


def test_with_no_key_the_document_asks_for_none(api):
    asked = {each["operationId"]: each["security"] for *_, each in operations(api) if "security" in each}
    assert list(asked.values()) == [[{"SeatToken": []}]] * 3, asked  # a flip, a rematch, and one's own seat


@pytest.mark.parametrize("value", ["Bearer open-sesame", "bearer  open-sesame"])
def test_the_key_opens(locked, value):
    ok(locked.api.post("/v1/games", headers={"Authorization": value}), 201)
    assert "open-sesame" not in locked.log


@pytest.mark.parametrize(
    ("value", "code"),
    [
        (b"Bearer open-sesam", "bad_key"),
        (b"Bearer open-sesame2", "bad_key"),
        (b"Bearer \xe9\xff", "bad_key"),
        (b"Bearer", "bad_key"),
        (b"open-sesame", "key_required"),
        (b"Basic open-sesame", "key_required"),
    ],
)
def test_a_wrong_key_stores_nothing(locked, value, code):
    reply = locked.api.post("/v1/games", json={"players": ["Eve", "Bob"]}, headers={"Authorization": value})
    refused(reply, 401, code)
    assert ok(locked.api.get("/v1/games?player=Eve", headers=KEY))["items"] == []


@pytest.mark.parametrize(
    "path", ["/v1/%67ames", "/%761/games", "/v1/cards/%2e%2e/games", "/v1/games/", "/v1"]
)
def test_no_other_spelling_of_a_path_is_open(locked, path):
    assert locked.api.get(path).status_code in (401, 404)


def test_the_refusal_does_not_wait_for_the_body(locked):
    with socket.create_connection(("127.0.0.1", locked.port), timeout=10) as connection:
        connection.sendall(b"POST /v1/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 401")
