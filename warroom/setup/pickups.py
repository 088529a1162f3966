"""A pickup is an order, and a place where the cards go. Each of the option's words names such a pair."""

from typing import Literal, NamedTuple, get_args

Order = Literal[
    "random",
    "as_played",
    "winner_first",
    "winner_last",
    "seat_order",
    "last_first",
    "high_first",
    "low_first",
    "formula",
    "counter",
    "chosen",
]
Destination = Literal["under_hand", "into_hand", "pile", "aside"]

# The most that a game with a card counter may have.
MAX_COUNTED_PLAYERS = 6
MAX_COUNTED_CARDS = 104


class Pickup(NamedTuple):
    order: Order
    destination: Destination = "under_hand"

    @classmethod
    def of(cls, given: str) -> "Pickup":
        """Give the pickup that a word or a formula stands for."""
        return _WORDS.get(given) or Pickup("formula")

    @property
    def uses_chance(self) -> bool:
        return self.order in ("random", "counter", "chosen") or self.destination in ("into_hand", "pile")


_WORDS = {
    **{order: Pickup(order) for order in get_args(Order) if order != "formula"},
    "shuffle_in": Pickup("as_played", "into_hand"),
    "reshuffle": Pickup("as_played", "pile"),
    "aside": Pickup("as_played", "aside"),
}
