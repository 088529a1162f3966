"""Play a stored game's turns, and read them again."""

import time

from sqlalchemy import Connection

import warroom
from app.api.idempotency import Key, transact_once
from app.api.pagination import Page
from app.context import Context
from app.errors import ConflictError, require_current_engine
from app.games import history, storage
from app.games.choices import choose
from app.games.schemas import Game, TurnsPlayed, TurnsRequest
from app.games.service import find_game, restore, show_game
from app.games.tables import GameRow
from app.jobs.compiler import is_compiling
from app.metrics import GAMES_PLAYED
from app.setups.service import load_setup
from warroom.engine.jit.pausing import Pause
from warroom.results.base import Json
from warroom.results.games import Turn

# The most that is played inside a transaction, for which other writers wait.
MAX_TURNS_LOCKED = 100
MAX_SECONDS_LOCKED = 0.02


class _TooFarError(Exception):
    """More turns are left to play than others should wait for."""


def play_turns(context: Context, game_id: str, request: TurnsRequest, *, key: Key | None) -> TurnsPlayed:
    """Play a request's turns, and store the game.

    A few turns are played with the game locked, so no other process can make that work go to waste.

    More are played ahead, outside any transaction. If the game has moved meanwhile, they are still the turns
    that come next, and only those that it has moved by are left to play. Only a choice can change that.
    """
    play = _Play(game_id, request)
    with context.cores.for_request() as pause:
        while True:
            try:
                receipt = transact_once(context, key, play.finish)
                break
            except _TooFarError:
                play.run_ahead(pause)
        if play.shown is None:
            return _play_again(context, game_id, receipt["start"], receipt["stop"], pause)
    if play.shown.status != "active":
        GAMES_PLAYED.labels("game").inc()
    return _reply(play.shown, play.turns, receipt["start"])


def list_turns(context: Context, game_id: str, *, after: int, limit: int) -> Page[Turn]:
    row = find_game(context, game_id)
    start = min(after, row.turn)
    with context.cores.for_request() as pause:
        game = restore(context, row, turn=start, pause=pause)
        traced = history.trace(game, min(start + limit, row.turn), pause=pause)
        turns = list[Turn](history.first_that_fit(traced))
    return Page(items=turns, next=str(game.turn) if game.turn < row.turn else None)


class _Play:
    """One request's turns. `_game` is at or ahead of `_row`, the stored game as it was last read."""

    _row: GameRow
    _game: warroom.Game

    def __init__(self, game_id: str, request: TurnsRequest) -> None:
        self._game_id, self._request = game_id, request
        self._snapshots: dict[int, Json] = {}
        # The latest turns played, and the game once it is stored.
        self.turns: list[Turn] = []
        self.shown: Game | None = None

    def finish(self, connection: Connection) -> Json:
        """Lock the game, play what is left and store it. Gives the receipt, or raises _TooFarError."""
        row = storage.lock_game(connection, self._game_id)
        _check_playable(row, self._request.expected_turn)
        if not self._is_ahead_of(row):
            self._game = warroom.Game.restore(load_setup(row.setup), row.index, row.snapshot)
            self.turns, self._snapshots = [], {}
            choose(self._game, self._request.order)
        self._row = row
        game, goal = self._game, self._goal()
        deadline = time.thread_time() + MAX_SECONDS_LOCKED
        # On a first start, any turn may have to wait for the compiler.
        most = 0 if is_compiling() else MAX_TURNS_LOCKED
        while game.can_play and game.turn < goal:
            if goal - game.turn > most or time.thread_time() > deadline:
                raise _TooFarError
            self.turns.append(game.play_turn())
            self._snapshots |= history.snapshot_if_due(game)

        position = game.to_json()
        self.shown = show_game(row, position)
        storage.move_game(connection, row, position, game.snapshot())
        storage.add_choices(connection, row.id, game.choices)
        storage.add_snapshots(
            connection, row.id, {n: kept for n, kept in self._snapshots.items() if n > row.turn}
        )
        return {"start": row.turn, "stop": game.turn}

    def _is_ahead_of(self, row: GameRow) -> bool:
        """Tell whether the turns played so far still follow from the stored game."""
        if not self.turns:
            return False
        return (
            row.turn == self._row.turn if self._game.setup.rules.has_chooser else row.turn <= self._game.turn
        )

    def run_ahead(self, pause: Pause) -> None:
        """Play to the goal, with no lock held."""
        row, game = self._row, self._game
        self._snapshots |= history.advance(game, self._goal(), pause=pause)
        # Only now is it known which turns are the last. They are played once more, with a trace.
        first = _first_shown(row.turn, game.turn)
        known = {row.turn: row.snapshot} | self._snapshots
        nearest = known[max(n for n in known if n <= first)]
        earlier = warroom.Game.restore(game.setup, row.index, nearest, game.choices)
        self.turns = _last_turns(history.skip_to(earlier, first, pause=pause), game.turn, pause)

    def _goal(self) -> int:
        count = self._request.count
        return self._game.setup.rules.max_turns if count == "all" else self._row.turn + count


def _check_playable(row: GameRow, expected_turn: int | None) -> None:
    if expected_turn is not None and expected_turn != row.turn:
        message = f"The game is at turn {row.turn:,}, not {expected_turn:,}. Read it again."
        raise ConflictError(message, "unexpected_turn", ("body", "expected_turn"))
    if row.status != "active":
        raise ConflictError(f"The game is over: {row.status} at turn {row.turn:,}.", "game_over")
    require_current_engine(row.engine_version)


def _play_again(context: Context, game_id: str, start: int, stop: int, pause: Pause) -> TurnsPlayed:
    """Make again the reply that an earlier request with the same idempotency key was given."""
    row = find_game(context, game_id)
    game = restore(context, row, turn=_first_shown(start, stop), pause=pause)
    game.choices.pop(stop, None)  # it was made after that reply
    turns = _last_turns(game, stop, pause)
    return _reply(show_game(row, game.to_json()), turns, start)


def _first_shown(start: int, stop: int) -> int:
    return max(start, stop - history.MAX_TURNS_SHOWN)


def _last_turns(game: warroom.Game, stop: int, pause: Pause) -> list[Turn]:
    return history.last_that_fit(history.trace(game, stop, pause=pause))


def _reply(game: Game, latest: list[Turn], start: int) -> TurnsPlayed:
    first, played = _first_shown(start, game.turn), game.turn - start
    turns = history.last_that_fit(turn for turn in latest if turn.number > first)
    return TurnsPlayed(game=game, played=played, turns=turns, truncated=len(turns) < played)
