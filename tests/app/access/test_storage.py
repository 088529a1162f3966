"""The cap on the bytes that guests store."""

import threading
import uuid
from datetime import timedelta

import pytest
from sqlalchemy import Text, cast, func, select, update

from app.access.storage import GuestBytesRow
from app.database import now
from app.jobs.tables import JobRow
from app.operations.expiry import sweep
from app.rooms.tables import RoomRow
from app.settings import Settings
from tests.app.rooms.calls import as_seat, flip, new_room
from tests.support.calls import finish_job, new_game, ok, refused, start_job
from tests.support.guests import guest_at

SHARE = 60_000


def comparison(variants):
    return {"games": 100, "variants": [{"name": f"v{n}"} for n in range(variants)]}


def charged(db, address):
    with db.read() as session:
        return session.scalar(select(func.sum(GuestBytesRow.size)).where(GuestBytesRow.address == address))


@pytest.mark.slow
def test_results_keys_and_rooms_all_count_until_they_expire(start_server, database_url):
    server = start_server(database_url=database_url, guest_bytes=4 * SHARE)
    with server.database() as db:
        with guest_at(server, "192.0.2.1") as guest:
            finish_job(guest, start_job(guest, "comparisons", **comparison(2)))
            with db.read() as session:
                columns = JobRow.request, JobRow.result, JobRow.checkpoint
                stored = sum(session.execute(select(*(func.length(cast(c, Text)) for c in columns))).one())
            assert stored <= charged(db, "192.0.2.1") < stored + 1000

            too_large = start_job(guest, "comparisons", **comparison(30))
            job = ok(guest.get(too_large, params={"wait": 100}))
            assert job["status"] == "failed"
            assert "bytes stored" in job["error"]
            assert charged(db, "192.0.2.1") <= SHARE
        finish_job(server.api, start_job(server.api, "comparisons", **comparison(30)))

        with guest_at(server, "192.0.2.2") as guest:
            cancel = f"{too_large}/cancel"
            replies = (guest.post(cancel, headers={"Idempotency-Key": str(uuid.uuid4())}) for _ in range(400))
            refused(next(reply for reply in replies if reply.status_code != 200), 429, "too_many_records")
            refused(guest.post("/v1/games"), 429, "too_many_records")
            ok(guest.post(cancel))

            sweep(db, Settings(), at=now() + timedelta(8), stopped=threading.Event())
            room = new_room(guest)
            made = charged(db, "192.0.2.2")
            flip(guest, room, 1)
            assert charged(db, "192.0.2.2") == made
            # A room that is kept alive from day to day goes on counting.
            with db.write() as session:
                session.execute(update(RoomRow).values(changed_at=now() - timedelta(1)))
            flip(guest, room, 2)
            assert charged(db, "192.0.2.2") > made * 3 // 2
            new_game(guest)


def test_a_full_quota_does_not_stop_the_players_in_the_owners_room(start_server):
    server = start_server(guest_bytes=4)
    room = new_room(server.api, hands=["K", "2"])
    with guest_at(server, "192.0.2.1") as guest:
        refused(guest.post("/v1/games"), 429, "too_many_records")
        flip(guest, room, 1, key="first")
        assert flip(guest, room, 2)["status"] == "won"
        assert guest.post(f"/v1/rooms/{room['id']}/rematch", headers=as_seat(room, 1)).is_success
