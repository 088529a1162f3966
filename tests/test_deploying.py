"""The commands of docs/deploy.md and docker-compose.yml, run as they are written, with no container."""

import os
import re
import shlex
import socket
import sqlite3
import ssl
import subprocess
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pytest
import yaml

from app.database import Database
from tests.support.calls import new_game, ok, read_all, simulate
from tests.support.cluster import Cluster
from tests.support.postgres import Postgres, find_binaries
from tests.support.servers import WARROOM, environment, eventually, free_port
from warroom.engine.jit.cache import cache_folders

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
SECTION = (ROOT / "docs/deploy.md").read_text(encoding="utf-8").partition("## Backup and restore")[2]
BLOCKS = re.findall(r"```sh\n(.*?)\n```", SECTION, re.DOTALL)
SQLITE, POSTGRESQL, COMPOSE = zip(BLOCKS[::2], BLOCKS[1::2], strict=True)
# Runs what `docker compose exec -T database` is given, and takes `stop` and `start` as done.
NO_DOCKER = 'docker() { if [ "$2" = exec ]; then shift 4; "$@"; fi; }'


def shell(lines, folder, url, *, check=True, **variables):
    """Run lines of the manual, and give the WARROOM_DATABASE_URL that they leave."""
    variables = environment(database_url=url) | variables
    variables["PATH"] = f"{WARROOM.parent}:{variables['PATH']}"
    script = f'{NO_DOCKER}\n{lines} && echo && echo "$WARROOM_DATABASE_URL"'
    run = subprocess.run(["sh", "-c", script], cwd=folder, env=variables, capture_output=True, text=True)
    assert (run.returncode == 0) is check, run.stderr
    return run.stdout.splitlines()[-1] if check else run.stderr


def test_sqlite_is_backed_up_in_use_from_any_folder_and_restored(start_server, tmp_path):
    (elsewhere := tmp_path / "else where").mkdir()
    server, (back_up, restore) = start_server(), SQLITE
    url, kept = server.settings["database_url"], new_game(server.api)
    shell(back_up, elsewhere, url)
    new_game(server.api)
    assert "exists already" in shell(back_up, elsewhere, url, check=False)
    assert [file.name for file in elsewhere.iterdir()] == ["backup.db"]

    restored = start_server(database_url=shell(restore, elsewhere, url))
    assert [game["id"] for game in read_all(restored.api, "/v1/games")] == [kept["id"]]
    shell(restore, elsewhere, url, check=False)
    assert len(read_all(server.api, "/v1/games")) == 2


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("sqlite:///missing.db", "There is no database at"),
        ("sqlite:///other.db", "no such table"),
        ("postgresql://warroom@127.0.0.1/warroom", "pg_dump"),
    ],
)
def test_a_backup_of_the_wrong_thing_fails_and_leaves_no_file(tmp_path, url, cause):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE other (x)")
    assert cause in shell(SQLITE[0], tmp_path, url, check=False)
    assert [file.name for file in tmp_path.iterdir()] == ["other.db"]


@pytest.mark.parametrize("lines", [POSTGRESQL, COMPOSE], ids=["postgresql", "compose"])
def test_a_dump_of_the_first_release_is_restored_after_an_upgrade(postgres, start_server, tmp_path, lines):
    server_url = postgres.new_database().rpartition("/")[0]
    variables = {
        "PATH": f"{find_binaries()}:{os.environ['PATH']}",
        "PGHOST": "127.0.0.1",
        "PGPORT": server_url.rpartition(":")[2],
        "PGUSER": "warroom",
        "RESTORED_URL": f"{server_url}/restored",
    }
    url = f"{server_url}/warroom"
    fresh = "dropdb -f --if-exists restored && dropdb -f --if-exists warroom && createdb warroom"
    shell(fresh, tmp_path, url, **variables)
    with closing(Database(url)) as db:
        db.migrate("0001")
        with db.transaction() as connection:
            connection.exec_driver_sql("CREATE TABLE mark AS SELECT 'backed up' AS state")
        shell(lines[0], tmp_path, url, **variables)
        db.migrate()
        with db.transaction() as connection:
            connection.exec_driver_sql("UPDATE mark SET state = 'changed since'")

    server = start_server(database_url=shell(lines[1], tmp_path, url, **variables))
    ok(server.api.post("/v1/rooms"), 201)
    with server.database() as db, db.transaction() as connection:
        assert connection.exec_driver_sql("SELECT state FROM mark").scalar() == "backed up"


def test_a_proxys_idle_connections_stay_open(start_server):
    port = start_server(receive_seconds=2).port
    plain, refused_early = connections = [HTTPConnection("127.0.0.1", port, timeout=30) for _ in range(2)]
    plain.request("GET", "/healthz")
    refused_early.request("POST", "/nowhere", headers={"Content-Length": "2"})
    for connection in connections:
        connection.getresponse().read()
    refused_early.send(b"{}")
    time.sleep(6)  # Uvicorn's default is five seconds.
    for connection in connections:
        with closing(connection):
            connection.request("GET", "/healthz")
            assert connection.getresponse().status == 200


def test_composes_postgresql_keeps_its_data_and_has_only_a_socket(start_server):
    with closing(Postgres().start()) as postgres:
        name = (old_url := postgres.new_database()).rpartition("/")[2]
        before = start_server(database_url=old_url)
        game = new_game(before.api)
        before.stop()
        postgres.process.terminate()
        postgres.process.wait(30)

        folder = postgres.start_on_socket(shlex.split(SERVICES["database"]["command"])[1:])
        default = SERVICES["api"]["environment"]["WARROOM_DATABASE_URL"].partition(":-")[2][:-1]
        url = default.replace("/run/postgresql", folder).replace("/warroom?", f"/{name}?")
        assert ok(start_server(database_url=url).api.get(f"/v1/games/{game['id']}")) == game
        assert psutil.Process(postgres.process.pid).net_connections("tcp") == []


def test_composes_dask_admits_only_holders_of_its_key(start_server, tmp_path, monkeypatch):
    port = free_port()

    def here(command):
        command = command.replace("$$", "$").replace("//scheduler", "//127.0.0.1").replace(":8787", ":0")
        return f"{command.strip().replace('8786', str(port))} --host 127.0.0.1"

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(cache_folders()[0].parent))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{WARROOM.parent}:{os.environ['PATH']}")
    with closing(Cluster(tmp_path)) as cluster:
        scheduler = cluster.run(
            [*SERVICES["scheduler"]["command"][:2], here(SERVICES["scheduler"]["command"][2])]
        )
        eventually(psutil.Process(scheduler.pid).net_connections)
        cluster.run(shlex.split(here(SERVICES["worker"]["command"])))
        api = start_server(dask_scheduler=f"tls://127.0.0.1:{port}").api
        assert simulate(api, games=1000)["status"] == "done"

        stranger = ssl.create_default_context(cafile=tmp_path / ".config/dask/compose.crt")
        stranger.check_hostname = False
        open_ports = re.findall(r"(?:Scheduler|Start worker) at: +tls://127.0.0.1:(\d+)", cluster.log)
        assert len(open_ports) == 2
        for each in open_ports:
            with (
                pytest.raises((ssl.SSLError, ConnectionError)),
                stranger.wrap_socket(socket.create_connection(("127.0.0.1", int(each)), 30)) as connection,
            ):
                connection.recv(1)  # Dask greets those whom it admits.
