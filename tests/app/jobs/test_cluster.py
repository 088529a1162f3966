"""Jobs on a real Dask cluster, whose processes come, go and are killed."""

import gc
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from functools import partial
from operator import truediv

import psutil
import pytest
from distributed.comm.tcp import TCP

from app.jobs import cluster as dask
from tests.support.calls import ENDLESS, finish_job, new_game, ok, play, progress, simulate, start_job
from tests.support.cluster import Cluster
from tests.support.metrics import metric
from tests.support.servers import environment, eventually
from warroom.batch.chunks import timed
from warroom.batch.sequence import GameSequence
from warroom.setup.decks import Deck
from warroom.setup.model import Setup

OTHER_JOBS = [
    ("simulations", {"games": 40, "rules": {"pickup": ["counter", "random"], "futures": 4}}),
    ("simulations", {"games": "all", "deck": {"ranks": 3, "suits": 2}, "rules": "bataille"}),
    ("comparisons", {"games": 3000, "variants": [{"name": "two"}, {"name": "three", "players": 3}]}),
]

UNFIT = {
    "newer": "import warroom; warroom.ENGINE_VERSION += 1",
    "bare": "import sys; sys.modules['app'] = None",
}

# While the file $GATE exists, this worker keeps its answers back, and says so in the file.
SLOW_TO_ANSWER = """
import asyncio, os, pathlib, distributed

async def get_data(self, comm, at_once=distributed.Worker.get_data, **request):
    if (gate := pathlib.Path(os.environ["GATE"])).exists():
        gate.write_text("asked")
    while gate.exists():
        await asyncio.sleep(0.05)
    return await at_once(self, comm, **request)

distributed.Worker.get_data = get_data
"""


@pytest.fixture
def cluster(tmp_path):
    with closing(Cluster(tmp_path)) as made:
        yield made


def python_with(folder, code):
    """The variables that make a Python process run this first."""
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(code)
    return {"PYTHONPATH": str(folder)}


def waits_for(api, address, words):
    return eventually(
        lambda: words in ((job := ok(api.get(address)))["waiting_for"] or "") and job, seconds=60
    )


def goes_on(api, address):
    job = progress(api, address, beyond=ok(api.get(address))["completed"])
    assert (job["status"], job["waiting_for"]) == ("running", None)


def has_threads(api, count):
    eventually(lambda: metric(api, "warroom_worker_threads") == count, seconds=60)


@pytest.mark.slow
def test_a_job_outlives_workers_and_scheduler_and_gives_the_local_result(
    api, cluster, start_server, tmp_path
):
    no_warroom = python_with(tmp_path / "bare", "import sys; sys.modules['app'] = None")
    server = start_server(dask_scheduler=cluster.address)
    remote = server.api
    game = play(remote, new_game(remote), 3)["game"]
    address = start_job(remote, **ENDLESS, seed=7)
    assert waits_for(remote, address, "scheduler")["completed"] == 0

    scheduler = cluster.start_scheduler(**no_warroom)
    waits_for(remote, address, "has none")
    first, second = cluster.start_worker(), cluster.start_worker()
    has_threads(remote, 2)
    goes_on(remote, address)
    listening = [
        each for process in cluster.processes for each in psutil.Process(process.pid).net_connections()
    ]
    assert {each.laddr.ip for each in listening if each.status == "LISTEN"} == {"127.0.0.1"}

    first.kill()
    has_threads(remote, 1)
    goes_on(remote, address)

    scheduler.kill()
    assert waits_for(remote, address, "scheduler")["eta_seconds"] is None
    second.kill()
    cluster.start_scheduler()
    last = cluster.start_worker()
    has_threads(remote, 1)
    goes_on(remote, address)
    goes_on(remote, address)

    # Cancel answers although the worker cannot.
    last.send_signal(signal.SIGSTOP)
    job = ok(remote.post(f"{address}/cancel", timeout=2.5))
    assert job["status"] == "cancelled"
    assert simulate(api, games=job["completed"], seed=7)["result"] == job["result"] | {"final": True}
    assert ok(remote.get(f"/v1/games/{game['id']}")) == game

    last.send_signal(signal.SIGCONT)
    for plural, body in OTHER_JOBS:
        there, here = (finish_job(each, start_job(each, plural, **body, seed=1)) for each in (remote, api))
        assert there["result"] == here["result"]
    server.stop()
    assert "Traceback" not in server.log


