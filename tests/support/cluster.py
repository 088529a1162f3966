"""A real Dask scheduler and workers. Every port, HTTP too, is on 127.0.0.1."""

import subprocess
import sys
from pathlib import Path

from tests.support.servers import environment, free_port

DASK = Path(sys.executable).with_name("dask")
_ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
_AS_IN_THE_IMAGE = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "500ms",
    "DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL": "15s",
}


class Cluster:
    """Starts nothing until asked. Its processes are `Popen`s, to kill at will."""

    def __init__(self, folder):
        self._folder = folder
        self._port = free_port()
        self.address = f"tcp://127.0.0.1:{self._port}"
        self.processes = []

    def start_scheduler(self, **variables):
        return self._start("scheduler", "--port", str(self._port), **variables)

    def start_worker(self, *options, **variables):
        """With no nanny, so that a worker that is killed stays dead."""
        options = [*options, "--nthreads", "1", "--no-nanny", "--local-directory", self._folder]
        return self._start("worker", self.address, *options, **variables)

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait(30)

    @property
    def log(self):
        return (self._folder / "dask.log").read_text()

    def run(self, command, **variables):
        with (self._folder / "dask.log").open("a") as log:
            variables = environment() | _AS_IN_THE_IMAGE | variables
            options = {"cwd": self._folder, "env": variables, "stdout": log, "stderr": log}
            self.processes.append(subprocess.Popen(command, **options))
        return self.processes[-1]

    def _start(self, *arguments, **variables):
        return self.run([DASK, *arguments, *_ON_LOOPBACK], **variables)
