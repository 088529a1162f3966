"""Play a stored game's turns, and read them again."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from weakref import WeakValueDictionary

from sqlalchemy import update
from sqlalchemy.orm import Session

from app.context import Context
from app.errors import ConflictError
from app.games import history
from app.games.schemas import HistoryPaging, Position, Turn, TurnsPlayed, TurnsRequest
from app.games.service import find_game, restore
from app.games.tables import GameRow, SeatRow, SnapshotRow
from app.games.views import show_game, show_turn
from app.idempotency import Key, recall, write_once
from app.metrics import GAMES_PLAYED
from app.paging import Page
from app.schemas import Json
from warroom import game as engine
from warroom.compiling.pausing import Pause
from warroom.turn import Turn as EngineTurn

SECONDS_IN_LINE = 0.5
_lines: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()


class _OvertakenError(Exception):
    """Another request has changed the game since it was read."""


def play_turns(context: Context, game_id: str, request: TurnsRequest, *, key: Key | None) -> TurnsPlayed:
    """Turns are played outside any transaction, and stored only if the game has not moved meanwhile."""
    with _in_line(game_id), context.cores.for_request() as pause:
        while True:
            row = find_game(context, game_id)
            # Asked after the game is read, so that a twin request cannot slip in between the two.
            with context.db.read() as session:
                receipt = recall(session, key)
            if receipt:
                return _play_again(context, row, receipt, pause)
            _check_playable(row, request.expected_turn)
            with suppress(_OvertakenError):
                return _play(context, row, None if request.count == "all" else request.count, key, pause)


def list_turns(context: Context, game_id: str, paging: HistoryPaging) -> Page[Turn]:
    row = find_game(context, game_id)
    start = min(int(paging.cursor or 0), row.turn)
    with context.cores.for_request() as pause:
        game = restore(context, row, turn=start, pause=pause)
        traced = history.trace(game, min(start + paging.limit, row.turn), pause=pause)
        turns = _show(history.first_that_fit(traced), pause)
    return Page(items=turns, next=str(game.turn) if game.turn < row.turn else None)


@contextmanager
def _in_line(game_id: str) -> Iterator[None]:
    """Requests for one game wait a moment for each other. That only spares the work of being overtaken."""
    line = _lines.setdefault(game_id, threading.Lock())
    is_first = line.acquire(timeout=SECONDS_IN_LINE)
    try:
        yield
    finally:
        if is_first:
            line.release()


def _check_playable(row: GameRow, expected_turn: int | None) -> None:
    if expected_turn is not None and expected_turn != row.turn:
        message = f"The game is at turn {row.turn:,}, not {expected_turn:,}. Read it again."
        raise ConflictError(message, "unexpected_turn", ("body", "expected_turn"))
    if row.status != "active":
        raise ConflictError(f"The game is over: {row.status} at turn {row.turn:,}.", "game_over")


def _play(context: Context, row: GameRow, count: int | None, key: Key | None, pause: Pause) -> TurnsPlayed:
    game = restore(context, row, pause=pause)
    snapshots = history.advance(game, count, pause=pause)

    # Only now is it known which turns are the last. They are played once more, with a trace.
    first = _first_shown(row.turn, game.turn)
    known = {row.turn: row.snapshot} | snapshots
    earlier = engine.Game.restore(game.setup, row.index, known[max(turn for turn in known if turn <= first)])
    reply = _reply(row, history.skip_to(earlier, first, pause=pause), row.turn, game.turn, pause)

    receipt = {"start": row.turn, "stop": game.turn}
    position = reply.game.model_dump(include=set(Position.model_fields))
    changes = {"status": game.status, "turn": game.turn, "position": position, "snapshot": game.snapshot()}

    def store(session: Session) -> Json:
        unmoved = update(GameRow).where(GameRow.id == row.id, GameRow.turn == row.turn)
        if not session.scalar(unmoved.values(changes).returning(GameRow.id)):
            raise _OvertakenError
        session.add_all(
            SnapshotRow(game_id=row.id, turn=turn, snapshot=kept) for turn, kept in snapshots.items()
        )
        if game.status != "active" and reply.game.setup.given_names:
            seats = update(SeatRow).where(SeatRow.game_id == row.id)
            session.execute(seats.values(status=game.status, won=SeatRow.seat == (game.winner or 0)))
        return receipt

    if write_once(context.db, key, store) != receipt:
        raise _OvertakenError
    if game.status != "active":
        GAMES_PLAYED.labels("game").inc()
    return reply


def _play_again(context: Context, row: GameRow, receipt: Json, pause: Pause) -> TurnsPlayed:
    start, stop = receipt["start"], receipt["stop"]
    row = row if row.turn >= stop else find_game(context, row.id)
    return _reply(row, restore(context, row, turn=_first_shown(start, stop), pause=pause), start, stop, pause)


def _first_shown(start: int, stop: int) -> int:
    return max(start, stop - history.MAX_TURNS_SHOWN)


def _reply(row: GameRow, game: engine.Game, start: int, stop: int, pause: Pause) -> TurnsPlayed:
    """`game` stands before the first turn to show."""
    turns = _show(history.last_that_fit(history.trace(game, stop, pause=pause)), pause)
    played = stop - start
    return TurnsPlayed(
        game=show_game(row, at=game), played=played, turns=turns, truncated=len(turns) < played
    )


def _show(turns: Iterable[EngineTurn], pause: Pause) -> list[Turn]:
    shown = []
    for turn in turns:
        shown.append(show_turn(turn))
        pause()
    return shown
