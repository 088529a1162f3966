"""A guest's work stops when it has used its processor time, whatever kind of work it is."""

from contextlib import closing

import httpx
import pytest

from tests.guests.calls import GUESTS, KEY, client
from tests.support.calls import ENDLESS, HUGE, new_game, ok, refused, simulate, start_job
from tests.support.servers import Server

# It runs to its ten millionth turn.
SLOW_GAME = HUGE | {"seed": 3}
SLOW_ANALYSIS = {"deck": {"ranks": 10, "suits": 1}}


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("strict"), **GUESTS, guest_seconds=0.3)
    with closing(server.launch()):
        yield server.ready()
        assert "Traceback" not in server.log


def stopped(api, plural, **body):
    job = ok(api.get(start_job(api, plural, **body), params={"wait": 60}))
    assert job["status"] == "cancelled"
    assert "after 0.3 seconds of computing" in job["error"]
    return job


def test_a_job_is_cancelled_says_why_and_keeps_its_result(strict):
    job = stopped(strict.api, "simulations", **ENDLESS, seed=1)
    with client(strict, KEY) as owner:
        whole = simulate(owner, games=job["completed"], seed=1)
    assert job["result"] | {"final": True} == whole["result"]


@pytest.mark.parametrize(
    ("plural", "body"),
    [
        ("simulations", HUGE),
        ("comparisons", ENDLESS | {"variants": [{"name": "a"}, {"name": "b", "rules": "bicycle"}]}),
        ("analyses", SLOW_ANALYSIS),
    ],
)
def test_so_is_every_kind_of_job(strict, plural, body):
    stopped(strict.api, plural, **body)


def test_a_request_is_refused_and_stores_nothing(strict):
    address = f"/v1/games/{new_game(strict.api, **SLOW_GAME)['id']}"
    refused(strict.api.post(f"{address}/turns", json={"count": "all"}), 422, "over_budget")
    assert ok(strict.api.get(address))["turn"] == 0
    refused(strict.api.post("/v1/rooms", json=SLOW_GAME), 422, "over_budget")


def test_an_export_is_cut_off_for_a_guest_but_not_for_the_keys_holder(strict):
    with client(strict, KEY) as owner:
        job = simulate(owner, games=20_000, players=3, deck={"suits": 16})
        assert owner.get(f"/v1/simulations/{job['id']}/games").text.count("\n") == 20_001
    with pytest.raises(httpx.RemoteProtocolError):
        strict.api.get(f"/v1/simulations/{job['id']}/games")
