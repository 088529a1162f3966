"""The deck and the hands of a setup: reading them as the API takes them, and working out who gets what."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from warroom.errors import Loc, SetupError
from warroom.setup.cards import MAX_CARDS, Card, Deck, ListedDeck
from warroom.setup.checks import as_list, known_fields, refusal, whole_number
from warroom.setup.notation import read_hands
from warroom.setup.rules import Leftover

DECK_FIELDS = ("ranks", "suits", "jokers", "cards")


@dataclass(frozen=True)
class Holding:
    """A hand that has these cards, is filled up to `size` from the deck, and lies in random order."""

    cards: tuple[Card, ...]
    size: int


Hand = tuple[Card, ...] | Holding | Literal["rest"]
REST: Hand = "rest"

CardsLike = str | Sequence[Card | str | int]
HandLike = CardsLike | Holding | Mapping[str, Any]
DeckLike = Deck | ListedDeck | Mapping[str, Any]


class Allotment(NamedTuple):
    """What one seat is dealt: the cards named for it, and `drawn` more from the shuffled stock."""

    named: tuple[Card, ...]
    drawn: int
    in_order: bool

    @property
    def size(self) -> int:
        return len(self.named) + self.drawn


def read_deck(given: DeckLike | None) -> Deck | ListedDeck:
    """Read a deck as the API takes it: `ranks`, `suits` and `jokers`, or else a list of `cards`."""
    if isinstance(given, Deck | ListedDeck):
        return given
    fields = known_fields({} if given is None else given, DECK_FIELDS, ("deck",))
    fields = {name: value for name, value in fields.items() if value is not None}
    if (cards := fields.pop("cards", None)) is None:
        return Deck(**fields)
    for name in fields:
        raise refusal(("deck", name), "cannot go with cards, which is the whole deck.", "bad_deck")
    try:
        return ListedDeck(*_read_cards([_checked(cards, ("deck", "cards"))]))
    except SetupError as error:
        message = str(error).replace("Hand 1,", "The deck,").replace("These hands hold", "This deck has")
        raise SetupError(message, error.code, ("deck", "cards", *error.loc[2:])) from None


def show_deck(deck: Deck | ListedDeck) -> dict[str, Any]:
    """Write a deck as the API shows it."""
    shape = {"cards": list(map(str, deck.listed))} if isinstance(deck, ListedDeck) else vars(deck)
    return dict.fromkeys(DECK_FIELDS) | shape


def read_given_hands(given: Sequence[HandLike]) -> tuple[Hand, ...]:
    """Read each seat's hand as the API takes it: cards, a dict with `holding` and `size`, or "rest"."""
    hands = [
        {"holding": hand.cards, "size": hand.size} if isinstance(hand, Holding) else hand for hand in given
    ]
    named = [_named_cards(seat, hand) for seat, hand in enumerate(hands)]
    try:
        # All are read together, since what a card means can depend on the rest of the deal.
        cards = _read_cards(named)
    except SetupError as error:
        match error.loc:
            case ("hands", int(seat), *place) if isinstance(hands[seat], Mapping):
                error.loc = ("hands", seat, "holding", *place)
        raise
    return tuple(_to_hand(seat, hand, cards[seat]) for seat, hand in enumerate(hands))


def show_hand(hand: Hand) -> list[str] | dict[str, Any] | str:
    """Write a hand as the API shows it."""
    if isinstance(hand, Holding):
        return {"holding": list(map(str, hand.cards)), "size": hand.size}
    return hand if hand == "rest" else list(map(str, hand))


def _is_rest(hand: object) -> bool:
    return isinstance(hand, str) and hand.strip().lower() == "rest"


def _named_cards(seat: int, hand: object) -> CardsLike:
    if not isinstance(hand, Mapping):
        return () if _is_rest(hand) else _checked(hand, ("hands", seat))
    holding = known_fields(hand, ("holding", "size"), ("hands", seat)).get("holding")
    if holding is None and hand.get("size") is None:
        raise SetupError(f"Hand {seat + 1} needs a holding, a size or both.", "bad_hands", ("hands", seat))
    return () if holding is None else _checked(holding, ("hands", seat, "holding"))


def _checked(cards: object, loc: Loc) -> CardsLike:
    if isinstance(cards, Card):
        return (cards,)
    return cards if isinstance(cards, str) else as_list(cards, loc, "bad_card")


def _read_cards(hands: Sequence[CardsLike]) -> list[tuple[Card, ...]]:
    """Read what is written. Hands made only of `Card` objects cannot be unclear, and stay as they are."""
    objects = [tuple(card for card in hand if isinstance(card, Card)) for hand in hands]
    if all(len(cards) == len(hand) for cards, hand in zip(objects, hands, strict=True)):
        return objects
    return read_hands([hand if isinstance(hand, str) else list(map(str, hand)) for hand in hands])


def _to_hand(seat: int, hand: object, cards: tuple[Card, ...]) -> Hand:
    if not isinstance(hand, Mapping):
        return REST if _is_rest(hand) else cards
    size = len(cards) if hand.get("size") is None else hand["size"]
    return Holding(cards, whole_number(size, 0, MAX_CARDS, ("hands", seat, "size"), "bad_hands"))


def even_shares(cards: int, seats: int, leftover: Leftover) -> list[int]:
    """Work out how many cards each seat gets when they are dealt one at a time."""
    each, extra = divmod(cards, seats)
    return [each + (leftover == "deal" and seat < extra) for seat in range(seats)]


def share_out(
    hands: Sequence[Hand], deck: Deck | ListedDeck, leftover: Leftover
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
