"""Which card beats which: the `ranking` and `suit_order` options, and the ranks that follow from them."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import Literal

from warroom.errors import SetupError, refusal, shown
from warroom.setup.cards import JOKER, MAX_CARDS, SUITS, Card
from warroom.setup.notation import parse_card, split_cards, unbracketed, why_not_a_card
from warroom.setup.options import Word

Ranking = Literal["aces_high", "aces_low", "reversed"] | tuple[str, ...]

RANKING_WORDS = {
    "aces_high": Word("Aces high"),
    "aces_low": Word("Aces low", "aces low"),
    "reversed": Word("The lowest card wins", "the lowest card wins"),
}
_SUIT_LETTERS = str.maketrans("♠♥♦♣shdc", SUITS * 2, " ,")


def read_ranking(given: str | list[str | int]) -> tuple[str, ...]:
    """Check a listed ranking, as text or a list, and return its ranks as they are written in replies."""
    loc, code = ("rules", "ranking"), "bad_rules"
    words = split_cards(unbracketed(given)) if isinstance(given, str) else given
    listed = list(islice(words, MAX_CARDS + 1))
    if isinstance(given, str) and len(listed) == 1 and not parse_card(listed[0]):
        choices = ", ".join(RANKING_WORDS)
        raise refusal(loc, f"cannot be {shown(given)}. Choose from {choices}, or list the ranks.", code)
    if not 1 <= len(listed) <= MAX_CARDS:
        raise refusal(loc, f"should list 1 to {MAX_CARDS:,} ranks, lowest first.", code)
    ranks: dict[int, str] = {}
    for word in listed:
        if (card := parse_card(word)) is None:
            raise refusal(loc, f"should list ranks, lowest first. {why_not_a_card(word)}", code)
        if card.suit:
            raise refusal(
                loc, f"lists {card}, but takes ranks without suits. Use suit_order for those.", code
            )
        if card.value in ranks:
            raise refusal(loc, f"names the value of {card} twice.", code)
        ranks[card.value] = card.rank
    return tuple(ranks.values())


def read_suit_order(given: str) -> str:
    """Check an order of the suits, and return it as four capital letters."""
    letters = given.translate(_SUIT_LETTERS)
    if sorted(letters) != sorted(SUITS):
        complaint = f"cannot be {shown(given)}. Give each of the four suits once, lowest first, such as CDHS."
        raise refusal(("rules", "suit_order"), complaint, "bad_rules")
    return letters


class CardOrder:
    """The cards of a deck in the order in which they beat each other.

    The engine knows a card only by its *rank*: its place in this order, from 0. Cards that no rule tells
    apart share a rank. With `by_suit`, for a formula that names the suit, cards that tie may not.
    The two ends of a listed ranking have ranks even if the deck has no such cards.
    """

    def __init__(self, deck: Iterable[Card], ranking: Ranking, suit_order: str | None, by_suit: bool) -> None:
        self._ranking, self._suit_order, self._by_suit = ranking, suit_order, by_suit
        listed = [] if isinstance(ranking, str) else [card for word in ranking if (card := parse_card(word))]
        self._listed = {card.value: place for place, card in enumerate(listed)}
        keys = {card: self._key(card) for card in dict.fromkeys(deck)}
        places = {place for place, _ in keys.values()}
        by_key = {(end, 0): listed[end] for end in {0, len(listed) - 1} - places if listed}
        by_key |= {key: card for card, key in keys.items()}
        ranks = {key: rank for rank, key in enumerate(sorted(by_key))}
        self.cards = tuple(by_key[key] for key in ranks)
        """One card of each rank, lowest first."""
        self.ranks = {card: ranks[key] for card, key in keys.items()}
        """The rank of each card of the deck."""

    @cached_property
    def written(self) -> list[str]:
        """Each card of the deck as it is written, in the order of `ranks`."""
        return [str(card) for card in self.ranks]

    def _key(self, card: Card) -> tuple[int, int]:
        return self._value_place(card), self._suit_place(card)

    def _value_place(self, card: Card) -> int:
        if self._listed:
            if card.value not in self._listed:
                message = f"The ranking leaves out {card.rank}, which is in the deck. List every value."
                raise SetupError(message, "bad_rules", ("rules", "ranking"))
            return self._listed[card.value]
        if self._ranking == "aces_low" and card.rank == "A":
            return -1
        return -card.value if self._ranking == "reversed" else card.value

    def _suit_place(self, card: Card) -> int:
        if not self._suit_order or card == JOKER:
            return card.suit_number if self._by_suit else 0
        if not card.suit:
            message = f"With a suit_order every card but a joker needs a suit, and the {card} has none."
            raise SetupError(message, "bad_rules", ("rules", "suit_order"))
        return self._suit_order.index(card.suit)
