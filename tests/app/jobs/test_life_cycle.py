import pytest

from tests.support.calls import (
    ENDLESS,
    STALEMATE,
    events,
    finish_job,
    ok,
    read_all,
    refused,
    simulate,
    start_job,
)


@pytest.fixture
def endless(each_api):
    address = start_job(each_api, **ENDLESS, seed=1)
    yield address
    each_api.delete(address)


def test_a_post_that_waits(each_api):
    reply = each_api.post("/v1/simulations?wait=100", json={"games": 1000})
    job = ok(reply)
    assert (job["status"], job["completed"], job["eta_seconds"]) == ("done", 1000, 0)
    assert job["result"]["final"]
    assert ok(each_api.get(reply.headers["location"])) == job
    assert ok(each_api.post(f"{reply.headers['location']}/cancel")) == job


def test_a_wait_that_runs_out(api):
    reply = api.post("/v1/simulations?wait=0.05", json=ENDLESS)
    assert ok(reply, 202)["status"] == "running"
    assert ok(api.get(reply.headers["location"], params={"wait": 0.05}))["status"] == "running"
    api.delete(reply.headers["location"])


def test_cancel_keeps_the_result_of_exactly_the_completed_games(each_api, endless):
    with each_api.stream("GET", f"{endless}/events") as stream:
        told = events(stream)
        name, running = next(event for event in told if event[1]["completed"])
        assert (name, running["status"]) == ("progress", "running")
        assert running["games_per_second"] > 0 < running["eta_seconds"]
        job = ok(each_api.post(f"{endless}/cancel"))
        *earlier, last = told
    assert last == ("end", job)
    assert {name for name, _ in earlier} <= {"progress"}
    assert (job["status"], job["result"]["final"]) == ("cancelled", False)
    assert job["completed"] >= running["completed"]
    assert simulate(each_api, games=job["completed"], seed=1)["result"] == job["result"] | {"final": True}


def test_delete_stops_a_job_and_closes_its_stream(each_api, endless):
    with each_api.stream("GET", f"{endless}/events") as stream:
        assert each_api.delete(endless).status_code == 204
        assert {name for name, _ in events(stream)} <= {"progress"}
    for reply in (each_api.get(endless), each_api.delete(endless), each_api.post(f"{endless}/cancel")):
        refused(reply, 404)


def test_lists_by_status(each_api, endless):
    done = simulate(each_api, games=1)
    newest = ok(each_api.get("/v1/simulations", params={"limit": 2}))["items"]
    assert [job["status"] for job in newest] == ["done", "running"]
    assert newest[0] == done
    assert newest[1]["id"] in [job["id"] for job in read_all(each_api, "/v1/simulations", status="running")]
    assert {job["status"] for job in read_all(each_api, "/v1/simulations", status="done", limit=7)} == {
        "done"
    }


def test_a_small_job_does_not_wait_for_even_one_long_game(api):
    long_games = [start_job(api, **STALEMATE, games=100) for _ in range(2)]
    finish_job(api, start_job(api, games=100))
    for address in long_games:
        job = ok(api.post(f"{address}/cancel"))
        assert (job["status"], job["completed"], job["result"]) == ("cancelled", 0, None)
        assert ok(api.get(f"{address}/histogram")) == {"turns": []}


def test_a_running_job_of_another_kind_is_not_waited_for(api):
    job = start_job(api, **ENDLESS)
    refused(api.get(job.replace("simulations", "comparisons"), params={"wait": 300}, timeout=30), 404)
    api.delete(job)
