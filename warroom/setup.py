"""A setup: who plays, with which cards, by which rules. Making one checks it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from warroom.cards import MAX_CARDS, Card, Deck
from warroom.errors import SetupError
from warroom.rules import Leftover, Rules

MAX_PLAYERS = 64
MAX_SEED = 2**53 - 1


@dataclass(frozen=True)
class Holding:
    """These cards, filled up to `size` from the deck, all in random order."""

    cards: tuple[Card, ...]
    size: int


Hand = tuple[Card, ...] | Holding | Literal["rest"]
REST: Hand = "rest"


class Allotment(NamedTuple):
    """What one seat is dealt: the cards named for it, and `drawn` more from the shuffled stock."""

    named: tuple[Card, ...]
    drawn: int
    in_order: bool

    @property
    def size(self) -> int:
        return len(self.named) + self.drawn


@dataclass(frozen=True)
class Setup:
    players: int = 2
    deck: Deck = field(default_factory=Deck)
    rules: Rules = field(default_factory=Rules)
    hands: tuple[Hand, ...] | None = None
    seed: int = 0
    shares: tuple[Allotment, ...] = field(init=False, repr=False, compare=False)
    # The deck less the named cards; empty where no card is drawn. What no seat draws is left out of the game.
    stock: tuple[Card, ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self._check_seats()
        if not 0 <= self.seed <= MAX_SEED:
            raise SetupError(f"seed must be 0 to {MAX_SEED}.", loc=("seed",))
        hands = self.hands or (REST,) * self.players
        shares, stock = _share_out(hands, self.deck, self.rules.leftover)
        object.__setattr__(self, "shares", shares)
        object.__setattr__(self, "stock", stock)
        self._check_shares()

    @property
    def dealt(self) -> int:
        """How many cards are in play."""
        return sum(share.size for share in self.shares)

    @property
    def values(self) -> list[int]:
        """The deck's distinct values, lowest first. Where no card is drawn, the deck is the cards given."""
        named = (card for share in self.shares for card in share.named)
        return sorted({card.value for card in (*self.stock, *named)})

    def _check_seats(self) -> None:
        if not 2 <= self.players <= MAX_PLAYERS:
            message = f"War takes 2 to {MAX_PLAYERS} players, not {self.players}."
            raise SetupError(message, "bad_players", ("players",))
        if self.hands is not None and len(self.hands) != self.players:
            message = f"There are {self.players} players but {len(self.hands)} hands. Give one for each."
            raise SetupError(message, "bad_hands", ("hands",))
        if (pickups := len(self.rules.pickups(self.players))) != self.players:
            message = f"The pickup list has {pickups} entries for {self.players} players. Give one per seat."
            raise SetupError(message, "bad_rules", ("rules", "pickup"))

    def _check_shares(self) -> None:
        if self.hands is None and self.players > self.deck.size:
            message = f"There are more players ({self.players}) than cards in the deck ({self.deck.size})."
            raise SetupError(message, "bad_players", ("players",))
        if self.dealt > MAX_CARDS:
            message = f"These hands hold {self.dealt:,} cards, and the limit is {MAX_CARDS:,}."
            raise SetupError(message, "too_many_cards", ("hands",))
        if sum(share.size > 0 for share in self.shares) < 2:
            raise SetupError("At least two players must hold cards.", "bad_hands", ("hands",))


def even_shares(cards: int, seats: int, leftover: Leftover) -> list[int]:
    """How many cards each seat gets when they are dealt one at a time."""
    each, extra = divmod(cards, seats)
    return [each + (leftover == "deal" and seat < extra) for seat in range(seats)]


def _share_out(
    hands: Sequence[Hand], deck: Deck, leftover: Leftover
) -> tuple[tuple[Allotment, ...], tuple[Card, ...]]:
    shares = [_named_share(seat, hand) for seat, hand in enumerate(hands)]
    resting = [seat for seat, hand in enumerate(hands) if hand == "rest"]
    if not resting and not any(share.drawn for share in shares):
        return tuple(shares), ()

    stock = _without_named(deck, shares)
    left = len(stock)
    for seat, share in enumerate(shares):
        if share.drawn > left:
            raise SetupError(
                f"Hand {seat + 1} needs {share.drawn:,} more cards to reach its size, "
                f"but the deck has only {left:,} left.",
                "bad_hands",
                ("hands", seat, "size"),
            )
        left -= share.drawn
    if resting:
        for seat, drawn in zip(resting, even_shares(left, len(resting), leftover), strict=True):
            shares[seat] = Allotment((), drawn, in_order=False)
    return tuple(shares), stock


def _named_share(seat: int, hand: Hand) -> Allotment:
    if isinstance(hand, tuple):
        return Allotment(hand, 0, in_order=True)
    if not isinstance(hand, Holding):
        return Allotment((), 0, in_order=False)
    if hand.size < len(hand.cards):
        message = f"Hand {seat + 1} names {len(hand.cards)} cards, so its size cannot be {hand.size}."
        raise SetupError(message, "bad_hands", ("hands", seat, "size"))
    return Allotment(hand.cards, hand.size - len(hand.cards), in_order=False)


def _without_named(deck: Deck, shares: Sequence[Allotment]) -> tuple[Card, ...]:
    by_rank: defaultdict[str, list[Card]] = defaultdict(list)
    for card in deck.cards():
        by_rank[card.rank].append(card)
    named = [(seat, card) for seat, share in enumerate(shares) for card in share.named]
    # Cards with a suit go first, so that one without cannot take the suit that another asks for.
    for seat, card in sorted(named, key=lambda entry: not entry[1].suit):
        copies = by_rank[card.rank]
        if not copies or (card.suit and card not in copies):
            raise SetupError(
                f"Hand {seat + 1} names {card}, but the deck has no {card} left to give. "
                "Name other cards, or change the deck.",
                "card_not_in_deck",
                ("hands", seat),
            )
        copies.remove(card if card.suit else copies[0])
    return tuple(card for copies in by_rank.values() for card in copies)
