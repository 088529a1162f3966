import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from http.client import HTTPConnection

import psutil
import pytest
from sqlalchemy import select

from app.jobs.reading import POLL_SECONDS
from app.jobs.tables import JobRow
from tests.support.calls import ENDLESS, STALEMATE, events, new_game, ok, progress, refused, start_job
from tests.support.servers import WARROOM, environment, eventually, free_port

pytestmark = pytest.mark.slow


def test_limits_are_settings(start_server):
    limits = {"players": 3, "cards": 52, "games": 10**9, "jobs": 1, "body_bytes": 200}
    api = start_server(threads=1, **{f"max_{name}": value for name, value in limits.items()}).api
    refused(api.post("/v1/games", json={"players": 4}), 422, "bad_players")
    refused(api.post("/v1/games", json={"deck": {"jokers": 2}}), 422, "too_many_cards")
    refused(api.post("/v1/games", content=b" " * 201), 413)
    refused(api.post("/v1/simulations", json={"games": 10**9 + 1}), 422, "too_many_games")

    job = start_job(api, games=10**9)
    refused(full := api.post("/v1/simulations"), 429, "too_many_jobs")
    assert full.headers["retry-after"]
    api.post(f"{job}/cancel")
    start_job(api, games=1)


def test_the_default_number_of_games_gives_way_to_a_lower_limit(start_server):
    api = start_server(max_games=50_000).api
    assert ok(api.post("/v1/simulations"), 202)["games"] == 50_000
    assert ok(api.post("/v1/simulations", content="K 5 / 2 9 3"), 202)["games"] == 50_000
    assert ok(api.post("/v1/comparisons", json={"variants": [{"name": "a"}]}), 202)["games"] == 50_000
    refused(api.post("/v1/simulations", json={"games": 100_000}), 422, "too_many_games")


def test_sigterm_checkpoints_and_ends_whatever_is_open(start_server):
    server = start_server(threads=1, max_long_requests=1)
    api = server.api
    job = start_job(api, **ENDLESS)
    # Two games, since requests for the same one would queue.
    games = [f"/v1/games/{new_game(api, **STALEMATE)['id']}/turns" for _ in range(2)]
    with ThreadPoolExecutor(3) as clients, api.stream("GET", f"{job}/events") as stream:
        waiting = clients.submit(api.get, job, params={"wait": 300})
        playing = {clients.submit(api.post, turns, json={"count": "all"}): turns for turns in games}
        long_requests = as_completed(playing)
        refused((one_too_many := next(long_requests)).result(), 429, "too_busy")
        games.remove(playing[one_too_many])
        with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as queued:
            queued.request("POST", games[0])
            ok(api.get("/healthz"))
            server.stop()
            assert queued.getresponse().status == 503
        refused(next(long_requests).result(), 503, "stopping")
        assert ok(waiting.result())["result"]["final"] is False
        assert {name for name, _ in events(stream)} == {"progress"}

    assert "ERROR" not in server.log
    with server.database() as db, db.read() as session:
        stored = session.scalars(select(JobRow)).one()
    assert (stored.status, stored.lease) == ("queued", None)
    assert stored.completed == ok(waiting.result())["completed"] > 0


def test_a_wait_that_sigterm_ends_has_the_last_checkpoint_though_that_is_slow(start_server):
    server = start_server(threads=1)
    job = start_job(server.api, **ENDLESS)
    progress(server.api, job)
    with server.database() as db, closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as waiting:
        waiting.request("GET", f"{job}?wait=300")
        ok(server.api.get("/healthz"))
        with db.write():  # The checkpoint has to wait for this lock.
            server.process.terminate()
            time.sleep(3 * POLL_SECONDS)
        answer = json.load(waiting.getresponse())
        server.process.wait(30)
        with db.read() as session:
            stored = session.scalars(select(JobRow)).one()
    assert (answer["status"], answer["completed"]) == ("queued", stored.completed)


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"threads": 0}, "WARROOM_THREADS"), ({"database_url": "mysql://localhost/war"}, "sqlite:///")],
)
def test_a_bad_setting_is_told_plainly(settings, words):
    run = subprocess.run([WARROOM, "serve"], env=environment(**settings), capture_output=True, text=True)
    assert run.returncode == 1
    assert words in run.stderr
    assert "Traceback" not in run.stderr


def test_the_first_process_of_a_container_obeys_sigterm_while_it_compiles(tmp_path):
    as_first = ["unshare", "--pid", "--kill-child"]
    if not shutil.which("unshare") or subprocess.run([*as_first, "true"]).returncode:
        pytest.skip("This user cannot make a process namespace")
    cold = environment(database_url=f"sqlite:///{tmp_path}/warroom.db") | {"NUMBA_CACHE_DIR": str(tmp_path)}
    with (log := tmp_path / "log").open("w") as errors:
        process = subprocess.Popen(
            [*as_first, WARROOM, "serve", f"--port={free_port()}"], env=cold, stderr=errors
        )
    try:
        eventually(lambda: "Compiling" in log.read_text(), seconds=60)
        psutil.Process(process.pid).children()[0].terminate()
        assert process.wait(30) == 0
    finally:
        process.kill()


def test_starting_loads_no_heavy_library():
    script = (
        "import sys, app.cli.main; assert 'fastapi' not in sys.modules; import app.main; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not {"matplotlib", "pyarrow", "distributed", "scipy.sparse", "pandas"} & set(loaded.stdout.split())
