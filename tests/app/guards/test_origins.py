import pytest

from tests.support.calls import new_game, ok, refused

FRIEND = {"Origin": "https://friend.example"}
KEY = {"Authorization": "Bearer open-sesame"}
PREFLIGHT = {"Access-Control-Request-Method": "DELETE", "Access-Control-Request-Headers": "authorization"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://stranger.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "http://localhost", "Host": "localhost:8000"},
        {"Origin": "http://localhost", "Host": "localhost:443"},
        {"Origin": "http://localhost", "Host": "localhost", "Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_origin_cannot_write(api, headers):
    game = new_game(api)
    address = f"/v1/games/{game['id']}"
    refused(api.post(f"{address}/turns", content="{}", headers=headers), 403, "origin_not_allowed")
    refused(api.delete(address, headers=headers), 403, "origin_not_allowed")
    refused(api.options(address, headers=headers | PREFLIGHT), 403, "origin_not_allowed")
    read = api.get(address, headers=headers)
    assert ok(read) == game
    assert "access-control-allow-origin" not in read.headers


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://localhost:8000", "Host": "localhost:8000"},
        {"Origin": "http://[::1]:8000", "Host": "[::1]:8000"},
        # Behind a TLS proxy that keeps Host, that adds the port, and that puts its own.
        {"Origin": "https://localhost", "Host": "localhost"},
        {"Origin": "https://localhost", "Host": "LocalHost:443"},
        {"Origin": "https://war.example", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_the_services_own_page_can_write(api, headers):
    ok(api.post("/v1/games", headers=headers), 201)


def test_an_allowed_origin_passes_its_preflight_with_no_key(locked):
    reply = locked.api.options("/v1/games/1", headers=FRIEND | PREFLIGHT)
    assert reply.status_code == 200
    assert reply.headers["access-control-allow-origin"] == FRIEND["Origin"]
    assert reply.headers["access-control-allow-headers"] == "authorization"
    assert "DELETE" in reply.headers["access-control-allow-methods"]


@pytest.mark.parametrize(
    ("status", "path", "body", "key"),
    [
        (201, "/v1/games", "{}", KEY),
        (401, "/v1/games", "{}", {}),
        (404, "/v1/nothing", "{}", KEY),
        (413, "/v1/games", "{" * (2**20 + 1), KEY),
        (422, "/v1/games", '{"players": 1}', KEY),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_an_allowed_origin_can_read_every_reply(locked, status, path, body, key):
    reply = locked.api.post(path, content=body, headers=FRIEND | key | {"Sec-Fetch-Site": "cross-site"})
    assert reply.status_code == status
    assert reply.headers["access-control-allow-origin"] == FRIEND["Origin"]
    assert {"Location", "Retry-After", "X-Request-ID"} <= set(
        reply.headers["access-control-expose-headers"].split(", ")
    )


@pytest.mark.parametrize("origin", ["http://friend.example", "https://friend.example.org", "null"])
def test_the_key_does_not_excuse_an_origin(locked, origin):
    refused(locked.api.post("/v1/games", headers=KEY | {"Origin": origin}), 403, "origin_not_allowed")
