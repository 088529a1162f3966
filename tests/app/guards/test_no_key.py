"""With no key, only callers on the service's machine have full rights."""

import http.client
import json
import os
import socket
import subprocess
import sys
from contextlib import closing

import pytest
from starlette.requests import Request

from app.guards.callers import role_of
from app.settings import Settings, StartError, check_setting_names
from tests.app.rooms.calls import as_seat, flip, new_room
from tests.support.calls import new_game, ok, play, refused, simulate
from tests.support.guests import guest_at
from tests.support.servers import WARROOM, Server, environment

ELSEWHERE = "192.0.2.7"


@pytest.fixture(scope="module")
def plain_uvicorn(tmp_path_factory):
    """On the asyncio loop, where context variables leak most readily."""
    server = Server(tmp_path_factory.mktemp("uvicorn"))
    command = [sys.executable, "-m", "uvicorn", "app.main:app", "--loop=asyncio", f"--port={server.port}"]
    with server._log.open("a") as log:
        server.process = subprocess.Popen(command, env=environment(**server.settings), stdout=log, stderr=log)
    with closing(server):
        yield server.ready()


@pytest.fixture(params=["server", "plain_uvicorn"])
def keyless(request):
    return request.getfixturevalue(request.param)


def test_a_caller_from_elsewhere_plays_and_simulates_but_cannot_list_or_delete(keyless):
    mine, room = new_game(keyless.api), new_room(keyless.api)
    with guest_at(keyless, ELSEWHERE) as friend:
        assert ok(friend.get("/access")) == {
            "role": "guest",
            "key_is_set": False,
            "seconds": 60,
            "keep_days": 7,
        }
        play(friend, new_game(friend))
        simulate(friend, games=100)
        flip(friend, room, 2)
        ok(friend.get("/v1/presets", headers=as_seat(room, 2)))
        address = f"/v1/games/{mine['id']}"
        for reply in (friend.get("/v1/games"), friend.delete(address), friend.post(f"{address}/turns")):
            assert "WARROOM_OPEN" in refused(reply, 401, "key_required")["detail"]
    assert ok(keyless.api.get("/access"))["role"] == "full"
    assert keyless.api.delete(address).status_code == 204


@pytest.mark.parametrize("padding", [0, 70_000], ids=["pipelined", "after a large body"])
def test_a_request_after_a_guests_on_one_connection_is_not_the_guests(keyless, padding):
    def post(header, body):
        head = f"POST /v1/games HTTP/1.1\r\nHost: localhost\r\n{header}Content-Length: {len(body)}\r\n\r\n"
        return (head + body).encode()

    def made_game():
        assert b" 201 " in replies.readline()
        return json.loads(replies.read(int(http.client.parse_headers(replies)["content-length"])))

    guests, owners = post(f"X-Forwarded-For: {ELSEWHERE}\r\n", "{}" + " " * padding), post("", "{}")
    with (
        socket.create_connection(("127.0.0.1", keyless.port), 30) as client,
        client.makefile("rb") as replies,
    ):
        client.sendall(guests if padding else guests + owners)
        first = made_game()
        client.sendall(owners if padding else b"")
        second = made_game()
    with guest_at(keyless, ELSEWHERE) as guest:
        play(guest, first)
        refused(guest.post(f"/v1/games/{second['id']}/turns"), 401, "key_required")


@pytest.mark.parametrize(
    ("client", "headers", "settings", "role"),
    [
        ("127.0.0.1", {}, {}, "full"),
        ("::1", {"x-forwarded-for": "127.0.0.1"}, {}, "full"),
        ("::ffff:127.0.0.1", {}, {}, "full"),
        (None, {}, {}, "full"),
        ("172.17.0.1", {}, {}, "guest"),
        (ELSEWHERE, {"x-forwarded-for": "127.0.0.1"}, {}, "guest"),
        ("127.0.0.1", {"x-forwarded-for": f"{ELSEWHERE}, 127.0.0.1"}, {}, "guest"),
        ("127.0.0.1", {"x-real-ip": ELSEWHERE}, {}, "guest"),
        ("127.0.0.1", {"forwarded": 'proto=https;For="[2001:db8::1]:80"'}, {}, "guest"),
        (None, {"x-forwarded-for": "unknown"}, {}, "guest"),
        (ELSEWHERE, {}, {"open": True}, "full"),
        (ELSEWHERE, {}, {"guests": False}, "links_only"),
        ("127.0.0.1", {}, {"open": True, "api_key": "k"}, "links_only"),
    ],
)
def test_who_has_which_role(client, headers, settings, role):
    raw = [(name.encode(), value.encode()) for name, value in headers.items()]
    request = Request({"type": "http", "client": client and (client, 1), "headers": raw})
    assert role_of(request, Settings(**settings)) == role


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        *(
            (f"WARROOM_{name}", "API_KEY")
            for name in ("APIKEY", "KEY", "API_KEYS", "API_KEY_FILE", "_API_KEY")
        ),
        *((f"{prefix}API_KEY", "API_KEY") for prefix in ("WAROOM_", "WAR_ROOM_", "WARROOM")),
        ("WARROOM_ALLOWED_HOST", "ALLOWED_HOSTS"),
        ("warroom_guest", "GUESTS"),
    ],
)
def test_a_near_miss_of_a_setting_is_refused(monkeypatch, name, meant):
    monkeypatch.setattr(os, "environ", {name: "x"})
    with pytest.raises(StartError, match=f"{name} is not a setting. Did you mean WARROOM_{meant}\\?"):
        check_setting_names()


def test_other_unknown_names_only_warn_and_those_of_kubernetes_pass(monkeypatch, caplog):
    names = ["COLOUR", "API_KEY", "URL", "PORT", "SERVICE_HOST", "DATABASE_PORT", "API_PORT_8000_TCP_ADDR"]
    monkeypatch.setattr(os, "environ", {f"WARROOM_{name}": "x" for name in names})
    check_setting_names()
    assert caplog.messages == ["WARROOM_COLOUR is not a setting, and is ignored."]


def test_a_mistyped_key_stops_the_start(tmp_path):
    env = environment(apikey="open-sesame", database_url=f"sqlite:///{tmp_path}/warroom.db")
    ended = subprocess.run(
        [WARROOM, "serve", "--port=0"], env=env, capture_output=True, text=True, timeout=60
    )
    assert ended.returncode
    assert "Did you mean WARROOM_API_KEY?" in ended.stderr
    assert "open-sesame" not in ended.stderr
