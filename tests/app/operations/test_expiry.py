import threading
from contextlib import closing
from contextvars import copy_context
from datetime import timedelta

from sqlalchemy import event, select, update

from app.access.guests import Guest, current_guest
from app.context import Context
from app.database import new_id, now
from app.games.service import create_game
from app.games.tables import GameRow, SeatRow, SnapshotRow
from app.jobs.tables import JobRow
from app.operations import expiry
from app.rooms.schemas import RoomRequest
from app.rooms.service import create_room
from app.rooms.tables import RoomRow
from app.settings import Settings
from tests.support.calls import ENDLESS, new_game, ok, simulate, start_job
from tests.support.servers import eventually
from warroom import Setup


def job_row(status, *, finished_at):
    columns = {
        "kind": "simulation",
        "engine_version": 1,
        "total": 1,
        "completed": 0,
        "seconds": 0,
        "request": {},
    }
    return JobRow(
        id=new_id(), status=status, created_at=now() - timedelta(99), finished_at=finished_at, **columns
    )


def test_only_what_is_old_and_over_goes_and_in_batches(database_url, monkeypatch):
    context = Context.of(Settings(database_url=database_url))
    db, old, deletes = context.db, now() - timedelta(31), []
    db.migrate()
    setup = Setup(players=["Ann", "Bob"])
    *old_games, new = [create_game(context, setup, index=0, key=None).id for _ in range(6)]
    kept = [
        job_row("queued", finished_at=None),
        job_row("running", finished_at=None),
        job_row("done", finished_at=now()),
    ]
    with db.write() as session:
        session.execute(update(GameRow).where(GameRow.id.in_(old_games)).values(created_at=old))
        session.add_all(
            [*kept, *(job_row(status, finished_at=old) for status in ("done", "cancelled", "failed"))]
        )

    monkeypatch.setattr(expiry, "BATCH", 2)
    event.listen(
        db.engine, "before_execute", lambda _, query, *rest: deletes.append(getattr(query, "is_delete", 0))
    )
    expiry.sweep(db, Settings(keep_days=30), at=now(), stopped=threading.Event())

    assert sum(deletes) == 3 + 2 + 1  # games, jobs, and the count of guests' bytes
    with db.read() as session:
        assert set(session.scalars(select(JobRow.id))) == {row.id for row in kept}
        for game_id in (GameRow.id, SeatRow.game_id, SnapshotRow.game_id):
            assert set(session.scalars(select(game_id))) == {new}
    db.close()


def test_only_guests_records_expire_unasked(tmp_path):
    context = Context.of(Settings(database_url=f"sqlite:///{tmp_path}/warroom.db"))

    def make(guest):
        current_guest.set(guest)
        create_game(context, Setup(), index=0, key=None)
        create_room(context, RoomRequest(), key=None)

    with closing(context.db):
        context.db.migrate()
        for guest in (None, Guest("192.0.2.1", allowed_seconds=60)):
            copy_context().run(make, guest)
        expiry.sweep(context.db, context.settings, at=now() + timedelta(10_000), stopped=threading.Event())
        with context.db.read() as session:
            assert [session.scalars(select(table.guest)).all() for table in (GameRow, RoomRow)] == [
                [None]
            ] * 2


def test_a_server_keeps_sweeping(start_server):
    api = start_server(keep_days=1 / 86_400, threads=1).api
    running = start_job(api, **ENDLESS)
    expiring = f"/v1/simulations/{simulate(api, games=1)['id']}", f"/v1/games/{new_game(api)['id']}"
    eventually(lambda: all(api.get(address).status_code == 404 for address in expiring))
    assert ok(api.get(running))["status"] == "running"
