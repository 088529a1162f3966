from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid4

import pytest
from sqlalchemy import select, update

from app.api.idempotency import KeyRow
from app.database import now
from tests.support.calls import ENDLESS, new_game, ok, play, read_all, refused, start_job


@pytest.fixture
def key():
    return {"Idempotency-Key": uuid4().hex}


def at_once(send):
    with ThreadPoolExecutor(6) as clients:
        return list(clients.map(lambda _: send(), range(6)))


def test_twins_create_one_game(each_api, key):
    name = uuid4().hex

    def create():
        return ok(each_api.post("/v1/games", json={"players": [name, "Bob"]}, headers=key), 201)

    games = at_once(create)
    assert games == read_all(each_api, "/v1/games", player=name) * 6
    play(each_api, games[0])
    assert create() == games[0]


@pytest.mark.parametrize("body", [{"count": 3}, {"count": "all", "expected_turn": 0}], ids=str)
def test_twins_play_once(each_api, key, body):
    address = f"/v1/games/{new_game(each_api, seed=1)['id']}"
    replies = at_once(lambda: ok(each_api.post(f"{address}/turns", json=body, headers=key)))
    assert replies == replies[:1] * 6
    assert ok(each_api.get(address))["turn"] == replies[0]["played"]


def test_twins_start_one_job_however_long_they_wait(each_api, key):
    jobs = at_once(lambda: ok(each_api.post("/v1/simulations", json={"games": 10}, headers=key), 202))
    jobs.append(ok(each_api.post("/v1/simulations?wait=60", json={"games": 10}, headers=key)))
    assert len({job["id"] for job in jobs}) == 1


def test_an_upload_is_known_again_under_another_boundary(api, key):
    first, again = (api.post("/v1/games", files={"file": b"K 5 / 2 9"}, headers=key) for _ in range(2))
    assert ok(first, 201) == ok(again, 201)


def test_a_key_serves_one_request(each_api, key):
    refused(each_api.post("/v1/games", json={"players": 1}, headers=key), 422, "bad_input")
    ok(each_api.post("/v1/games", headers=key), 201)
    job = start_job(each_api, **ENDLESS)
    for address, body in [("/v1/games", {"seed": 1}), ("/v1/games?seed=1", {}), (f"{job}/cancel", {})]:
        refused(each_api.post(address, json=body, headers=key), 422, "idempotency_key_reused")
    assert ok(each_api.get(job))["status"] == "running"
    each_api.delete(job)


def test_keys_are_forgotten_after_a_day(each_server, key):
    api = each_server.api
    first = ok(api.post("/v1/games", headers=key), 201)
    with each_server.database() as db, db.write() as session:
        session.execute(update(KeyRow).values(created_at=now() - timedelta(hours=25)))
        session.add(KeyRow(name="oldest", request="", receipt={}, created_at=now() - timedelta(days=9)))
    assert ok(api.post("/v1/games", headers=key), 201)["id"] != first["id"]
    with each_server.database() as db, db.read() as session:
        assert "oldest" not in session.scalars(select(KeyRow.name)).all()
