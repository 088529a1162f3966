import logging
import re

import pytest
from sqlalchemy import update

from app.games.tables import GameRow
from app.operations.logs import LineFormatter
from tests.support.calls import new_game, ok, refused
from tests.support.servers import eventually

FORGERY = "x\n2030-01-01 00:00:00,000 INFO forged\r\u2028\x85\x1b[2K"


def lines_with(server, words):
    return [line for line in server.log.splitlines() if words in line]


def test_a_request_and_its_job_can_be_found(server):
    reply = server.api.post("/v1/simulations?wait=60", json={"games": 10})
    job_id = ok(reply)["id"]
    [line] = lines_with(server, f"[{reply.headers['x-request-id']}]")
    assert re.search(rf"POST /v1/simulations\?wait=60 200 [\d.]+ ms -> /v1/simulations/{job_id}$", line)
    eventually(lambda: lines_with(server, f"simulation {job_id}: done"))


@pytest.mark.parametrize(
    ("given", "is_kept"), [("proxy-1.a_B", True), ("a] ERROR [b", False), ("a" * 65, False)]
)
def test_a_proxys_id_is_kept_if_it_is_plain(api, given, is_kept):
    name = api.get("/v1/presets", headers={"X-Request-ID": given}).headers["x-request-id"]
    assert name == given if is_kept else re.fullmatch("[0-9a-f]{16}", name)


def test_a_path_cannot_forge_a_line(server):
    server.api.get("/v1/players/x%0A2030%20forged", params={"y": FORGERY})
    [line] = lines_with(server, "forged")
    assert "GET /v1/players/x%0A2030%20forged?y=" in line


def test_no_message_or_exception_can_forge_a_line():
    error = ValueError(FORGERY)
    record = logging.LogRecord("app", logging.ERROR, "", 0, "%s", (FORGERY,), (ValueError, error, None))
    first, *others = LineFormatter().format(record).splitlines()
    assert first.endswith(r"x\n2030-01-01 00:00:00,000 INFO forged\r\u2028\x85\x1b[2K")
    assert others
    assert all(line.startswith("    ") and line.isprintable() for line in others)


def test_a_crash_names_its_request_and_carries_the_cors_headers(start_server):
    server = start_server(cors_origins="https://friend.example")
    game = new_game(server.api)
    with server.database() as db, db.write() as session:
        session.execute(update(GameRow).values(setup={"players": "damaged"}))
    reply = server.api.get(f"/v1/games/{game['id']}", headers={"Origin": "https://friend.example"})
    refused(reply, 500, "internal_error")
    assert reply.headers["access-control-allow-origin"] == "https://friend.example"
    eventually(lambda: lines_with(server, f"ERROR [{reply.headers['x-request-id']}]"))
