"""What any HTTP client, proxy or FastAPI user takes for granted."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.calls import ENDLESS, new_game, ok, play, progress, refused, simulate, start_job
from tests.support.servers import START_SECONDS, environment, eventually, free_port


def test_head_gives_the_headers_of_get(api):
    for address in "/healthz", "/docs", "/v1/presets", f"/v1/games/{new_game(api)['id']}", "/v1/games/none":
        head, get = api.head(address), api.get(address)
        assert (head.status_code, head.content) == (get.status_code, b"")
        assert head.headers["content-length"] == get.headers["content-length"]


def test_head_of_a_stream_ends_at_once(server, api):
    progress(api, job := start_job(api, **ENDLESS))
    for route in "events", "games?limit=1000000":
        assert api.head(f"{job}/{route}").status_code == 200
        ok(api.get("/healthz"))  # on the same connection
    api.delete(job)
    assert "Traceback" not in server.log


@pytest.mark.parametrize(
    ("address", "allowed"),
    [
        ("/v1/games", "GET, HEAD, POST"),
        ("/v1/simulations/any", "DELETE, GET, HEAD"),
        ("/v1/state-space", "POST"),
        ("/healthz", "GET, HEAD"),
    ],
)
def test_a_405_names_every_method(api, address, allowed):
    refused(reply := api.put(address), 405)
    assert reply.headers["allow"] == allowed


def test_a_crowd_shares_one_chart_and_never_gets_an_old_one(api):
    chart = f"/v1/simulations/{simulate(api, games=1000)['id']}/charts/lengths.png"
    with ThreadPoolExecutor(30) as crowd:
        replies = list(crowd.map(api.get, [chart] * 30))
    assert {(reply.status_code, reply.content) for reply in replies} == {(200, replies[0].content)}

    game = new_game(api, seed=1)
    before = api.get(chart := f"/v1/games/{game['id']}/charts/cards.svg").text
    play(api, game, 5)
    assert api.get(chart).text != before


def check_sub_path(api):
    """As from a proxy that serves the service under /war, with the key "k"."""
    refused(api.get("/v1/games"), 401)
    for address in "/war/v1/games", "/war/war/v1/games", "/war//v1/games":
        assert api.get(address).status_code in (401, 404)
    api.headers["Authorization"] = "Bearer k"
    made = api.post("/v1/games")
    assert made.headers["location"] == f"/war/v1/games/{made.json()['id']}"
    assert httpx.URL(api.get("/v1/games/").headers["location"]).path == "/war/v1/games"
    assert ok(api.get("/openapi.json"))["servers"] == [{"url": "/war"}]


def test_behind_a_sub_path(start_server):
    check_sub_path(api := start_server(root_path="/war/", api_key="k").api)
    ok(api.get("/war/v1/games"))  # from a proxy that leaves the sub-path on


def test_uvicorn_runs_it_by_the_usual_name_and_stops_with_a_stream_open(tmp_path):
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "app.main:app", f"--port={port}", "--root-path=/war"]
    settings = environment(database_url=f"sqlite:///{tmp_path}/warroom.db", api_key="k")
    process = subprocess.Popen(command, env=settings)

    def answers():
        assert process.poll() is None
        try:
            return api.get("/healthz")
        except httpx.TransportError:
            return None

    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as api:
            eventually(answers, seconds=START_SECONDS)
            check_sub_path(api)
            with api.stream("GET", start_job(api, **ENDLESS).removeprefix("/war") + "/events"):
                process.terminate()
                process.wait(30)
    finally:
        process.kill()
