"""A setup: who plays, with which cards, by which rules. Making one checks it."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pydantic_core import CoreSchema, core_schema

from warroom.errors import SetupError, refusal
from warroom.setup.cards import MAX_CARDS, Card
from warroom.setup.decks import Deck
from warroom.setup.hands import REST, Allotment, Hand, HandLike, read_given_hands, share_out
from warroom.setup.pickups import MAX_COUNTED_CARDS, MAX_COUNTED_PLAYERS
from warroom.setup.ranking import CardOrder
from warroom.setup.requests import MAX_SEED, SetupRequest
from warroom.setup.rules import DefaultLimit, Rules, RulesLike
from warroom.setup.validation import as_input, whole_number

DeckLike = Deck | Mapping[str, Any]


@dataclass(frozen=True, init=False)
class Setup:
    """Everything that decides a game but its index. It takes the same values as the API's setup.

    >>> Setup(hands=["A A A A", "rest", "rest"], rules="bicycle").dealt
    52
    """

    players: int
    deck: Deck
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
        given = {"players": given_names or players, "deck": deck, "rules": rules, "hands": hands}
        asked = SetupRequest.read(given | {"seed": seed})
        names = tuple(asked.players) if isinstance(asked.players, list) else ()
        count = asked.players if isinstance(asked.players, int) else len(names or asked.hands or ()) or 2
        if asked.hands and len(asked.hands) != count:
            message = f"There are {count} players but {len(asked.hands)} hands. Give one for each."
            raise SetupError(message, "bad_hands", ("hands",))
        deck, rules = asked.deck or Deck(), Rules.of(asked.rules)
        if deck.listed is not None:
            deck = Deck(cards=deck.cards())
        held = asked.hands and read_given_hands(asked.hands)
        shares, stock = share_out(held or (REST,) * count, deck, rules.leftover)
        if isinstance(rules.max_turns, DefaultLimit):
            rules = replace(rules, max_turns=DefaultLimit.of(cards=sum(share.size for share in shares)))
        cards = (*stock, *(card for share in shares for card in share.named))
        order = CardOrder(cards, rules.ranking, rules.suit_order, by_suit=rules.names_any("suit"))
        vars(self).update(players=count, deck=deck, rules=rules, hands=held, seed=asked.seed or 0)
        vars(self).update(given_names=names, shares=shares, stock=stock, order=order)
        self._check()

    def with_seed(self, seed: int) -> Self:
        """Give the same setup with another seed, without reading and checking the rest again."""
        other = copy.copy(self)
        vars(other)["seed"] = whole_number(seed, 0, MAX_SEED, ("seed",))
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
        return self.to_input() | {"deck": self.deck.model_dump(), "rules": self.rules.to_json()}

    def to_input(self) -> dict[str, Any]:
        """Give arguments that make this setup, to be changed in part."""
        players, hands = list(self.given_names) or self.players, as_input(self.hands)
        return {"players": players, "deck": self.deck, "rules": self.rules, "hands": hands, "seed": self.seed}

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        """Let a result hold a setup, and write it as `to_json` does."""
        as_json = core_schema.plain_serializer_function_ser_schema(cls.to_json)
        return core_schema.is_instance_schema(cls, serialization=as_json)

    def _check(self) -> None:
        if (pickups := len(self.rules.pickups(self.players))) != self.players:
            message = f"The pickup list has {pickups} entries for {self.players} players. Give one per seat."
            raise SetupError(message, "bad_rules", ("rules", "pickup"))
        for option, formula in self.rules.formulas():
            if formula.can_overflow(self.values[-1] if self.values else 0):
                raise refusal(
                    ("rules", option), "could pass 2^62 with these cards. Use smaller numbers.", "bad_rules"
                )
        if self.hands is None and self.players > self.deck.size:
            message = f"There are more players ({self.players}) than cards in the deck ({self.deck.size})."
            raise SetupError(message, "bad_players", ("players",))
        if self.dealt > MAX_CARDS:
            message = f"These hands hold {self.dealt:,} cards, and the limit is {MAX_CARDS:,}."
            raise SetupError(message, "too_many_cards", ("hands",))
        if sum(share.size > 0 for share in self.shares) < 2:
            raise SetupError("At least two players must hold cards.", "bad_hands", ("hands",))
        if self.rules.has_counter and (self.players > MAX_COUNTED_PLAYERS or self.dealt > MAX_COUNTED_CARDS):
            message = (
                f"A counter plays with at most {MAX_COUNTED_PLAYERS} players and {MAX_COUNTED_CARDS} cards, "
                f"and this game has {self.players} players and {self.dealt:,} cards."
            )
            raise SetupError(message, "unsupported_rule", ("rules", "pickup"))
