from tests.support.calls import ENDLESS, finish_job, new_game, play, simulate, start_job
from tests.support.metrics import metric, samples


def test_requests_are_counted_and_timed_by_route(api):
    route = {"method": "GET", "route": "/v1/games/{id}"}

    def counts():
        found = metric(api, "warroom_requests_total", **route, status="200")
        missing = metric(api, "warroom_requests_total", **route, status="404")
        return found, missing, metric(api, "warroom_request_duration_seconds_count", **route)

    before = counts()
    for game_id in (new_game(api)["id"], new_game(api)["id"], "nothing"):
        api.get(f"/v1/games/{game_id}")
    assert [new - old for new, old in zip(counts(), before, strict=True)] == [2, 1, 3]


def test_a_client_cannot_make_up_labels(api):
    for path in ("/made-up", "/v1/made-up", "/v1/players/made-up", "/static-offline-docs/made-up"):
        api.get(path)
        api.request("PROPFIND", path)
    values = {value for each in samples(api) for value in each.labels.values()}
    assert {"other", "none", "/v1/players/{name}"} <= {value.replace(":path", "") for value in values}
    assert not [value for value in values if "made-up" in value or value == "PROPFIND"]


def test_games_and_jobs_are_counted(start_server):
    api = start_server().api
    simulate(api, games=12_345)
    play(api, new_game(api), "all")
    play(api, new_game(api), 1)
    assert metric(api, "warroom_games_played_total", kind="simulation") == 12_345
    assert metric(api, "warroom_games_played_total", kind="game") == 1
    finish_job(api, start_job(api, "comparisons", games=10, variants=[{"name": "a"}, {"name": "b"}]))
    assert metric(api, "warroom_games_played_total", kind="comparison") == 20

    start_job(api, **ENDLESS)
    jobs = {
        each.labels["status"]: each.value
        for each in samples(api)
        if each.name == "warroom_jobs" and each.labels["kind"] == "simulation"
    }
    assert jobs == {"queued": 0, "running": 1, "done": 1, "cancelled": 0, "failed": 0}