@pytest.mark.slow
def test_only_workers_that_are_fit_and_alive_compute_chunks(cluster, tmp_path, caplog):
    def compute(task):
        return workers.submit(task, threading.Event())

    cluster.start_scheduler(DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL="5s")
    unfit = [cluster.start_worker(**python_with(tmp_path / name, code)) for name, code in UNFIT.items()]
    with closing(dask.DaskWorkers(cluster.address)) as workers:
        chunk = compute(partial(timed, GameSequence(Setup()).tally, range(100)))
        eventually(lambda: caplog.text.count("cannot run") == 2, seconds=60)
        assert "has engine version 2" in caplog.text
        assert "ModuleNotFoundError" in caplog.text
        assert "A Dask worker with engine version 1" in workers.waiting_for()
        assert not chunk.done()

        fit = cluster.start_worker("--preload", "app.jobs.cluster")
        assert chunk.result(60)[0] == GameSequence(Setup()).tally(0, 100)
        assert workers.waiting_for() is None
        for worker in unfit:
            worker.kill()
        eventually(lambda: workers.slots() == 1)

        # A fault of the task is the job's, and is not tried again.
        with pytest.raises(TypeError, match="unsupported operand"):
            compute(partial(truediv, 1)).result(30)

        # A chunk that would take days gives up the worker's one thread when it is cancelled.
        used = psutil.Process(fit.pid).cpu_times().user
        endless = compute(partial(timed, GameSequence(Setup(deck=Deck(suits=8))).tally, range(10**12)))
        eventually(lambda: psutil.Process(fit.pid).cpu_times().user > used + 0.3)
        endless.cancel()
        assert compute(callable).result(30) is True

        # A worker that falls silent, as when its machine loses power, is not waited for.
        fit.send_signal(signal.SIGSTOP)
        held_up = compute(callable)
        eventually(lambda: workers.slots() == 0)
        cluster.start_worker()
        assert held_up.result(60) is True


@pytest.mark.slow
@pytest.mark.parametrize("mishap", ["cancelled", "killed"])
def test_an_answer_that_is_lost_while_it_is_fetched_does_no_harm(cluster, tmp_path, caplog, mishap):
    def compute():
        return workers.submit(callable, threading.Event())

    gate = tmp_path / "gate"
    cluster.start_scheduler()
    worker = cluster.start_worker(**python_with(tmp_path / "slow", SLOW_TO_ANSWER), GATE=str(gate))
    with closing(dask.DaskWorkers(cluster.address)) as workers:
        eventually(workers.slots, seconds=60)
        gate.touch()
        chunks = []
        # Dask fetches five at a time, and the rest share the next fetch.
        for _ in range(8):
            chunks.append(compute())
            time.sleep(0.1)
        eventually(gate.read_text)
        if mishap == "cancelled":
            for chunk in chunks[:-1]:
                chunk.cancel()
            gate.unlink()
        else:
            worker.kill()
            cluster.start_worker()
        assert chunks[-1].result(60) is True
        assert compute().result(30) is True
        gc.collect()  # asyncio reports a forgotten task only when it is collected
        assert "Traceback" not in caplog.text


@pytest.mark.slow
def test_a_connection_that_is_lost_while_a_chunk_is_sent_does_no_harm(cluster, monkeypatch, caplog):
    def cut_once(comm, messages, write=TCP.write, **options):
        if isinstance(messages, list) and any(each["op"] == "update-graph" for each in messages):
            monkeypatch.undo()
            comm.abort()
        return write(comm, messages, **options)

    cluster.start_scheduler()
    cluster.start_worker()
    with closing(dask.DaskWorkers(cluster.address)) as workers:
        eventually(workers.slots, seconds=60)
        monkeypatch.setattr(TCP, "write", cut_once)
        assert workers.submit(callable, threading.Event()).result(60) is True
        assert TCP.write is not cut_once
        assert "Traceback" not in caplog.text


@pytest.mark.slow
def test_a_guests_job_is_stopped_when_its_time_on_the_workers_is_used(cluster, start_server):
    cluster.start_scheduler()
    cluster.start_worker()
    api = start_server(dask_scheduler=cluster.address, api_key="key", guests=True, guest_seconds=1).api
    job = ok(api.get(start_job(api, **ENDLESS), params={"wait": 100}))
    assert (job["status"], job["completed"] > 0) == ("cancelled", True)
    assert "after 1 second of" in job["error"]


def test_a_missing_extra_is_named(tmp_path):
    script = "import sys; sys.modules['distributed'] = None; "
    script += "from app.cli.main import cli; cli(['serve', '--port=0'])"
    variables = environment(dask_scheduler="tcp://127.0.0.1:1", database_url=f"sqlite:///{tmp_path}/db")
    run = subprocess.run([sys.executable, "-c", script], env=variables, capture_output=True, text=True)
    assert run.returncode == 1
    assert run.stderr.strip().endswith("Install warroom[dask].")


def test_a_job_tells_of_a_worker_that_dask_has_paused(cluster):
    cluster.start_scheduler()
    cluster.start_worker(DASK_DISTRIBUTED__WORKER__MEMORY__PAUSE="0.0001")
    with closing(dask.DaskWorkers(cluster.address)) as workers:
        eventually(lambda: "--memory-limit 0" in (workers.waiting_for() or ""), seconds=120)
