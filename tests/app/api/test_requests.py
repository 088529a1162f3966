import pytest

from tests.support.calls import new_game, ok, refused


@pytest.mark.parametrize(
    "body",
    [
        b'{"seed": 1',
        b'{"seed": 1} 2',
        b'{"seed": NaN}',
        b'{"seconds_per_turn": 1e999}',
        b'{"seed": ' + b"9" * 5000 + b"}",
        b'{"hands": ' + b"[" * 100_000,
        b'{"players": ["\\ud800", "Bob"]}',
        b'{"\\udfff": 1}',
        b'{"players": ["\xff", "Bob"]}',
        b'{"seed": 1, "seed": 2}',
    ],
    ids=lambda body: str(body[:25]),
)
def test_json_that_cannot_be_read(api, body):
    refused(api.post("/v1/simulations", content=body), 422, "bad_json")


def test_a_whole_number_may_be_written_with_an_exponent(api):
    assert ok(api.post("/v1/simulations", content=b'{"games": 1e2}'), 202)["games"] == 100


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/v1/games/%00", 404),
        ("/v1/games/%ED%A0%80/turns", 404),
        (f"/v1/games/{'0' * 30}%0A", 404),
        (f"/v1/simulations/{'0' * 30}/events", 404),
        (f"/v1/simulations/{'0' * 30}?wait=100", 404),
        (f"/v1/simulations/{'0' * 30}?wait=nan", 422),
        (f"/v1/simulations/{'0' * 30}?wait=301", 422),
        (f"/v1/games/{'0' * 30}?turn={'9' * 5000}", 422),
        (f"/v1/games/{'0' * 30}/turns?cursor=-1", 422),
        ("/v1/games?cursor=%00", 422),
        ("/v1/games?player=%00", 422),
        ("/v1/games?limit=1001", 422),
        ("/v1/games?limit=1&limit=2", 422),
        ("/v1/games?%00=1", 422),
        ("/v1/simulations?status=won", 422),
        ("/v1/players/a%00b", 422),
        ("/v1/nothing", 404),
    ],
    ids=lambda value: str(value).replace("0" * 30, "id")[:40],
)
def test_odd_addresses(each_api, address, status):
    refused(each_api.get(address), status)


def test_an_unknown_parameter_suggests_the_nearest(api):
    problem = refused(api.post("/v1/simulations?wiat=1"), 422, "unknown_parameter")
    assert problem["errors"] == [
        {"loc": ["query", "wiat"], "msg": "Unknown query parameter 'wiat'. Did you mean 'wait'?"}
    ]


def test_every_fault_is_listed(api):
    problem = refused(api.post("/v1/simulations", json={"players": 1, "games": 0}), 422, "bad_input")
    assert [error["loc"] for error in problem["errors"]] == [["body", "players"], ["body", "games"]]


@pytest.mark.parametrize(
    "body", [b"5", b'{"count": 0}', b'{"count": true}', b'{"count": "5"}', b'{"turns": 5}']
)
def test_a_bad_count_plays_nothing(api, body):
    address = f"/v1/games/{new_game(api)['id']}"
    refused(api.post(f"{address}/turns", content=body), 422)
    assert ok(api.get(address))["turn"] == 0


def test_a_body_is_refused_where_none_is_taken(api):
    refused(api.post(f"/v1/simulations/{'0' * 30}/cancel", json={"keep": False}), 422, "unexpected_body")


def test_the_body_limit_holds_with_and_without_a_length(api):
    ok(api.post("/v1/games", content=b"{}".ljust(2**20)), 201)
    too_large = b"{}".ljust(2**20 + 1)
    for content in (too_large, iter([too_large])):
        refused(api.post("/v1/games", content=content), 413, "body_too_large")


def test_a_wrong_method(api):
    refused(api.put("/v1/games"), 405, "method_not_allowed")
