"""The hands of a setup: reading them, and working out who gets what."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from warroom.errors import SetupError
from warroom.setup.cards import MAX_CARDS, Card
from warroom.setup.decks import Deck
from warroom.setup.notation import CardList, Cards, read_hands
from warroom.setup.rules import Leftover
from warroom.setup.validation import OBJECT, TEXT, Input, by_shape


class HoldingRequest(Input):
    """A hand that is partly known, in random order."""

    holding: Cards | None = Field(default=None, description="The cards that are known to be in it.")
    size: int | None = Field(
        default=None, ge=0, le=MAX_CARDS, description="Fill it up to this many cards from the deck."
    )


HandRequest = Annotated[
    Annotated[str, TEXT] | CardList | Annotated[HoldingRequest, OBJECT],
    by_shape('cards (as text or a list), an object with "holding", or "rest"'),
]


@dataclass(frozen=True)
class Holding:
    """A hand that has these cards, is filled up to `size` from the deck, and lies in random order."""

    cards: tuple[Card, ...]
    size: int

    def to_input(self) -> dict[str, Any]:
        return {"holding": self.cards, "size": self.size}


Hand = tuple[Card, ...] | Holding | Literal["rest"]
REST: Hand = "rest"

HandLike = str | Sequence[Card | str | int] | Holding | Mapping[str, Any]


class Allotment(NamedTuple):
    """What one seat is dealt: the cards named for it, and `drawn` more from the shuffled stock."""

    named: tuple[Card, ...]
    drawn: int
    in_order: bool

    @property
    def size(self) -> int:
        return len(self.named) + self.drawn


def read_given_hands(hands: Sequence[HandRequest]) -> tuple[Hand, ...]:
    named = [_named_cards(seat, hand) for seat, hand in enumerate(hands)]
    try:
        # All are read together, since what a card means can depend on the rest of the deal.
        cards = read_hands(named)
    except SetupError as error:
        match error.loc:
            case ("hands", int(seat), *place) if isinstance(hands[seat], HoldingRequest):
                error.loc = ("hands", seat, "holding", *place)
        raise
    return tuple(map(_to_hand, hands, cards))


def _is_rest(hand: object) -> bool:
    return isinstance(hand, str) and hand.strip().lower() == "rest"


def _named_cards(seat: int, hand: HandRequest) -> Cards:
    if not isinstance(hand, HoldingRequest):
        return "" if _is_rest(hand) else hand
    if hand.holding is None and hand.size is None:
        raise SetupError(f"Hand {seat + 1} needs a holding, a size or both.", "bad_hands", ("hands", seat))
    return hand.holding or ""


def _to_hand(hand: HandRequest, cards: tuple[Card, ...]) -> Hand:
    if isinstance(hand, HoldingRequest):
        return Holding(cards, len(cards) if hand.size is None else hand.size)
    return REST if _is_rest(hand) else cards


def even_shares(cards: int, seats: int, leftover: Leftover) -> list[int]:
    """Work out how many cards each seat gets when they are dealt one at a time."""
    each, extra = divmod(cards, seats)
    return [each + (leftover == "deal" and seat < extra) for seat in range(seats)]


def share_out(
    hands: Sequence[Hand], deck: Deck, leftover: Leftover
) -> tuple[tuple[Allotment, ...], tuple[Card, ...]]:
    """Work out what each seat is dealt, and the stock that is shuffled to fill the hands."""
    shares = [_named_share(seat, hand) for seat, hand in enumerate(hands)]
    resting = [seat for seat, hand in enumerate(hands) if hand == "rest"]
    if not resting and not any(share.drawn for share in shares):
        return tuple(shares), ()

    stock = _without_named(deck.cards(), shares)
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


def _without_named(deck: list[Card], shares: Sequence[Allotment]) -> tuple[Card, ...]:
    if not (named := [(seat, card) for seat, share in enumerate(shares) for card in share.named]):
        return tuple(deck)
    left = dict(enumerate(deck))
    places: defaultdict[str, list[int]] = defaultdict(list)  # by "A" and by "AS", the last place first
    for place, card in reversed(left.items()):
        for name in {card.rank, str(card)}:
            places[name].append(place)
    # Cards with a suit go first, so that one without cannot take the suit that another asks for.
    for seat, card in sorted(named, key=lambda entry: not entry[1].suit):
        copies = places[str(card)]
        while copies and copies[-1] not in left:
            copies.pop()
        if not copies:
            raise SetupError(
                f"Hand {seat + 1} names {card}, but the deck has no {card} left to give. "
                "Name other cards, or change the deck.",
                "card_not_in_deck",
                ("hands", seat),
            )
        del left[copies.pop()]
    return tuple(left.values())
