"""Deals that are listed one by one, such as `K 5 / 2 9 3`, and held as arrays."""

import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Self, TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from warroom.engine.jit.pausing import Pause, never_pause
from warroom.engine.table import Cards
from warroom.errors import SetupError, refusal
from warroom.results.base import Json
from warroom.setup.cards import MAX_CARDS, Card, written
from warroom.setup.decks import Deck
from warroom.setup.notation import parse_card, read_card, read_hands, unclear_integer
from warroom.setup.options import MAX_PLAYERS
from warroom.setup.requests import MAX_DEALS, SimulationRequest

Counts = NDArray[np.int64]
Asked = TypeVar("Asked", bound=SimulationRequest)

BETWEEN_HANDS = re.compile("[/|]")
_DEALS_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class DealList:
    cards: tuple[Card, ...]  # each different card once
    numbers: Cards  # places in `cards`: hand after hand, and deal after deal
    sizes: Counts  # of the hands, by deal and seat

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> Counts:
        """Where each deal begins in `numbers`, and then where the last one ends."""
        return np.concatenate([[0], self.sizes.sum(axis=1).cumsum()])

    def hands(self, index: int) -> tuple[tuple[Card, ...], ...]:
        dealt = map(self.cards.__getitem__, self.numbers[slice(*self.starts[index : index + 2])].tolist())
        return tuple(tuple(islice(dealt, size)) for size in self.sizes[index].tolist())

    def alike(self, indexes: Counts, most_cards: int) -> Iterator[tuple[Counts, Cards]]:
        """Group these deals by the sizes of their hands. Yield each group's places, and a row for each."""
        for group in grouped(self.sizes[indexes]):
            deals = sliding_window_view(self.numbers, width := self.sizes[indexes[group[0]]].sum())
            for places in np.array_split(group, 1 + len(group) * width // most_cards):
                yield places, deals[self.starts[indexes[places]]]

    def deck(self) -> Deck:
        """Give the smallest deck that has the cards of each deal, and deals out as many."""
        copies = np.zeros(len(self.cards), np.int64)
        for first in range(0, len(self), _DEALS_AT_ONCE):
            starts = self.starts[first : first + _DEALS_AT_ONCE + 1]
            keys = np.repeat(np.arange(len(starts) - 1) * len(copies), np.diff(starts))
            held = np.bincount(keys + self.numbers[starts[0] : starts[-1]], minlength=keys[-1] + len(copies))
            copies = np.maximum(copies, held.reshape(-1, len(copies)).max(axis=0))
        # Memory is set aside by the cards that a setup deals, so no listed deal may have more than those.
        most = np.diff(self.starts).max()
        copies[self.cards.index(min(self.cards))] += max(0, most + -most % self.sizes.shape[1] - copies.sum())
        if copies.sum() > MAX_CARDS:
            complaint = f"take a deck of {copies.sum():,} cards between them, and the limit is {MAX_CARDS:,}."
            raise refusal(("deals",), complaint, "too_many_cards")
        return Deck(cards=sorted(self.cards[number] for number in np.repeat(range(len(copies)), copies)))

    def fill(self, asked: Asked) -> Asked:
        """Give the request with the players, the deck and the number of games that these deals imply."""
        deck, players = self.deck(), self.sizes.shape[1]
        if asked.hands or asked.deck not in (None, deck):
            raise refusal(
                ("hands" if asked.hands else "deck",), "cannot go with deals, which give all the cards."
            )
        if "games" in asked.model_fields_set and asked.games != len(self):
            raise refusal(("games",), f"cannot go with deals: each of the {len(self):,} is played once.")
        given = asked.players or players
        if (count := given if isinstance(given, int) else len(given)) != players:
            raise refusal(("players",), f"is {count}, but each deal has {players} hands.", "bad_players")
        return asked.model_copy(update={"players": given, "deck": deck, "games": len(self)})

    def to_json(self) -> Json:
        """Write the deals as JSON data. This is a stored format."""
        return {"cards": written(self.cards), "numbers": self.numbers.tolist(), "sizes": self.sizes.tolist()}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        cards = tuple(map(read_card, data["cards"].split()))
        return cls(cards, np.array(data["numbers"], np.int16), np.array(data["sizes"], np.int64))

    @classmethod
    def read(
        cls,
        deals: Sequence[str],
        *,
        place: Callable[[int], str] = "deals[{}]".format,
        pause: Pause = never_pause,
    ) -> Self:
        """Read deals in their one-line form. `place` names the deal at an index, for an error."""
        if not 1 <= len(deals) <= MAX_DEALS:
            raise refusal(("deals",), f"should list 1 to {MAX_DEALS:,} deals.")
        numbering, numbers, sizes, players = _Numbering(), array("h"), array("q"), 0
        for index, deal in enumerate(deals):
            if index % _DEALS_AT_ONCE == 0:
                pause()
            try:
                hands = numbering.read(deal)
                players = players or len(hands)
                _check_hands(counts := list(map(len, hands)), players)
            except SetupError as error:
                raise SetupError(f"In {place(index)}: {error}", error.code, ("deals", index)) from None
            sizes.fromlist(counts)
            for hand in hands:
                numbers.fromlist(hand)
        return cls(tuple(numbering.cards), np.array(numbers), np.array(sizes).reshape(-1, players))


def with_deals(
    asked: Asked, listed: DealList | None, pause: Pause = never_pause
) -> tuple[Asked, DealList | None]:
    """Read a request's deals, unless they are `listed` already, and fill in what they imply."""
    if asked.deals is not None:
        listed = DealList.read(asked.deals, pause=pause)
    return listed.fill(asked) if listed else asked, listed


def grouped(keys: Counts) -> list[Counts]:
    """Give the places of the rows that are equal, for each different row."""
    order = np.lexsort(keys.T)
    return np.split(order, np.flatnonzero(np.diff(keys[order], axis=0).any(axis=1)) + 1)


class _Numbering(dict[str, int]):
    """Gives each word's card a number. Remembering the words makes a long list quick to read."""

    def __init__(self) -> None:
        self.cards: dict[Card, int] = {}
        # One card of each style of writing, which is enough to tell that two styles are mixed.
        self._styles: dict[tuple[bool, bool], Card] = {}

    def read(self, deal: str) -> list[list[int]]:
        hands = BETWEEN_HANDS.split(deal.replace(",", " "), MAX_PLAYERS)
        if not all(map(str.strip, hands)):
            raise SetupError("A hand is missing. Write [] for a player with no cards.", "bad_hands")
        try:
            return [list(map(self.__getitem__, hand.split(None, MAX_CARDS))) for hand in hands]
        except KeyError:  # brackets, a card of several words, or a mistake
            return [list(map(self._number, hand)) for hand in read_hands(hands)]

    def __missing__(self, word: str) -> int:
        if (card := parse_card(word)) is None:
            raise KeyError(word)
        return self.setdefault(word, self._number(card))

    def _number(self, card: Card) -> int:
        if card not in self.cards:
            self._styles[str(card).isdigit(), 2 <= card.value <= 10] = card
            if unclear := unclear_integer(list(self._styles.values())):
                raise SetupError(unclear[1].replace("a deal", "a list of deals"), "bad_card")
            if len(self.cards) == MAX_CARDS:
                raise SetupError(f"The deals have over {MAX_CARDS:,} different cards.", "too_many_cards")
        return self.cards.setdefault(card, len(self.cards))


def _check_hands(sizes: list[int], players: int) -> None:
    if len(sizes) - sizes.count(0) < 2:
        raise SetupError("At least two players must hold cards, as in K 5 / 2 9 3.", "bad_hands")
    if len(sizes) > MAX_PLAYERS:
        raise SetupError(f"There are more than {MAX_PLAYERS} hands, which is the limit.", "bad_players")
    if len(sizes) != players:
        raise SetupError(f"There are {len(sizes)} hands, and the first deal has {players}.", "bad_hands")
    if sum(sizes) > MAX_CARDS:
        raise SetupError(f"There are more than {MAX_CARDS:,} cards, which is the limit.", "too_many_cards")
