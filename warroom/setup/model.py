"""A setup: who plays, with which cards, by which rules. Making one checks it."""

import copy
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic_core import CoreSchema, core_schema

from warroom.errors import Loc, SetupError, quoted
from warroom.setup.cards import MAX_CARDS, Card, Deck, ListedDeck
from warroom.setup.checks import as_list, refusal, shown, whole_number
from warroom.setup.hands import (
    REST,
    Allotment,
    DeckLike,
    Hand,
    HandLike,
    Holding,
    even_shares,
    read_deck,
    read_given_hands,
    share_out,
    show_deck,
    show_hand,
)
from warroom.setup.ranking import CardOrder
from warroom.setup.rules import Rules, RulesLike

__all__ = [
    "MAX_NAME",
    "MAX_PLAYERS",
    "MAX_SEED",
    "Holding",
    "Setup",
    "even_shares",
    "is_printable",
    "read_name",
]

MAX_PLAYERS = 64
MAX_SEED = 2**53 - 1
MAX_NAME = 100


@dataclass(frozen=True, init=False)
class Setup:
    """Everything that decides a game but its index. It takes the same values as the API's setup.

    >>> Setup(hands=["A A A A", "rest", "rest"], rules="bicycle").dealt
    52
    """

    players: int
    deck: Deck | ListedDeck
    rules: Rules
    hands: tuple[Hand, ...] | None
    seed: int
    given_names: tuple[str, ...]
    shares: tuple[Allotment, ...] = field(init=False, repr=False, compare=False)
    # The deck less the named cards; empty where no card is drawn. What no seat draws is left out of the game.
    stock: tuple[Card, ...] = field(init=False, repr=False, compare=False)
    order: CardOrder = field(init=False, repr=False, compare=False)

    def __init__(
        self,
        players: int | Sequence[str] | None = None,
        deck: DeckLike | None = None,
        rules: RulesLike | None = None,
        hands: Sequence[HandLike] | None = None,
        seed: int = 0,
        *,
        given_names: Sequence[str] = (),
    ) -> None:
        if hands is not None:
            hands = as_list(hands, ("hands",), "bad_hands")
        if players is None:
            players = 2 if hands is None else len(hands)
        elif hasattr(players, "__len__") and not isinstance(players, str):
            given_names = as_list(players, ("players",), "bad_players")
            players = len(given_names)
        count = _count_players(players, hands)
        vars(self).update(
            players=count,
            deck=read_deck(deck),
            rules=Rules.of(rules),
            hands=None if hands is None else read_given_hands(hands),
            seed=whole_number(seed, 0, MAX_SEED, ("seed",), "bad_setup"),
            given_names=_read_names(given_names, count),
        )
        shares, stock = share_out(self.hands or (REST,) * count, self.deck, self.rules.leftover)
        cards = (*stock, *(card for share in shares for card in share.named))
        order = CardOrder(cards, self.rules.ranking, self.rules.suit_order)
        vars(self).update(shares=shares, stock=stock, order=order)
        self._check()

    def with_seed(self, seed: int) -> Self:
        """Give the same setup with another seed, without reading and checking the rest again."""
        other = copy.copy(self)
        vars(other)["seed"] = whole_number(seed, 0, MAX_SEED, ("seed",), "bad_setup")
        return other

    @property
    def names(self) -> tuple[str, ...]:
        """Each seat's name: the one given, or else "Player 1" and so on."""
        return self.given_names or tuple(f"Player {seat}" for seat in range(1, self.players + 1))

    @property
    def dealt(self) -> int:
        """How many cards are in play."""
        return sum(share.size for share in self.shares)

    @property
    def values(self) -> list[int]:
        """The deck's distinct values, lowest first. Where no card is drawn, the deck is the cards given."""
        return sorted({card.value for card in self.order.ranks})

    def to_json(self) -> dict[str, Any]:
        """Give the setup in full, as the API shows and stores it. `Setup(**that)` is the same setup."""
        return {
            "players": list(self.given_names) or self.players,
            "deck": show_deck(self.deck),
            "rules": self.rules.to_json(),
            "hands": self.hands and [show_hand(hand) for hand in self.hands],
            "seed": self.seed,
        }

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        """Let a result hold a setup, and write it as `to_json` does."""
        as_json = core_schema.plain_serializer_function_ser_schema(cls.to_json)
        return core_schema.is_instance_schema(cls, serialization=as_json)

    def _check(self) -> None:
        if (pickups := len(self.rules.pickups(self.players))) != self.players:
            message = f"The pickup list has {pickups} entries for {self.players} players. Give one per seat."
            raise SetupError(message, "bad_rules", ("rules", "pickup"))
        if self.hands is None and self.players > self.deck.size:
            message = f"There are more players ({self.players}) than cards in the deck ({self.deck.size})."
            raise SetupError(message, "bad_players", ("players",))
        if self.dealt > MAX_CARDS:
            message = f"These hands hold {self.dealt:,} cards, and the limit is {MAX_CARDS:,}."
            raise SetupError(message, "too_many_cards", ("hands",))
        if sum(share.size > 0 for share in self.shares) < 2:
            raise SetupError("At least two players must hold cards.", "bad_hands", ("hands",))


def _count_players(players: object, hands: Sequence[object] | None) -> int:
    count = whole_number(players, 2, MAX_PLAYERS, ("players",), "bad_players")
    if hands is not None and len(hands) != count:
        message = f"There are {count} players but {len(hands)} hands. Give one for each."
        raise SetupError(message, "bad_hands", ("hands",))
    return count


def _read_names(given: Sequence[object], players: int) -> tuple[str, ...]:
    names = tuple(read_name(name, ("players", seat)) for seat, name in enumerate(given))
    if names and len(names) != players:
        raise SetupError(f"There are {players} players but {len(names)} names.", "bad_players", ("players",))
    for seat, name in enumerate(names):
        if name in names[:seat]:
            complaint = f"has the name {quoted(name)} twice. Give each player a name of their own."
            raise refusal(("players",), complaint, "bad_players")
    return names


def is_printable(name: str) -> bool:
    """Tell whether a name has something to show, and no control characters."""
    return bool(name.strip()) and not any(unicodedata.category(letter) == "Cc" for letter in name)


def read_name(name: object, loc: Loc) -> str:
    """Check the name of a player or a variant."""
    if not isinstance(name, str) or len(name) > MAX_NAME or not is_printable(name):
        complaint = (
            f"needs printable text of 1 to {MAX_NAME} characters as a name, and this is {shown(name)}."
        )
        raise refusal(loc, complaint)
    return name
