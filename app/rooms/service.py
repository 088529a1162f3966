"""Make, find, list and delete rooms."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager

from sqlalchemy import Text, cast, delete, insert, select
from sqlalchemy.orm import Session, defer
from sqlalchemy.orm.attributes import set_committed_value

from app.access.guests import guest_address
from app.access.storage import admit_record
from app.api.idempotency import Key, write_once
from app.api.pagination import Page, Paging, read_page
from app.context import Context
from app.database import json_text, new_id, now
from app.errors import BadInputError, NotFoundError
from app.rooms.endings import finish
from app.rooms.progress import Progress, standing_of
from app.rooms.schemas import Room, RoomRequest, Seat
from app.rooms.tables import RoomChoiceRow, RoomRow
from app.rooms.tokens import as_stored, new_tokens, require_seat
from app.rooms.views import show_room
from app.setups.service import read_setup
from warroom import ENGINE_VERSION, Setup
from warroom.game import Game
from warroom.results.base import Json

# Well within the number of values that either database takes in one statement.
IDS_AT_ONCE = 10_000
# Beyond these, a room's progress takes a millisecond or more to parse or to show.
LARGE_CHARACTERS = 30_000
LARGE_POT = 200


def create_room(context: Context, asked: RoomRequest, *, key: Key | None) -> tuple[RoomRow, dict[int, str]]:
    """The room, and the token of each seat that is not a robot's."""
    setup = read_setup(asked, context.settings)
    _check_robots(asked.robots, players=setup.players)
    tokens = new_tokens(seat for seat in range(1, setup.players + 1) if seat not in asked.robots)
    prepared = asked.seed is not None or asked.hands is not None
    row = RoomRow(guest=guest_address(), prepared=prepared, tokens=as_stored(tokens))
    if (room_id := write_once(context, key, deal_room(context, row, setup))["id"]) != row.id:
        return _replace_tokens(context, room_id)
    return row, tokens


def deal_room(context: Context, row: RoomRow, setup: Setup) -> Callable[[Session], Json]:
    """Fill in a new room, with a robot in each seat that has no token. Gives the change that stores it."""
    with context.cores.for_request() as pause:
        game = Game(setup, pause=pause)
    robots = [seat for seat in range(1, setup.players + 1) if seat not in row.tokens.values()]
    progress = Progress(robots=robots, standing=standing_of(game))
    progress.begin_turn(game)
    row.id, row.version, row.engine_version, row.setup = new_id(), 0, ENGINE_VERSION, setup.to_json()
    row.created_at = row.changed_at = now()
    ended = finish(context, row, progress, judged) if (judged := progress.judge()) else None
    row.progress, row.game_id = progress.model_dump(mode="json"), ended.row.id if ended else None

    def store(session: Session) -> Json:
        admit_record(context.db, context.limits.records, session, RoomRow.guest, row.guest)
        session.add(row)
        session.flush()
        store_choices(session, row.id, progress)
        if ended:
            ended.store(session, row.id)
        return {"id": row.id}

    return store


def store_choices(session: Session, room_id: str, progress: Progress) -> None:
    if rows := [{"room_id": room_id, "turn": n, "choice": made} for n, made in progress.choices.items()]:
        session.connection().execute(insert(RoomChoiceRow), rows)


def _check_robots(robots: list[int], *, players: int) -> None:
    for index, seat in enumerate(robots):
        if seat > players:
            fault = f"robots names seat {seat}, but there are only {players} players."
        elif seat in robots[:index]:
            fault = f"robots names seat {seat} twice."
        else:
            continue
        raise BadInputError(fault, "bad_input", ("body", "robots", index))


def _replace_tokens(context: Context, room_id: str) -> tuple[RoomRow, dict[int, str]]:
    """Make fresh tokens for a retried creation, since only the hashes of the first ones were kept."""
    with context.db.write() as session:
        if (row := session.get(RoomRow, room_id, with_for_update=True)) is None:
            raise no_such_room(room_id)
        tokens = new_tokens(row.tokens.values())
        row.tokens = as_stored(tokens)
    return row, tokens


def find_room(context: Context, room_id: str) -> RoomRow:
    """Read a room. Its progress comes as text, so that a large one is parsed within the caller's share."""
    query = select(RoomRow, cast(RoomRow.progress, Text)).options(defer(RoomRow.progress))
    with context.db.read() as session:
        if (found := session.execute(query.where(RoomRow.id == room_id)).first()) is None:
            raise no_such_room(room_id)
    row, text = found
    with context.cores.for_step(is_costly=len(text) > LARGE_CHARACTERS):
        set_committed_value(row, "progress", json_text.load(text))
    return row


def view_room(context: Context, row: RoomRow) -> Room:
    """`show_room`, within the caller's share of the processor. Call it on a thread."""
    with sharing_processor(context, row):
        return show_room(row)


def read_room(context: Context, room_id: str) -> Room:
    return view_room(context, find_room(context, room_id))


def sharing_processor(context: Context, row: RoomRow) -> AbstractContextManager[None]:
    """Surrounds work on a room's progress, which is costly when a turn has thousands of cards."""
    verdicts = row.progress["last_turn"], (row.progress["under_way"] or {}).get("verdict")
    is_large = any(verdict and verdict["pot"] > LARGE_POT for verdict in verdicts)
    return context.cores.for_step(is_costly=is_large)


def read_seat(context: Context, room_id: str, token: str | None) -> Seat:
    seat = require_seat(row := find_room(context, room_id), token)
    return Seat(seat=seat, name=view_room(context, row).players[seat - 1].name)


def list_rooms(context: Context, *, active: bool | None, paging: Paging) -> Page[Room]:
    query = select(RoomRow)
    if active is not None:
        query = query.where(RoomRow.game_id.is_(None) if active else RoomRow.game_id.is_not(None))
    return read_page(context.db, query, by=RoomRow.id, paging=paging, show=show_room)


def read_versions(context: Context, room_ids: Collection[str]) -> dict[str, int]:
    """The version of each of these rooms that still exists."""
    ids, versions = list(room_ids), dict[str, int]()
    with context.db.read() as session:
        for at in range(0, len(ids), IDS_AT_ONCE):
            query = select(RoomRow.id, RoomRow.version).where(RoomRow.id.in_(ids[at : at + IDS_AT_ONCE]))
            versions.update((room_id, version) for room_id, version in session.execute(query))
    return versions


def is_game_of_room(context: Context, game_id: str) -> bool:
    with context.db.read() as session:
        return session.scalar(select(RoomRow.id).where(RoomRow.game_id == game_id)) is not None


def delete_room(context: Context, room_id: str) -> None:
    with context.db.write() as session:
        if not session.scalar(delete(RoomRow).where(RoomRow.id == room_id).returning(RoomRow.id)):
            raise no_such_room(room_id)


def no_such_room(room_id: str) -> NotFoundError:
    return NotFoundError(f"There is no room {room_id}. It may have been deleted, or expired.", "not_found")
