"""Deal, find, list and delete games."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, delete, desc, func, select
from sqlalchemy.orm import defer

import warroom
from app.access.guests import guest_address
from app.access.storage import admit_record
from app.api.idempotency import Key, transact_once
from app.api.pagination import Page, Paging, read_page
from app.context import Context
from app.database import new_id, now
from app.errors import BadInputError, require_current_engine
from app.games.history import skip_to
from app.games.schemas import Game, PlayerRecord, RankingPaging
from app.games.storage import no_such_game, plain_row, store_game
from app.games.tables import ChoiceRow, GameRow, SeatRow, SnapshotRow
from app.setups.service import load_setup
from warroom import ENGINE_VERSION, Setup
from warroom.engine.jit.pausing import Pause
from warroom.results.base import Json
from warroom.results.games import Choice, Status


def create_game(context: Context, setup: Setup, *, index: int, key: Key | None, replay: bool = False) -> Game:
    with context.cores.for_request() as pause:
        game = warroom.Game(setup, index, pause=pause)
    row = new_game_row(game, guest=guest_address())

    def store(connection: Connection) -> Json:
        admit_record(context.db, context.limits.records, connection, GameRow.guest, row.guest)
        store_game(connection, row, {0: row.snapshot}, names=setup.given_names, replay=replay)
        return {"id": row.id}

    game_id = transact_once(context, key, store)["id"]
    return show_game(row) if game_id == row.id else read_game(context, game_id, turn=0)


def new_game_row(game: warroom.Game, *, guest: str | None) -> GameRow:
    return plain_row(
        id=new_id(),
        status=game.status,
        turn=game.turn,
        index=game.index,
        engine_version=ENGINE_VERSION,
        created_at=now(),
        guest=guest,
        setup=game.setup.to_json(),
        position=game.to_json(),
        snapshot=game.snapshot(),
    )


def show_game(row: GameRow, position: Json | None = None) -> Game:
    """Give a game as the API shows it: in its stored position, or in the one given."""
    own = {name: getattr(row, name) for name in ("id", "setup", "index", "engine_version", "created_at")}
    return Game(**own, by_guest=row.guest is not None, **position or row.position)


def find_game(context: Context, game_id: str) -> GameRow:
    with context.db.read() as session:
        if (row := session.get(GameRow, game_id)) is None:
            raise no_such_game(game_id)
        return row


def read_game(context: Context, game_id: str, *, turn: int | None = None) -> Game:
    row = find_game(context, game_id)
    if turn is None or turn == row.turn:
        return show_game(row)
    with context.cores.for_request() as pause:
        return show_game(row, restore(context, row, turn=turn, pause=pause).to_json())


@contextmanager
def restored(
    context: Context, game_id: str, *, turn: int | None = None
) -> Iterator[tuple[warroom.Game, Pause]]:
    """Give a stored game to compute with, and the pause for that work."""
    row = find_game(context, game_id)
    with context.cores.for_request() as pause:
        yield restore(context, row, turn=turn, pause=pause), pause


def restore(context: Context, row: GameRow, *, turn: int | None = None, pause: Pause) -> warroom.Game:
    """The engine's game, with all its choices, as it stands or as it stood after an earlier turn."""
    require_current_engine(row.engine_version)
    setup = load_setup(row.setup)
    choices = _read_choices(context, row) if setup.rules.has_chooser else {}
    if turn is None or turn == row.turn:
        return warroom.Game.restore(setup, row.index, row.snapshot, choices)
    if turn > row.turn:
        message = f"The game is at turn {row.turn:,}, so turn {turn:,} has not been played."
        raise BadInputError(message, "turn_not_played", ("query", "turn"))
    earlier = select(SnapshotRow.snapshot).where(SnapshotRow.game_id == row.id, SnapshotRow.turn <= turn)
    with context.db.read() as session:
        snapshot = session.scalar(earlier.order_by(SnapshotRow.turn.desc()).limit(1))
    if snapshot is None:
        raise no_such_game(row.id)
    return skip_to(warroom.Game.restore(setup, row.index, snapshot, choices), turn, pause=pause)


def _read_choices(context: Context, row: GameRow) -> dict[int, Choice]:
    """A choice for the row's own turn, or a later one, was made after the row was read."""
    made = select(ChoiceRow.turn, ChoiceRow.choice).where(
        ChoiceRow.game_id == row.id, ChoiceRow.turn < row.turn
    )
    with context.db.read() as session:
        return dict(session.execute(made).tuples().all())


def list_games(context: Context, *, status: Status | None, player: str | None, paging: Paging) -> Page[Game]:
    query = select(GameRow).options(defer(GameRow.snapshot))
    if player is None:
        by, status_column = GameRow.id, GameRow.status
    else:
        by, status_column = SeatRow.game_id, SeatRow.status
        query = query.join(SeatRow).where(SeatRow.name == player)
    if status:
        query = query.where(status_column == status)
    return read_page(context.db, query, by=by, paging=paging, show=show_game)


def delete_game(context: Context, game_id: str) -> None:
    with context.db.write() as session:
        if not session.scalar(delete(GameRow).where(GameRow.id == game_id).returning(GameRow.id)):
            raise no_such_game(game_id)


_RECORDS = (
    select(
        SeatRow.name,
        func.count().label("games"),
        func.count().filter(SeatRow.won).label("wins"),
        func.count().filter(SeatRow.status == "won", ~SeatRow.won).label("losses"),
        func.count().filter(SeatRow.status == "draw").label("draws"),
    )
    .where(SeatRow.status.in_(("won", "draw")), ~SeatRow.replay)
    .group_by(SeatRow.name)
)


def read_player(context: Context, name: str) -> PlayerRecord:
    with context.db.read() as session:
        row = session.execute(_RECORDS.where(SeatRow.name == name)).first()
    return (
        PlayerRecord(**row._asdict()) if row else PlayerRecord(name=name, games=0, wins=0, losses=0, draws=0)
    )


def list_players(context: Context, paging: RankingPaging) -> Page[PlayerRecord]:
    start, limit = int(paging.cursor), paging.limit
    query = _RECORDS.order_by(desc("wins"), "games", SeatRow.name).offset(start).limit(limit + 1)
    with context.db.read() as session:
        records = [PlayerRecord(**row._asdict()) for row in session.execute(query)]
    return Page(items=records[:limit], next=str(start + limit) if len(records) > limit else None)
