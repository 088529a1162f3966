"""Clients that send too much, too slowly or too little, on raw sockets."""

import http.client
import json
import socket
import time
from contextlib import closing

import pytest

from tests.support.calls import ok
from tests.support.servers import Server

pytestmark = pytest.mark.slow

GET = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n"
POST = b"POST /v1/games HTTP/1.1\r\nHost: localhost\r\n"
HALF_A_BODY = POST + b'Content-Length: 100\r\n\r\n{"seed"'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with closing(Server(tmp_path_factory.mktemp("connections"), receive_seconds=1).launch()) as launched:
        yield launched.ready()
        assert "Traceback" not in launched.log


@pytest.fixture
def client(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        yield connection


def reply_on(client):
    reply = http.client.HTTPResponse(client)
    reply.begin()
    return reply.status, json.loads(reply.read()).get("code")


def is_closed(client):
    try:
        return client.recv(1) == b""
    except ConnectionResetError:
        return True


@pytest.mark.parametrize(
    "start",
    [GET + b"Long: ", b"GET /", POST + b"Transfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\nLong: "],
    ids=["header", "address", "trailer"],
)
def test_a_huge_head_is_refused(client, start):
    client.sendall(start + b"x" * 2**21)
    assert reply_on(client) == (431, "head_too_large")
    assert is_closed(client)


def test_the_limit_on_a_head_is_exact_and_holds_for_each_request(client):
    def head(size):
        return (GET + b"Long: ").ljust(size - 4, b"x") + b"\r\n\r\n"

    for size, status in (2**16, 200), (2**16, 200), (2**16 + 1, 431):
        client.sendall(head(size))
        assert reply_on(client)[0] == status


@pytest.mark.parametrize("half", [GET, HALF_A_BODY], ids=["head", "body"])
def test_half_a_request_is_given_up_on(client, half):
    client.sendall(GET + b"\r\n")
    assert reply_on(client)[0] == 200
    client.sendall(half)
    assert reply_on(client) == (408, "request_timeout")
    assert is_closed(client)


def test_a_silent_connection_is_closed(client):
    assert is_closed(client)


def test_a_refused_body_cannot_keep_its_connection(client):
    client.sendall(POST + b"Content-Length: 99999999999\r\n\r\n")
    assert reply_on(client) == (413, "body_too_large")
    with pytest.raises(ConnectionError):
        for _ in range(200):
            client.sendall(b" " * 4000)
            time.sleep(0.05)


def test_a_slow_but_steady_upload_gets_through(client):
    client.sendall(POST + b"Content-Length: 80002\r\n\r\n{")
    for _ in range(10):
        client.sendall(b" " * 8000)
        time.sleep(0.15)
    client.sendall(b"}")
    assert reply_on(client)[0] == 201


def test_a_slow_answer_is_not_held_against_the_client(server):
    ok(reply := server.api.post("/v1/simulations?wait=1.5", json={"games": 10**10}), 202)
    server.api.delete(reply.headers["location"])


def test_an_offer_to_upgrade_loses_no_body(client):
    """Java's HTTP client makes one by default."""
    offer = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
    client.sendall(POST + offer + b'Content-Length: 14\r\n\r\n{"players": 1}')
    assert reply_on(client) == (422, "bad_input")


@pytest.mark.parametrize("nonsense", [b"\x16\x03\x01", b"CONNECT localhost:1 HTTP/1.1\r\n\r\n"])
def test_what_is_no_request_is_told_so(client, nonsense):
    client.sendall(nonsense)
    assert reply_on(client) == (400, "bad_http")


def test_sigterm_during_half_a_body_is_a_503(start_server):
    server = start_server()
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as client:
        client.sendall(HALF_A_BODY)
        ok(server.api.get("/healthz"))
        server.stop()
        assert reply_on(client) == (503, "stopping")
    assert "ERROR" not in server.log
