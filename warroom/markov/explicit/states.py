"""What a state of the chain is: who holds what, and as much of its order as is settled.

A seat's cards are a queue of blocks, and the cards of one block lie in uniformly random order. So a pot that
`random` picks up is one state, not one for each order, and is put in order only as its cards are played.
Behind the queue comes a pile, also a block: the side pile of `reshuffle`, or the cards that `shuffle_in`
has slid in, which may be anywhere in the hand.

A state is stored as a key, a row of small numbers. For each seat in turn:

    held  piled  card  card  ...        card = 2 * rank + (1 if it shares a block with the card before)

The cards of a block are sorted, and a block of equal cards is written as single ones.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from warroom.engine.table import Cards, Seating
from warroom.setup.cards import Card
from warroom.setup.model import Setup
from warroom.setup.options import ANY, Support
from warroom.setup.rules import Rules

Ranks = tuple[int, ...]

# A state has only the cards that the seats hold: no turn number, no wars won, and no cards out of play.
SUPPORTED = Support(
    "An analysis",
    {
        "face_down": [int, "pips", "pips_less_one"],
        "short_hand": ["card_stands", "last_card", "shorten", "lose", "draw"],
        "pickup": [
            *("random", "shuffle_in", "reshuffle", "winner_first", "winner_last"),
            *("seat_order", "as_played", "last_first", "high_first", "low_first"),
        ],
        "war_players": ["tied", "all"],
        "lowest_beats_highest": [False, True],
        "leftover": ANY,
        "futures": ANY,
        "max_turns": [int],
        "ranking": ANY,
        "suit_order": ANY,
    },
)


class StartingHand(NamedTuple):
    """What a seat starts with: cards that it is known to hold, and `drawn` more from the stock."""

    hand: Ranks
    in_order: bool
    pile: Ranks = ()
    drawn: int = 0

    @property
    def held(self) -> int:
        return len(self.hand) + len(self.pile) + self.drawn


@dataclass(frozen=True)
class Start:
    """Where a chain begins: at a deal, or in the middle of a game."""

    rules: Rules
    cards: tuple[Card, ...]  # one of each rank, from the lowest up
    seats: tuple[StartingHand, ...]
    stock: Ranks = ()

    @classmethod
    def of(cls, setup: Setup) -> "Start":
        rank, cards = setup.order.ranks, setup.order.cards
        seats = (
            StartingHand(tuple(rank[card] for card in share.named), share.in_order, drawn=share.drawn)
            for share in setup.shares
        )
        stock = tuple(rank[card] for card in setup.stock)
        return cls(setup.rules, cards, tuple(seats), stock)

    @property
    def seating(self) -> Seating:
        held = tuple(seat.held for seat in self.seats)
        return Seating(self.rules, self.cards, held, tuple(len(seat.pile) for seat in self.seats))

    @property
    def copies(self) -> Counter[int]:
        """How many cards of each rank may come into play."""
        return Counter([*self.stock, *(rank for seat in self.seats for rank in seat.hand + seat.pile)])

    @property
    def is_foregone(self) -> bool:
        """Whether nothing at all is left to chance, so that the chain is one game."""
        return not self.rules.uses_chance and all(seat.in_order or not seat.held for seat in self.seats)

    def check_rules(self) -> None:
        """Refuse, by name, a rule that the chain does not support."""
        self.rules.refuse_chooser("An analysis")
        SUPPORTED.check(self.rules, "Simulate the game instead.")

    @property
    def key_size(self) -> int:
        return sum(2 + seat.held for seat in self.seats)

    def key(self) -> Cards:
        """Write the state before the deal as a key, with the stock as the cards of one more seat."""
        seats = [*self.seats, StartingHand(self.stock, in_order=False)]
        return np.array([number for seat in seats for number in _written(seat)], np.int16)


def _written(seat: StartingHand) -> list[int]:
    # What is drawn joins the pile, so a shuffled hand waits for it there.
    hand, pile = (seat.hand, seat.pile) if seat.in_order or seat.pile else ((), seat.hand)
    queue = [2 * rank for rank in hand] if seat.in_order else _block(hand)
    return [len(hand) + len(pile), len(pile), *queue, *_block(pile)]


def _block(ranks: Ranks) -> list[int]:
    return [2 * rank + (place > 0) for place, rank in enumerate(sorted(ranks))]


class Held(NamedTuple):
    """One seat's part of a state."""

    blocks: list[list[int]]
    pile: list[int]


def read_key(key: Sequence[int], players: int) -> Iterator[Held]:
    at = 0
    for _ in range(players):
        held, piled = key[at : at + 2]
        at += 2 + held
        blocks: list[list[int]] = []
        for card in key[at - held : at - piled]:
            if not card & 1:
                blocks.append([])
            blocks[-1].append(card >> 1)
        yield Held(blocks, [card >> 1 for card in key[at - piled : at]])
