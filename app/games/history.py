"""Plays a game forward, or again, in bounded time and memory."""

from collections import deque
from collections.abc import Iterable, Iterator

from app.schemas import Json
from warroom.compiling.pausing import Pause
from warroom.game import Game
from warroom.setup import Setup
from warroom.turn import Turn

MAX_TURNS_SHOWN = 1000
MAX_CARDS_SHOWN = 150_000

CARDS_BETWEEN_SNAPSHOTS = 1_000_000
# The longest game there can be gets no more than 200.
MIN_TURNS_BETWEEN_SNAPSHOTS = 50_000


def advance(game: Game, count: int | None, *, pause: Pause) -> dict[int, Json]:
    """Play `count` turns, or to the end. Gives the snapshots to keep from on the way, by turn."""
    goal = game.setup.rules.max_turns if count is None else game.turn + count
    spacing = _snapshot_spacing(game.setup)
    snapshots = {}
    while game.status == "active" and game.turn < goal:
        game.advance(min(goal - game.turn, spacing - game.turn % spacing), pause=pause)
        if game.turn % spacing == 0:
            snapshots[game.turn] = game.snapshot()
        pause()
    return snapshots


def skip_to(game: Game, turn: int, *, pause: Pause) -> Game:
    if turn > game.turn:
        game.advance(turn - game.turn, pause=pause)
    return game


def trace(game: Game, stop: int, *, pause: Pause) -> Iterator[Turn]:
    while game.turn < stop:
        yield game.play_turn()
        pause()


def first_that_fit(turns: Iterable[Turn]) -> Iterator[Turn]:
    cards = 0
    for turn in turns:
        yield turn
        if (cards := cards + _cards_shown(turn)) > MAX_CARDS_SHOWN:
            return


def last_that_fit(turns: Iterable[Turn]) -> Iterable[Turn]:
    kept: deque[Turn] = deque()
    cards = 0
    for turn in turns:
        kept.append(turn)
        cards += _cards_shown(turn)
        while cards > MAX_CARDS_SHOWN and len(kept) > 1:
            cards -= _cards_shown(kept.popleft())
    return kept


def _cards_shown(turn: Turn) -> int:
    return len(turn.taken) + sum(1 + len(laid.down) for battle in turn.battles for laid in battle)


def _snapshot_spacing(setup: Setup) -> int:
    """Snapshots are spaced by work, so they lie closer where a turn moves more cards."""
    cards_per_turn = setup.players * (1 + (setup.rules.face_down + 1) // len(setup.values))
    if "shuffle_in" in setup.rules.pickups(setup.players):
        cards_per_turn *= 1 + setup.dealt // 64
    return max(MIN_TURNS_BETWEEN_SNAPSHOTS, CARDS_BETWEEN_SNAPSHOTS // cards_per_turn)
