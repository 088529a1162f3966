"""Schemathesis over the whole OpenAPI document. CONTRACT_EXAMPLES=100 makes it search more deeply."""

import os
from contextlib import suppress

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode, checks

from tests.app.rooms.calls import bearer, flip, new_room
from tests.support.calls import finish_job, new_game, ok, play, start_job

EXAMPLES = int(os.environ.get("CONTRACT_EXAMPLES", 5))
LIMITS = {"max_cards": 60, "max_games": 100_000, "max_analysis_bytes": 2**24}
MAX_WAIT = 0.2
SMALL = {"deck": {"ranks": 4, "suits": 1}, "seed": 1}
JOBS = {
    "simulations": {"games": 200, "seed": 1},
    "analyses": SMALL,
    "comparisons": SMALL | {"games": 200, "variants": [{"name": "a"}, {"name": "b", "rules": "bataille"}]},
}
# What a plain request needs where the simplest value that fits the schema will not do.
PLAIN_BODIES = {f"/v1/{plural}": body for plural, body in JOBS.items()}
PLAIN_BODIES["/v1/rooms/qr-code"] = {"link": "#/rooms/"}
PLAIN_BODIES["/v1/checks"] = {"results": [{"hands": ["K", "2"], "winner": 1}]}
PLAIN_PATHS = {"card": "AS"}
# Seat 1's, by the id of the room.
TOKENS = {}


def real_id(api, path):
    """A new one each time, since the request may end or delete it."""
    plural = path.split("/")[2]
    if plural == "games":
        return play(api, new_game(api, seed=1, players=["Ann", "Bob"]), 5)["game"]["id"]
    if plural == "rooms":
        # A stream lasts until the game is over.
        room = new_room(api, robots=[1, 2] if path.endswith("/events") else [])
        TOKENS[room["id"]] = room["seats"][0]["token"]
        if path.endswith("/rematch"):
            for seat in (1, 2):
                flip(api, room, seat, auto=True)
        return room["id"]
    return finish_job(api, start_job(api, plural, **JOBS[plural]))["id"]


def send(server, case):
    with suppress(KeyError, TypeError, ValueError):
        if MAX_WAIT < float(case.query["wait"]) <= 300:
            case.query["wait"] = MAX_WAIT
    token = TOKENS.get(str((case.path_parameters or {}).get("id")))
    reply = case.call(base_url=server.url, timeout=100, headers=token and bearer(token))
    # OpenAPI 3.1 describes a whole stream as text, where Schemathesis would hold each event to that schema.
    is_stream = case.path.endswith("/events") and reply.status_code == 200
    case.validate_response(
        reply,
        checks=[
            checks.not_a_server_error,
            checks.status_code_conformance,
            checks.content_type_conformance,
            checks.response_headers_conformance,
            *([] if is_stream else [checks.response_schema_conformance]),
        ],
    )
    if reply.status_code == 202:
        server.api.delete(reply.headers["location"][0])
    return reply


def plain_case(api, operation):
    """Only what is required."""
    path = {}
    for parameter in operation.definition.raw.get("parameters", []):
        name, schema = parameter["name"], parameter["schema"]
        if name == "id":
            path[name] = real_id(api, operation.path)
        elif parameter["in"] == "path":
            path[name] = PLAIN_PATHS.get(name) or schema.get("enum", [0])[0]
    body = PLAIN_BODIES.get(operation.path) if operation.method.upper() == "POST" else None
    return operation.Case(
        path_parameters=path, **({"body": body, "media_type": "application/json"} if body else {})
    )


def fuzz(server, operation, mode):
    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(mode), st.integers(0, 4))
    def answers_as_documented(case, die):
        if "{id}" in operation.path and die < 4:
            case.path_parameters["id"] = real_id(server.api, operation.path)
        send(server, case)

    answers_as_documented()


@pytest.mark.timeout(60 * EXAMPLES)
@pytest.mark.slow
def test_every_operation_answers_as_documented(start_server, database_url, subtests):
    server = start_server(database_url=database_url, **LIMITS)
    schema = schemathesis.openapi.from_dict(document := ok(server.api.get("/openapi.json")))
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) == sum(map(len, document["paths"].values()))
    for operation in operations:
        with subtests.test(operation.label):
            reply = send(server, plain_case(server.api, operation))
            assert 200 <= reply.status_code < 300, reply.text
            fuzz(server, operation, GenerationMode.POSITIVE)
            if operation.query or operation.body:
                fuzz(server, operation, GenerationMode.NEGATIVE)
    assert "Traceback" not in server.log
