"""Plays a game forward, or again, in bounded time and memory."""

from collections import deque
from collections.abc import Iterable, Iterator

from warroom.engine.jit.pausing import Pause
from warroom.game import Game
from warroom.results.base import Json
from warroom.results.games import Turn
from warroom.setup.model import Setup

MAX_TURNS_SHOWN = 1000
MAX_CARDS_SHOWN = 150_000

CARDS_BETWEEN_SNAPSHOTS = 1_000_000
# The longest game there can be gets no more than 200, unless it has a card counter, whose turns are slow.
MIN_TURNS_BETWEEN_SNAPSHOTS = 50_000
COUNTED_TURNS_BETWEEN_SNAPSHOTS = 2_000


def advance(game: Game, goal: int, *, pause: Pause) -> dict[int, Json]:
    """Play up to the turn `goal`, a choice or the end. Gives the snapshots that are to be kept, by turn."""
    spacing = _snapshot_spacing(game.setup)
    snapshots: dict[int, Json] = {}
    while game.can_play and game.turn < goal:
        game.advance(min(goal - game.turn, spacing - game.turn % spacing), pause=pause)
        snapshots |= snapshot_if_due(game)
        pause()
    return snapshots


def snapshot_if_due(game: Game) -> dict[int, Json]:
    """Give the game's snapshot, keyed by its turn, if this is a turn at which one is kept."""
    is_due = game.turn >= COUNTED_TURNS_BETWEEN_SNAPSHOTS and game.turn % _snapshot_spacing(game.setup) == 0
    return {game.turn: game.snapshot()} if is_due else {}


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


def last_that_fit(turns: Iterable[Turn]) -> list[Turn]:
    kept: deque[Turn] = deque()
    cards = 0
    for turn in turns:
        kept.append(turn)
        cards += _cards_shown(turn)
        while cards > MAX_CARDS_SHOWN and len(kept) > 1:
            cards -= _cards_shown(kept.popleft())
    return list(kept)


def _cards_shown(turn: Turn) -> int:
    return len(turn.taken) + sum(1 + len(laid.down) for battle in turn.battles for laid in battle)


def _snapshot_spacing(setup: Setup) -> int:
    """Give the turns between snapshots. They lie closer together where a turn moves more cards."""
    if setup.rules.has_counter:
        return COUNTED_TURNS_BETWEEN_SNAPSHOTS
    face_down = setup.rules.face_down_after(max(setup.order.cards))
    cards_per_turn = setup.players * (1 + (face_down + 1) // len(setup.order.cards))
    if "shuffle_in" in setup.rules.pickups(setup.players):
        cards_per_turn *= 1 + setup.dealt // 64
    return max(MIN_TURNS_BETWEEN_SNAPSHOTS, CARDS_BETWEEN_SNAPSHOTS // cards_per_turn)
