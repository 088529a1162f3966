"""What the benchmarks share: real servers, the C baseline, interleaved runs, and a way to print them."""

import json
import os
import platform
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from tests.support.servers import Server

Json = dict[str, Any]


@contextmanager
def serving(**settings: object) -> Iterator[Server]:
    """A server on an empty SQLite file of its own."""
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Server(Path(folder), **settings).launch()) as server,
    ):
        yield server.ready()


def run_job(server: Server, body: Json, plural: str = "simulations") -> Json:
    job: Json = server.api.post(f"/v1/{plural}?wait=100", json=body).raise_for_status().json()
    while job["status"] in ("queued", "running"):
        job = server.api.get(f"/v1/{plural}/{job['id']}?wait=100").raise_for_status().json()
    if job["status"] != "done":
        raise RuntimeError(f"The job did not finish: {job}")
    return job


def turns_played(job: Json) -> float:
    """At least so many. A result does not say how many turns led up to a cycle, so those are left out."""
    result = job["result"]
    counts = {status: share["count"] for status, share in result["outcomes"].items()}
    return float(
        (counts["won"] + counts["draw"]) * result["turns"]["mean"]
        + sum(cycle["length"] * cycle["count"] for cycle in result["cycles"])
        + counts["turn_limit"] * job["setup"]["rules"]["max_turns"]
    )


@contextmanager
def built(name: str) -> Iterator[Path]:
    """Build one of the C programs in this folder."""
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder) / name, Path(__file__).with_name(f"{name}.c")
        compiler = os.environ.get("CC", "cc")
        subprocess.run([compiler, "-O3", "-march=native", "-o", program, source, "-lm"], check=True)
        yield program


@contextmanager
def baseline() -> Iterator[Callable[[], float]]:
    """Builds war.c. The function runs it, and gives its seconds per turn."""
    with built("war") as program:

        def seconds_per_turn() -> float:
            figures = json.loads(subprocess.run([program, "500000"], capture_output=True, check=True).stdout)
            return float(1 / figures["games_per_second"] / figures["mean_turns"])

        yield seconds_per_turn


def timed(work: Callable[[], object]) -> Callable[[], float]:
    def measure() -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return measure


def medians(measures: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """Each measure is taken once a round, so that a slow spell of the machine falls on all alike."""
    taken = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: statistics.median(figures[name] for figures in taken) for name in measures}


def heading(title: str) -> None:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    model = next((line.split(":")[1].strip() for line in lines if "model name" in line), platform.machine())
    print(f"\n{title} ({model}, {os.cpu_count()} cores)")


def show(label: str, figure: str) -> None:
    print(f"  {label:<56}{figure}", flush=True)
