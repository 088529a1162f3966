"""The requests that most tests make, each checked for success."""

import json
from pathlib import Path

from tests.support.servers import eventually

# More games than any test waits for.
ENDLESS = {"games": 10**10}
# A game that is still being played at the end of a test: ten million ties among 64 players.
STALEMATE = {
    "players": 64,
    "deck": {"ranks": 1, "suits": 4096},
    "rules": {"ties": "return", "pickup": "shuffle_in", "max_turns": 10**7},
}
# Games of millions of turns each, which still take only about a second.
HUGE = {"deck": {"ranks": 4096, "suits": 1}, "rules": {"pickup": "shuffle_in", "max_turns": 10**7}, "seed": 1}


def load_cases(name):
    cases = json.loads((Path(__file__).parents[1] / "cases" / name).read_text(encoding="utf-8"))
    assert cases
    return cases


def ok(reply, status=200):
    assert reply.status_code == status, reply.text
    return reply.json()


def refused(reply, status, code=None):
    problem = ok(reply, status)
    assert reply.headers["content-type"] == "application/problem+json"
    assert problem["status"] == status
    assert code in (None, problem["code"]), problem
    return problem


def new_game(api, **setup):
    return ok(api.post("/v1/games", json=setup), 201)


def play(api, game, count=1):
    return ok(api.post(f"/v1/games/{game['id']}/turns", json={"count": count}))


def start_job(api, plural="simulations", **body):
    """The job's address."""
    reply = api.post(f"/v1/{plural}", json=body)
    ok(reply, 202)
    return reply.headers["location"]


def finish_job(api, address):
    job = ok(api.get(address, params={"wait": 100}))
    assert job["status"] == "done", job
    return job


def simulate(api, **body):
    return finish_job(api, start_job(api, **body))


def progress(api, address, *, beyond=0):
    """The job, once it has checkpointed more than `beyond` games."""
    return eventually(lambda: (job := ok(api.get(address)))["completed"] > beyond and job)


def read_all(api, address, **query):
    """The items of every page."""
    items = []
    while True:
        page = ok(api.get(address, params=query))
        items += page["items"]
        if page["next"] is None:
            return items
        query["cursor"] = page["next"]


def events(reply):
    """The name and data of each server-sent event in a streamed reply."""
    for line in reply.iter_lines():
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield name, json.loads(line.removeprefix("data: "))
