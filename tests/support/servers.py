"""Real `warroom serve` processes on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import httpx

from app.database import Database

WARROOM = Path(sys.executable).with_name("warroom")
# The first start compiles the engine.
START_SECONDS = 240


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, *, seconds=30):
    """The first true thing that `check` gives."""
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, f"Not within {seconds} s"
        time.sleep(0.05)
    return found


def environment(**settings):
    """This process's, but with just these WARROOM_ settings."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("WARROOM_")}
    return inherited | {f"WARROOM_{name.upper()}": str(value) for name, value in settings.items()}


class Server:
    """`settings` are named as in Settings. `api` is an httpx client, which lasts across restarts."""

    def __init__(self, folder, **settings):
        self.settings = {"database_url": f"sqlite:///{folder}/warroom.db", "threads": 2} | settings
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        # Idle connections are dropped before the server would do it, in the middle of a request.
        limits = httpx.Limits(keepalive_expiry=2)
        self.api = httpx.Client(base_url=self.url, timeout=120, limits=limits, trust_env=False)
        self._log = folder / f"server-{self.port}.log"

    @property
    def log(self):
        return self._log.read_text()

    def database(self):
        """For a look behind the API, in a `with`."""
        return closing(Database(self.settings["database_url"]))

    def launch(self):
        with self._log.open("a") as log:
            command = [WARROOM, "serve", "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=environment(**self.settings), stdout=log, stderr=log)
        return self

    def ready(self):
        eventually(self._answers, seconds=START_SECONDS)
        return self

    def start(self):
        return self.launch().ready()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.wait(30)

    def kill(self):
        self.stop(signal.SIGKILL)

    def close(self):
        self.kill()
        self.api.close()

    def _answers(self):
        assert self.process.poll() is None, self.log
        try:
            return self.api.get("/healthz")
        except httpx.TransportError:
            return None
