"""Futures of a position, played out with random numbers of their own, in bounded work."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Self

import numpy as np
from numpy.typing import NDArray

from app.engine.chance import game_key, shuffle, stream
from app.engine.game import Game
from app.engine.jit import compiled
from app.engine.pulse import Pause
from app.engine.rules import MAX_TURNS, Rules
from app.engine.simulate import Room
from app.engine.table import Cards, Seating
from app.engine.tally import Tally

# A future has the game's seed, and an index this far beyond the game's. Under one seed no two indexes
# have the same key, so no future gets the game's random numbers.
_INDEX_LEAP = 1 << 62
_FEWEST_SAMPLES = 8


@dataclass(frozen=True)
class Position:
    """The players who are still in, with their cards as values. What is not known is sorted away."""

    rules: Rules
    values: tuple[int, ...]
    seats: tuple[int, ...]  # theirs in the game, from 1
    hands: tuple[tuple[int, ...], ...]
    piles: tuple[tuple[int, ...], ...]
    know_order: bool

    @classmethod
    def of(cls, game: Game, *, know_order: bool) -> Self:
        playing = [seat for seat, held in enumerate(game.counts) if held]
        rules, hands, piles = game.setup.rules, game.hands, game.piles
        pickups = tuple(rules.pickups(game.setup.players)[seat] for seat in playing)
        arrange = list if know_order else sorted
        return cls(
            replace(rules, pickup=pickups if len(set(pickups)) > 1 else pickups[0]),
            tuple(game.setup.values),
            tuple(seat + 1 for seat in playing),
            tuple(tuple(arrange(card.value for card in hands[seat])) for seat in playing),
            tuple(tuple(sorted(card.value for card in piles[seat])) for seat in playing),
            know_order,
        )

    @property
    def is_fixed(self) -> bool:
        return self.know_order and not self.rules.uses_chance

    @property
    def cards(self) -> list[int]:
        return [value for hand, pile in zip(self.hands, self.piles, strict=True) for value in hand + pile]


def first_sample(index: int) -> int:
    """The index of the first future of the game at this index."""
    return index + _INDEX_LEAP


def sample_futures(
    position: Position, *, seed: int, index: int, most_samples: int, work: int, pause: Pause
) -> tuple[Tally, int]:
    """Their tally, and the horizon: the turns after which a future is given up.

    `work` is in cards laid, as estimated from the futures themselves and never from a clock, so the answer
    is the same on any machine. The samples double while that keeps within it.
    """
    cards = position.cards
    work_per_turn = _work_per_turn(position)
    samples = 1 if position.is_fixed else _FEWEST_SAMPLES
    horizon = min(max(int(work / samples / work_per_turn), 1), MAX_TURNS)
    if position.is_fixed:
        # As far as dealing a game looks ahead, so that an ending which the game will reach is always found.
        horizon, most_samples = max(horizon, position.rules.max_turns), 1

    held = [len(hand) + len(pile) for hand, pile in zip(position.hands, position.piles, strict=True)]
    piled = tuple(map(len, position.piles))
    seating = Seating(replace(position.rules, max_turns=horizon), position.values, tuple(held), piled)
    room = Room(seating, seed, cycle_starts=True)
    row = np.searchsorted(position.values, cards).astype(np.int16)
    hidden = np.array([*zip(accumulate(held, initial=0), map(len, position.hands), strict=False)])

    def deal(start: int, stop: int) -> Cards:
        deals = np.tile(row, (stop - start, 1))
        if not position.know_order:
            _shuffle_hands(deals, hidden, seed, start)
        return deals

    tally, spent, first = Tally(), 0.0, first_sample(index)
    while tally.games < most_samples and 2 * spent <= work:
        games = room.play(deal, first + tally.games, first + samples, pause=pause)
        spent += int(games.rows["turns"].sum()) * work_per_turn + len(games.rows) * len(cards)
        tally += Tally.of(games)
        samples *= 2
    return tally, horizon


def _work_per_turn(position: Position) -> float:
    cards, rules = position.cards, position.rules
    commonest = max(Counter(cards).values())
    wars = commonest / (len(cards) - commonest + 1)
    laid = min(len(position.seats) * (1 + wars * (rules.face_down + 1)), len(cards))
    if "shuffle_in" in rules.pickups(1):
        return laid * (1 + len(cards) / 128)
    return laid if rules.uses_chance else 2 * laid  # proving a cycle takes more than one pass


@compiled
def _shuffle_hands(deals: Cards, hands: NDArray[np.int64], seed: int, start: int) -> None:
    """`hands` has a line for each: where it begins, and its size."""
    for row in range(len(deals)):
        key = game_key(seed, start + row)
        for seat in range(len(hands)):
            shuffle(deals[row, hands[seat, 0] :], hands[seat, 1], key, stream(0, seat + 1))
