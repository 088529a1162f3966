"""A card, and how it is written."""

from collections.abc import Iterable
from typing import NamedTuple

from pydantic_core import CoreSchema, core_schema

MAX_CARDS = 4096
MAX_VALUE = 10**9
SUITS = "SHDC"
FACES = {11: "J", 12: "Q", 13: "K", 14: "A", 15: "JOKER"}
ACE = 14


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

    @property
    def suit_number(self) -> int:
        """1 to 4 for S, H, D and C, or 0 for a card that has no suit."""
        return SUITS.index(self.suit) + 1 if self.suit else 0

    def __str__(self) -> str:
        return self.rank + self.suit

    def __repr__(self) -> str:
        return str(self)

    def to_input(self) -> str:
        return str(self)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        """In JSON a card is text. One that is read from storage is text already, and stays so."""
        as_text = core_schema.to_string_ser_schema(when_used="json")
        return core_schema.json_or_python_schema(
            core_schema.str_schema(), core_schema.any_schema(), serialization=as_text
        )


JOKER = Card.standard(15)


def written(cards: Iterable[Card]) -> str:
    """Write cards with spaces between them. A game's stored snapshot has its cards in this form."""
    return " ".join(map(str, cards))
