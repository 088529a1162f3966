"""A throwaway PostgreSQL on loopback."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.support.servers import eventually, free_port


def _missing(program):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{program} is not installed")


def find_binaries():
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found:
        _missing("PostgreSQL")
    return found[-1].parent


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


class Postgres:
    def __init__(self, *, fsync=False):
        self._fsync = fsync
        self._binaries = find_binaries()
        self._port = free_port()
        self._folder = tempfile.mkdtemp(prefix="warroom-postgres-")
        self._run_as = {"cwd": self._folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL will not run as root.
            shutil.chown(self._folder, "nobody")
            self._run_as["user"] = "nobody"
        initdb = [self._binaries / "initdb", "-D", "data", "-U", "warroom", "-A", "trust", "-E", "UTF8"]
        subprocess.run([*initdb, "--no-sync", "--no-locale"], check=True, **self._run_as)

    def start(self):
        command = [self._binaries / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self._port)]
        options = ["-k", "", "-c", f"fsync={self._fsync}", "-c", "timezone=Asia/Tokyo"]
        self.process = subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL, **self._run_as)
        eventually(lambda: self._execute("SELECT 1"))
        return self

    def start_on_socket(self, options):
        """Start with just these options, and give the folder of its Unix socket."""
        command = [self._binaries / "postgres", "-D", "data", "-k", self._folder, *options]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._run_as)
        eventually(lambda: self._execute("SELECT 1", f"postgresql://warroom@/postgres?host={self._folder}"))
        return self._folder

    def crash(self):
        """`kill -9` of all its processes, so the next start has to recover."""
        self.process.send_signal(signal.SIGSTOP)  # It must start no more of them meanwhile.
        children = psutil.Process(self.process.pid).children()
        for process in (*children, self.process):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait(30)
        eventually(lambda: not any(map(_is_alive, children)))

    @contextmanager
    def frozen(self):
        """SIGSTOP of all its processes. Their sockets stay open."""
        self.process.send_signal(signal.SIGSTOP)
        children = psutil.Process(self.process.pid).children()
        try:
            for child in children:
                child.suspend()
            yield
        finally:
            for child in children:
                child.resume()
            self.process.send_signal(signal.SIGCONT)

    @contextmanager
    def pooled(self):
        """An empty database behind PgBouncer, in transaction mode, with fewer connections than clients."""
        if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
            _missing("PgBouncer")
        name, port = self.new_database().rpartition("/")[2], free_port()
        Path(self._folder, "pgbouncer.ini").write_text(
            f"[databases]\n{name} = host=127.0.0.1 port={self._port} user=warroom\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 2\n"
        )
        command, url = [program, "pgbouncer.ini"], f"postgresql://warroom@127.0.0.1:{port}/{name}"
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._run_as) as pooler:
            try:
                eventually(lambda: self._execute("SELECT 1", url))
                yield url
            finally:
                pooler.kill()

    def close(self):
        # Unlike a kill, this gives back the shared memory.
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait(30)
        shutil.rmtree(self._folder)

    def new_database(self, encoding="UTF8"):
        name = f"warroom_{secrets.token_hex(4)}"
        assert self._execute(f"CREATE DATABASE {name} ENCODING '{encoding}' TEMPLATE template0")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://warroom@127.0.0.1:{self._port}/{name}"

    def _execute(self, statement, url=None):
        import psycopg

        assert self.process.poll() is None, "PostgreSQL has exited"
        try:
            with psycopg.connect(url or self._url("postgres"), autocommit=True) as connection:
                connection.execute(statement)
        except psycopg.OperationalError:
            return False
        return True
