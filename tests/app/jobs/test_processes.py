"""Jobs across crashes, and among several processes that share a database."""

import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.calls import ENDLESS, events, finish_job, new_game, ok, play, simulate, start_job
from tests.support.servers import eventually

pytestmark = pytest.mark.slow


def follow_until(api, address, beyond):
    with api.stream("GET", f"{address}/events") as stream:
        return next(job for _, job in events(stream) if job["completed"] > beyond)


def games_lasting(server, *, seconds):
    """By processor time, so that a busy machine only makes them last longer."""
    simulate(server.api, games=1000)  # what the first one loads is no part of the rate
    process = psutil.Process(server.process.pid)
    before = process.cpu_times().user
    simulate(server.api, games=300_000)
    return int(300_000 * seconds / (process.cpu_times().user - before))


def test_the_result_is_the_same_on_one_thread_across_kill_9_as_on_two(api, start_server):
    server = start_server(threads=1, lease_seconds=0.5)
    games = games_lasting(server, seconds=3)
    address = start_job(server.api, games=games, seed=7)
    game = play(server.api, new_game(server.api), 3)["game"]
    assert follow_until(server.api, address, 0)["status"] == "running"

    server.kill()
    server.launch()
    undisturbed = simulate(api, games=games, seed=7)
    assert finish_job(server.ready().api, address)["result"] == undisturbed["result"]
    assert f"Taking up the simulation {address.rpartition('/')[2]}" in server.log
    assert " at 0 of " not in server.log
    assert ok(server.api.get(f"/v1/games/{game['id']}")) == game


def test_two_processes_share_games_and_jobs_and_one_takes_over_from_the_other(postgres, start_server):
    settings = {"database_url": postgres.new_database(), "threads": 1, "lease_seconds": 1}
    first, second = start_server(**settings, wait=False), start_server(**settings, wait=False)
    first.ready(), second.ready()

    # Both advance one game, and neither loses or repeats a turn.
    game = new_game(first.api, seed=1)
    with ThreadPoolExecutor(4) as clients:
        replies = clients.map(lambda server: play(server.api, game), [first, second] * 20)
    assert sorted(reply["game"]["turn"] for reply in replies) == list(range(1, 41))

    address = start_job(first.api, **ENDLESS, seed=7)
    before = follow_until(second.api, address, 0)

    first.process.send_signal(signal.SIGSTOP)
    eventually(lambda: "Taking up" in second.log)
    first.process.send_signal(signal.SIGCONT)
    follow_until(second.api, address, before["completed"])
    job = ok(first.api.post(f"{address}/cancel"))
    assert ok(second.api.get(address, params={"wait": 60})) == job

    # Waiting here for a job that runs there.
    whole = finish_job(second.api, start_job(first.api, games=job["completed"], seed=7))
    assert whole["result"] == job["result"] | {"final": True}
    assert ok(first.api.get(address)) == job
