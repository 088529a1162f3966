"""The statements that dealing and playing run.

They are built once, on the tables, since building a statement or taking a row through the ORM costs several
times what running it does.
"""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import cast

from sqlalchemy import Connection, Table, bindparam, insert, select, update

from app.errors import NotFoundError
from app.games.tables import ChoiceRow, GameRow, SeatRow, SnapshotRow
from warroom.results.base import Json
from warroom.results.games import Choice

_games, _snapshots, _seats = (cast(Table, row.__table__) for row in (GameRow, SnapshotRow, SeatRow))

_ADD_GAME, _ADD_SNAPSHOTS, _ADD_SEATS = insert(_games), insert(_snapshots), insert(_seats)
_IS_THE_GAME = _games.c.id == bindparam("game_id")
_LOCK_GAME = select(*(c for c in _games.c if c.name != "position")).where(_IS_THE_GAME).with_for_update()
_MOVE_GAME = update(_games).where(_IS_THE_GAME)


def plain_row(**columns: object) -> GameRow:
    """Give an object with a row's attributes, which the ORM does not track."""
    return cast(GameRow, SimpleNamespace(**columns))


def store_game(
    connection: Connection,
    row: GameRow,
    snapshots: dict[int, Json],
    *,
    names: Sequence[str],
    replay: bool = False,
) -> None:
    """Add a new game's `plain_row`, with its snapshots by turn. A guest's is filed under no player's name."""
    connection.execute(_ADD_GAME, vars(row))
    add_snapshots(connection, row.id, snapshots)
    if names and not row.guest:
        shared, winner = {"game_id": row.id, "status": row.status, "replay": replay}, row.position["winner"]
        seats = [
            shared | {"seat": n, "name": name, "won": n == winner} for n, name in enumerate(names, start=1)
        ]
        connection.execute(_ADD_SEATS, seats)


def add_snapshots(connection: Connection, game_id: str, snapshots: dict[int, Json]) -> None:
    if rows := [{"game_id": game_id, "turn": turn, "snapshot": kept} for turn, kept in snapshots.items()]:
        connection.execute(_ADD_SNAPSHOTS, rows)


def add_choices(connection: Connection, game_id: str, choices: dict[int, Choice]) -> None:
    if rows := [{"game_id": game_id, "turn": turn, "choice": made} for turn, made in choices.items()]:
        connection.execute(insert(ChoiceRow), rows)


def lock_game(connection: Connection, game_id: str) -> GameRow:
    """The game without its `position`. No one else can change it until the write transaction ends."""
    found = connection.execute(_LOCK_GAME, {"game_id": game_id}).first()
    if found is None:
        raise no_such_game(game_id)
    return plain_row(**found._asdict())


def move_game(connection: Connection, row: GameRow, position: Json, snapshot: Json) -> None:
    """Store a later position of a game that is locked. If it has ended, the players' records follow."""
    status = position["status"]
    changes = {"turn": position["turn"], "position": position, "snapshot": snapshot}
    # SQLite writes an index anew whenever its column is set, even to the same value.
    if status != row.status:
        changes["status"] = status
        seats = update(_seats).where(_seats.c.game_id == row.id)
        connection.execute(seats.values(status=status, won=_seats.c.seat == (position["winner"] or 0)))
    connection.execute(_MOVE_GAME, {"game_id": row.id, **changes})


def no_such_game(game_id: str) -> NotFoundError:
    return NotFoundError(f"There is no game {game_id}.", "not_found")
