"""A guest's work stops when it has used its processor time, whatever kind of work it is."""

from contextlib import closing

import httpx
import pytest

from tests.app.rooms.calls import flip, new_room
from tests.support.calls import ENDLESS, HUGE, new_game, ok, play, refused, simulate, start_job
from tests.support.cluster import Cluster
from tests.support.guests import GUESTS, KEY, client
from tests.support.servers import Server

# Whatever must be stopped takes over ten times this, so that it cannot fit on a faster processor either.
BUDGET = 0.1
# It runs to its ten millionth turn.
SLOW_GAME = HUGE | {"seed": 3}
SLOW_ANALYSIS = {"deck": {"ranks": 10, "suits": 1}}


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("strict"), **GUESTS, guest_seconds=BUDGET)
    with closing(server.launch()):
        yield server.ready()
        assert "Traceback" not in server.log


def stopped(api, plural, **body):
    job = ok(api.get(start_job(api, plural, **body), params={"wait": 110}))
    assert job["status"] == "cancelled"
    assert f"after {BUDGET} seconds of computing" in job["error"]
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
    refused(strict.api.post("/v1/rooms", json=SLOW_GAME | {"robots": [1, 2]}), 422, "over_budget")


def test_a_structure_is_refused_and_a_games_table_breaks_off(strict):
    with client(strict, KEY) as owner:
        job, game = simulate(owner, games=200_000), new_game(owner, **SLOW_GAME)
        play(owner, game, 200_000)
    refused(strict.api.get(f"/v1/simulations/{job['id']}/structure?limit=200000"), 422, "over_budget")
    with pytest.raises(httpx.RemoteProtocolError):
        strict.api.get(f"/v1/games/{game['id']}/turns.csv")


def test_robots_stop_where_the_time_is_used_up_and_go_on_at_the_next_flip(strict):
    room = new_room(strict.api, **SLOW_GAME, robots=[2])
    seen = [flip(strict.api, room, 1, auto=True)]
    assert (seen[0]["status"], seen[0]["waiting_for"]) == ("active", [])
    while seen[-1]["status"] == "active":
        seen.append(flip(strict.api, room, 1, auto=len(seen) % 2 == 0))
        assert seen[-1]["turn"] > seen[-2]["turn"]
    with client(strict, KEY) as owner:
        expected = play(owner, new_game(owner, **SLOW_GAME), "all")["game"]
        assert ok(owner.get(f"/v1/games/{seen[-1]['game_id']}"))["players"] == expected["players"]


def test_so_is_a_search_for_cases_or_for_rules(strict):
    rules = {"preset": "art-of-war", "max_turns": 10**7, "at_limit": "most_cards"}
    results = [{"hands": ["K 5", "2 9 3"], "winner": 1}] * 200
    refused(strict.api.post("/v1/checks", json={"rules": rules, "results": results}), 422, "over_budget")
    refused(strict.api.post("/v1/test-cases", json={"rules": rules}), 422, "over_budget")


def test_an_export_is_cut_off_and_a_sorted_one_is_refused(strict):
    with client(strict, KEY) as owner:
        job = simulate(owner, games=40_000, players=3, deck={"suits": 16})
    address = f"/v1/simulations/{job['id']}/games"
    with pytest.raises(httpx.RemoteProtocolError):
        strict.api.get(address)
    # The longest of the games played so far would be a wrong top ten.
    refused(strict.api.get(f"{address}?sort=-turns&limit=10"), 422, "over_budget")
    assert strict.api.get(f"{address}?limit=10").text.count("\n") == 11


@pytest.mark.slow
def test_time_on_a_cluster_counts_too(start_server, tmp_path):
    with closing(Cluster(tmp_path)) as cluster:
        cluster.start_scheduler()
        cluster.start_worker()
        api = start_server(**GUESTS, guest_seconds=BUDGET, dask_scheduler=cluster.address).api
        assert stopped(api, "simulations", **ENDLESS)["completed"]
        assert not stopped(api, "simulations", **SLOW_GAME)["completed"]
