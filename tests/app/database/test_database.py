import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, text, update
from sqlalchemy.exc import ArgumentError

import app.main  # noqa: F401 (every table)
from app.database import Base, Database
from app.database.engines import set_timeout
from app.errors import UnavailableError
from app.games.tables import GameRow
from app.jobs.tables import JobRow
from tests.support.calls import ENDLESS, new_game, ok, play, progress, refused, simulate, start_job
from tests.support.metrics import metric, samples
from tests.support.postgres import Postgres
from tests.support.servers import eventually


def test_migrations_run_one_at_a_time_and_equal_the_tables(database_url):
    databases = [Database(database_url) for _ in range(4)]
    with ThreadPoolExecutor(4) as processes:
        list(processes.map(Database.migrate, databases))
    with databases[0].read() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), Base.metadata) == []
    for db in databases:
        db.close()


@pytest.mark.slow
def test_kill_9_of_postgresql_gives_503_and_loses_nothing(start_server):
    with closing(Postgres().start()) as postgres:
        api = start_server(database_url=postgres.new_database(), threads=1).api
        game = play(api, new_game(api), 3)["game"]
        job = start_job(api, **ENDLESS, seed=1)
        before = progress(api, job)

        postgres.crash()
        for reply in (api.get("/healthz"), api.get(job), api.post(f"/v1/games/{game['id']}/turns")):
            refused(reply, 503, "database_unavailable")
            assert reply.headers["retry-after"]
        assert [each.value for each in samples(api) if each.name == "warroom_database_up"] == [0]

        postgres.start()
        assert ok(api.get(f"/v1/games/{game['id']}")) == game
        progress(api, job, beyond=before["completed"])
        disturbed = ok(api.post(f"{job}/cancel"))
        undisturbed = simulate(api, games=disturbed["completed"], seed=1)
        assert undisturbed["result"] == disturbed["result"] | {"final": True}


@pytest.mark.slow
def test_a_frozen_postgresql_gives_503_to_all_and_is_taken_up_again(postgres, postgres_server):
    api = postgres_server.api
    game = new_game(api)
    with postgres.frozen(), ThreadPoolExecutor(80) as clients:
        for reply in clients.map(api.get, ["/healthz", f"/v1/games/{game['id']}"] * 40):
            refused(reply, 503, "database_unavailable")
    eventually(lambda: api.get("/healthz").is_success)
    assert play(api, game)["game"]["turn"] == 1


def test_a_freeze_in_mid_transaction_ends_it(postgres):
    with closing(Database(postgres.new_database())) as db:
        with pytest.raises(UnavailableError), db.write() as session:
            set_timeout(session.connection().connection.driver_connection, 0.2)
            with postgres.frozen():
                session.execute(text("SELECT 1"))
        with db.read() as session:
            assert session.scalar(text("SELECT 1 FROM pg_sleep(0.4)")) == 1


def test_a_pooler_may_give_each_transaction_another_connection(postgres, start_server):
    with postgres.pooled() as url, ThreadPoolExecutor(8) as clients:
        server = start_server(database_url=url)
        games = clients.map(lambda seed: play(server.api, new_game(server.api, seed=seed)), range(80))
        assert {each["game"]["turn"] for each in games} == {1}
        assert simulate(server.api, games=1000)["status"] == "done"
        # The limit on a frozen writer holds for its transaction, and is not left behind for other clients.
        limit = text("SHOW idle_in_transaction_session_timeout")
        with server.database() as db, db.write() as writing, db.read() as reading:
            assert (writing.scalar(limit), reading.scalar(limit)) == ("10s", "0")


def test_the_check_after_a_failed_write_leaves_nothing_behind(database_url):
    with closing(Database(database_url)) as db:
        db.writes_fail = True
        assert db.check_writes()
        assert inspect(db.engine).get_table_names() == []


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_any_name_fits_a_database_of_any_encoding(start_server, postgres, encoding):
    api = start_server(database_url=postgres.new_database(encoding)).api
    names = ["李", "Zoë"]
    game = play(api, new_game(api, players=names, hands=["K", "5"]))["game"]
    assert ok(api.get("/v1/games", params={"player": "李"}))["items"] == [game]
    assert [ok(api.get(f"/v1/players/{name}"))["wins"] for name in (*names, "王")] == [1, 0, 0]
    assert game["setup"]["players"] == simulate(api, players=names, games=1)["setup"]["players"] == names


def test_an_old_sqlite_is_refused_with_the_reason(monkeypatch, tmp_path):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(ArgumentError, match=r"3\.35 or later"):
        Database(f"sqlite:///{tmp_path}/warroom.db")


def test_sqlite_syncs_in_full_and_is_logged_by_its_real_path(tmp_path):
    with (
        closing(Database(url := f"sqlite:///{tmp_path}/Application Support/é.db")) as db,
        db.read() as session,
    ):
        assert session.scalar(text("PRAGMA fullfsync")) == 1
        assert str(db) == url


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_gives_503_shows_in_metrics_and_jobs_and_loses_nothing(start_server, tmp_path):
    server = start_server(threads=1)
    api, process = server.api, psutil.Process(server.process.pid)
    game = play(api, new_game(api), 3)["game"]
    job = start_job(api, **ENDLESS)

    limits = process.rlimit(resource.RLIMIT_FSIZE)
    process.rlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    stuck = eventually(lambda: (now := ok(api.get(job)))["waiting_for"] and now)
    assert ("disk may be full" in stuck["waiting_for"], stuck["eta_seconds"]) == (True, None)
    assert ok(api.get("/v1/simulations"))["items"] == [stuck]
    assert metric(api, "warroom_database_up") == 0
    for address in ("/v1/games", "/v1/simulations", f"/v1/games/{game['id']}/turns"):
        refused(api.post(address), 503, "database_unavailable")
    assert ok(api.get("/v1/games"))["items"] == [game]

    # Room for a few pages is not enough.
    process.rlimit(resource.RLIMIT_FSIZE, ((tmp_path / "warroom.db-wal").stat().st_size + 50_000, limits[1]))
    assert metric(api, "warroom_database_up") == 0

    process.rlimit(resource.RLIMIT_FSIZE, limits)
    assert metric(api, "warroom_database_up") == 1
    assert play(api, game)["game"]["turn"] == 4
    assert progress(api, job, beyond=stuck["completed"])["waiting_for"] is None


def test_what_another_engine_version_stored_reads_but_is_not_played_again(each_server):
    api = each_server.api
    game = play(api, new_game(api), 2)["game"]
    job = simulate(api, games=10)
    with each_server.database() as db, db.write() as session:
        session.execute(update(GameRow).where(GameRow.id == game["id"]).values(engine_version=0))
        session.execute(update(JobRow).where(JobRow.id == job["id"]).values(engine_version=0))

    game_address, job_address = f"/v1/games/{game['id']}", f"/v1/simulations/{job['id']}"
    assert ok(api.get(game_address)) == game | {"engine_version": 0}
    assert ok(api.get(job_address)) == job | {"engine_version": 0}
    for reply in (
        api.get(f"{game_address}?turn=1"),
        api.get(f"{game_address}/turns"),
        api.post(f"{game_address}/turns"),
        api.post(f"{job_address}/games/0/replay"),
    ):
        refused(reply, 409, "engine_changed")
