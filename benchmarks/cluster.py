"""Two Dask workers against two local threads, and what a chunk costs the API process."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psutil

from benchmarks.harness import Json, heading, medians, run_job, serving, show
from tests.support.cluster import Cluster
from tests.support.metrics import metric
from tests.support.servers import Server, eventually


def processor_seconds(server: Server) -> float:
    times = psutil.Process(server.process.pid).cpu_times()
    return times.user + times.system


@contextmanager
def suspended(pids: Sequence[int]) -> Iterator[None]:
    with ExitStack() as stack:
        for process in map(psutil.Process, pids):
            process.suspend()
            stack.callback(process.resume)
        yield


def compare(local: Server, remote: Server, cluster: Cluster, *, seconds: float, rounds: int) -> None:
    games = int(seconds * run_job(local, {"games": 2_000_000})["games_per_second"])
    results: list[Json] = []
    chunk_costs: list[float] = []

    def speed(server: Server) -> float:
        began = time.perf_counter()
        results.append(run_job(server, {"games": games, "seed": 1})["result"])
        return games / (time.perf_counter() - began)

    def on_threads() -> float:
        # An idle cluster uses some processor time, which would flatter it.
        with suspended([process.pid for process in (*cluster.processes, remote.process)]):
            return speed(local)

    def on_workers() -> float:
        eventually(lambda: metric(remote.api, "warroom_worker_threads") == 2, seconds=240)
        chunks, used = metric(remote.api, "warroom_chunks_total"), processor_seconds(remote)
        figure = speed(remote)
        used = processor_seconds(remote) - used
        chunk_costs.append(used / (metric(remote.api, "warroom_chunks_total") - chunks))
        return figure

    on_workers()  # The first chunks load modules.
    chunk_costs.clear()
    threads, workers = medians({"threads": on_threads, "workers": on_workers}, rounds).values()
    if any(result != results[0] for result in results):
        raise RuntimeError("The results differ.")
    show("two local threads", f"{threads:>10,.0f} games/s")
    show("two Dask workers", f"{workers:>10,.0f} games/s  {workers / threads:5.2f}x the threads")
    cost = 1000 * statistics.median(chunk_costs)
    show("the API's processor time per chunk", f"{cost:10.1f} ms, checkpoints and polling included")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8, help="about how long each run takes")
    parser.add_argument("--rounds", type=int, default=5)
    size = parser.parse_args()
    heading(f"Cluster: medians of {size.rounds} interleaved runs of classic")
    with ExitStack() as stack:
        local = stack.enter_context(serving(threads=2))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        cluster = stack.enter_context(closing(Cluster(folder)))
        cluster.start_scheduler()
        for _ in range(2):
            cluster.start_worker()
        remote = stack.enter_context(serving(dask_scheduler=cluster.address))
        compare(local, remote, cluster, seconds=size.seconds, rounds=size.rounds)


if __name__ == "__main__":
    main()
