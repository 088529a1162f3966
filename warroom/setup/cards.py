"""Cards and decks."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from warroom.errors import SetupError
from warroom.setup.checks import whole_number

MAX_CARDS = 4096
MAX_VALUE = 10**9
SUITS = "SHDC"
FACES = {11: "J", 12: "Q", 13: "K", 14: "A", 15: "JOKER"}
ACE = 14
STANDARD_RANKS = 13


class Card(NamedTuple):
    """A card: its usual `value`, and the `rank` and `suit` that it is written with, so `11` is not `J`."""

    value: int
    rank: str
    suit: str = ""

    @classmethod
    def standard(cls, value: int, suit: str = "") -> "Card":
        """Make a card of the standard deck from its value, 2 to 15."""
        return cls(value, FACES.get(value, str(value)), suit)

    @classmethod
    def integer(cls, value: int) -> "Card":
        return cls(value, str(value))

    def __str__(self) -> str:
        return self.rank + self.suit

    def __repr__(self) -> str:
        return str(self)


JOKER = Card.standard(15)


def written(cards: Iterable[Card]) -> str:
    """Write cards with spaces between them. A game's stored snapshot has its cards in this form."""
    return " ".join(map(str, cards))


@dataclass(frozen=True)
class Deck:
    """A deck with `suits` copies of each rank.

    Up to 13 ranks count down from the ace. More ranks are the integers from 1.
    """

    ranks: int = STANDARD_RANKS
    suits: int = 4
    jokers: int = 0

    def __post_init__(self) -> None:
        for name, least in (("ranks", 1), ("suits", 1), ("jokers", 0)):
            number = whole_number(getattr(self, name), least, MAX_VALUE, ("deck", name), "bad_deck")
            object.__setattr__(self, name, number)
        if self.jokers and self.ranks > STANDARD_RANKS:
            raise SetupError(
                f"A deck of more than {STANDARD_RANKS} ranks is made of integers and has no jokers.",
                "bad_deck",
                ("deck", "jokers"),
            )
        if self.size > MAX_CARDS:
            raise SetupError(
                f"This deck has {self.size:,} cards, and the limit is {MAX_CARDS:,}.",
                "too_many_cards",
                ("deck",),
            )

    @property
    def size(self) -> int:
        return self.ranks * self.suits + self.jokers

    def cards(self) -> list[Card]:
        """List every card, lowest first. Shuffles start from this order, so a seed's games depend on it."""
        copies = range(self.suits)
        if self.ranks > STANDARD_RANKS:
            return [Card.integer(value) for value in range(1, self.ranks + 1) for _ in copies]
        values = range(ACE - self.ranks + 1, ACE + 1)
        suited = [Card.standard(value, SUITS[copy % len(SUITS)]) for value in values for copy in copies]
        return suited + [JOKER] * self.jokers


@dataclass(frozen=True)
class ListedDeck:
    """A deck of just these cards, which is shuffled from the order written."""

    listed: tuple[Card, ...]

    @property
    def size(self) -> int:
        return len(self.listed)

    def cards(self) -> list[Card]:
        return list(self.listed)
