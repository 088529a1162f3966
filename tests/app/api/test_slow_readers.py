"""Clients that ask for much and read nothing."""

import asyncio
import socket
from contextlib import ExitStack, closing

import httpx
import psutil
import pytest
from fastapi import Response

from app.api.middleware import PIECE_BYTES, sending_in_pieces
from app.context import Context
from app.guards.guests import limiting_guests
from app.settings import Settings
from tests.support.calls import ENDLESS, ok, progress, start_job
from tests.support.guests import guest_at
from tests.support.servers import Server, eventually

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with closing(Server(tmp_path_factory.mktemp("readers"), send_seconds=1).launch()) as launched:
        yield launched.ready()
        assert "Traceback" not in launched.log


def stall(server, path, *, times=1, address="192.0.2.1"):
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    client.connect(("127.0.0.1", server.port))
    client.sendall(
        f"GET {path} HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: {address}\r\n\r\n".encode() * times
    )
    return client


def is_served(server, client):
    """Whether the server still has a descriptor for this client."""
    peers = [each.raddr for each in psutil.Process(server.process.pid).net_connections()]
    return client.getsockname() in peers


@pytest.mark.parametrize("times", [100, 1000], ids=["stalled", "too many ahead"])
def test_pipelined_replies_that_nobody_reads_lose_their_connection(server, times):
    with stall(server, "/openapi.json", times=times) as client:
        ok(server.api.get("/openapi.json"))
        eventually(lambda: not is_served(server, client))


def test_stalled_exports_from_two_addresses_leave_room_for_a_third_and_are_dropped(server):
    progress(server.api, job := start_job(server.api, **ENDLESS), beyond=500_000)
    server.api.post(f"{job}/cancel")
    with ExitStack() as held:
        clients = [
            held.enter_context(stall(server, f"{job}/games?format=ndjson", address=f"192.0.2.{n // 6}"))
            for n in range(12)
        ]
        statuses = [client.recv(12)[-3:] for client in clients]
        assert set(statuses) <= {b"200", b"429"}
        with guest_at(server, "192.0.2.3") as other:
            assert other.get(f"{job}/games?limit=1").status_code == 200
        stalled = [client for client, status in zip(clients, statuses, strict=True) if status == b"200"]
        assert len(stalled) >= 8
        eventually(lambda: not any(is_served(server, client) for client in stalled), seconds=60)


def test_guests_large_replies_take_only_so_much_memory(tmp_path):
    context = Context.of(Settings(database_url=f"sqlite:///{tmp_path}/warroom.db"))
    quota, seen = context.limits.reply_bytes, []

    async def reply(scope, receive, send):
        await Response(b" " * int(scope["query_string"]))(scope, receive, send)
        seen.append(quota.in_use)

    def get(size):
        guest = httpx.ASGITransport(limiting_guests(reply, context), client=("192.0.2.1", 1))
        return asyncio.run(httpx.AsyncClient(transport=guest).get(f"http://localhost/v1/presets?{size}"))

    assert get(1_000_000).status_code == 200
    assert (seen, quota.in_use) == ([1_000_000], 0)
    with quota.hold("192.0.2.2", quota.guests - 1000):
        assert get(1_000_000).json()["code"] == "too_busy"
        assert get(2000).status_code == 200


@pytest.mark.timeout(20)
def test_under_any_server_a_reply_goes_in_pieces_and_ends_when_they_are_not_taken():
    sizes = []

    async def take_two_pieces(message):
        sizes.append(len(message.get("body", b"")))
        if len(sizes) == 3:
            await asyncio.Event().wait()

    app = sending_in_pieces(Response(b" " * 10 * PIECE_BYTES), seconds=0.01)
    asyncio.run(app({"type": "http"}, None, take_two_pieces))
    assert sizes == [0, PIECE_BYTES, PIECE_BYTES]
