"""Every distinct deal of a setup, by ranks, numbered in dictionary order from seat 1's top card.

Where cards are left out, or drawn into a holding, some may come up more often than others.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from warroom.deals.counting import OpenHand, count_rows
from warroom.engine.dealing import DealSource
from warroom.engine.jit.compiling import compiled, inlined
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.engine.table import Cards, copy_cards
from warroom.errors import SetupError
from warroom.setup.cards import Card
from warroom.setup.model import Setup

Counts = NDArray[np.int64]


def count_deals(setup: Setup, *, pause: Pause = never_pause) -> int:
    """Count a setup's distinct deals.

    Raises SetupError where many holdings draw on a deck in so many ways that counting would take long.
    """
    hands, stock = _open_hands(setup)
    return count_rows(list(hands.values()), stock, pause=pause)


def equally_likely(setup: Setup) -> bool:
    """Whether a shuffle gives each distinct deal as often as any other.

    A deal's weight is a product over hands and ranks. The k-th card of a rank that a hand draws multiplies it
    by (named + k) / k, and the k-th that is left out by 1 / k. All weights are equal just if no such factor
    changes over the k that can occur, and any two ranks' factors stand in the same ratio in every hand.
    """
    hands, stock = _open_hands(setup)
    total = stock.total()
    takers: list[tuple[int, Counter[int] | None]] = [(h.drawn, h.named) for h in hands.values() if h.drawn]
    if left_out := total - sum(drawn for drawn, _ in takers):
        takers.append((left_out, None))
    if len(takers) < 2 or len(stock) < 2:
        return True
    ratios = set()
    for drawn, named in takers:
        factors = []
        for rank, copies in stock.items():
            varying = range(max(0, drawn + copies - total) + 1, min(drawn, copies) + 1)
            factor, *others = {Fraction(1 if named is None else named[rank] + k, k) for k in varying[:2]}
            if others:
                return False
            factors.append(factor)
        ratios.add(tuple(factor / factors[0] for factor in factors))
    return len(ratios) == 1


def every_deal(setup: Setup, *, pause: Pause = never_pause) -> DealSource:
    refuse_chance(setup)
    return _Deals(setup, pause).deal


def setup_of_deal(setup: Setup, index: int, *, pause: Pause = never_pause) -> Setup:
    """Give a setup with every hand written out, which plays the game of that deal."""
    row = every_deal(setup, pause=pause)(index, index + 1)[0].tolist()
    hands = hands_of_deal(setup, row)
    # Given hands are their own deck. With an end of the real one left out, no card may take over its part.
    cards = setup.order.cards
    has_both_ends = {cards[0].value, cards[-1].value} <= {cards[rank].value for rank in row}
    upsets = setup.rules.lowest_beats_highest and has_both_ends
    return replace(setup, hands=hands, rules=replace(setup.rules, lowest_beats_highest=upsets))


def refuse_chance(setup: Setup) -> None:
    if setup.rules.uses_chance:
        raise SetupError(
            "Every deal can be played once only if no pickup uses chance. Choose a fixed pickup, such as "
            "winner_first, or post this setup to /v1/analyses for its exact answer.",
            "uses_chance",
            ("rules", "pickup"),
        )


def hands_of_deal(setup: Setup, row: list[int]) -> tuple[tuple[Card, ...], ...]:
    """Turn a deal, which is a row of ranks, into hands of the setup's own cards."""
    stock, dealt = _by_rank(setup, setup.stock), iter(row)
    hands = []
    for share in setup.shares:
        named = _by_rank(setup, share.named)
        hands.append(tuple((named[rank] or stock[rank]).pop(0) for rank in islice(dealt, share.size)))
    return tuple(hands)


def _by_rank(setup: Setup, cards: tuple[Card, ...]) -> defaultdict[int, list[Card]]:
    by_rank = defaultdict(list)
    for card in cards:
        by_rank[setup.order.ranks[card]].append(card)
    return by_rank


def _open_hands(setup: Setup) -> tuple[dict[int, OpenHand], Counter[int]]:
    """Give the hands that can lie in more than one order, by seat, and the stock."""
    rank = setup.order.ranks
    hands = {}
    for seat, share in enumerate(setup.shares):
        named = Counter(rank[card] for card in share.named)
        if share.drawn or (len(named) > 1 and not share.in_order):
            hands[seat] = OpenHand(named, share.drawn)
    return hands, Counter(rank[card] for card in setup.stock)


class _Deals:
    """A place takes a card named for its hand while there is one of that rank, and else one from the stock.

    So each row is made in one way only, and any beginning can be completed.
    """

    def __init__(self, setup: Setup, pause: Pause) -> None:
        self._setup, self._pause = setup, pause
        self._count = count_deals(setup, pause=pause)
        rank = setup.order.ranks
        hands, stock = _open_hands(setup)
        row: list[int] = []
        places = []
        for seat, share in enumerate(setup.shares):
            if seat in hands:
                places += [(len(row) + place, seat) for place in range(share.size)]
            row += [rank[card] for card in share.named] + [0] * share.drawn
        self._row = np.array(row, np.int16)
        self._places = np.array(places, np.int64).reshape(-1, 2)
        # A line for each seat: its named cards by rank, then its draws. The last line is the stock.
        self._supply = np.zeros((setup.players + 1, len(setup.order.cards) + 1), np.int64)
        self._supply[-1, list(stock)] = list(stock.values())
        for seat, hand in hands.items():
            self._supply[seat, [*hand.named, -1]] = [*hand.named.values(), hand.drawn]
        self._next: dict[int, Cards] = {}  # so that a batch goes on from where the last one stopped

    def deal(self, start: int, stop: int) -> Cards:
        if not 0 <= start < stop <= self._count:
            raise IndexError(f"There are no deals from {start} to {stop}.")
        row = self._next.pop(start, None)
        if row is None:
            row = self._find(start)
        deals = np.empty((stop - start, len(row)), np.int16)
        _step_through(row, self._places, self._supply.copy(), deals)
        self._next = {stop: row}
        return deals

    def _find(self, index: int) -> Cards:
        hands, stock = _open_hands(self._setup)
        row = self._row.copy()
        deals = self._count  # that begin as the row does so far
        for place, seat in self._places.tolist():
            self._pause()
            hand, left = hands[seat], stock.total()
            # Where all that is left is drawn, each card of the stock comes next in as many deals.
            is_plain = left == sum(other.drawn for other in hands.values()) and not any(
                other.named.total() for other in hands.values()
            )
            counted: dict[tuple[int, ...], int] = {}  # ranks that are in like supply leave as many deals
            for rank in sorted(+hand.named + stock if hand.drawn else +hand.named):
                supply = (stock[rank], *(other.named[rank] for other in hands.values()))
                source, draws = (hand.named, 0) if hand.named[rank] else (stock, 1)
                source[rank] -= 1
                hand.drawn -= draws
                if is_plain:
                    counted[supply] = deals * (stock[rank] + 1) // left
                elif supply not in counted:
                    counted[supply] = count_rows(list(hands.values()), stock, pause=self._pause)
                if index < counted[supply]:
                    row[place], deals = rank, counted[supply]
                    break
                index -= counted[supply]
                source[rank] += 1
                hand.drawn += draws
        return row


@compiled
def _step_through(row: Cards, places: Counts, supply: Counts, deals: Cards) -> None:
    """Fill `deals` from `row` on, and leave `row` at the deal after them."""
    ranks = supply.shape[1] - 1
    for n in range(len(places)):
        _take(supply, places[n, 1], row[places[n, 0]])
    for deal in range(len(deals)):
        copy_cards(row, deals[deal], len(row))
        # Take cards back from the end until a place can have a higher one, then lay the lowest that fit.
        n, rank = len(places), ranks
        while n and rank == ranks:
            n -= 1
            _put_back(supply, places[n, 1], row[places[n, 0]])
            rank = _lowest_from(supply, places[n, 1], row[places[n, 0]] + 1)
        if rank == ranks:
            return
        for later in range(n, len(places)):
            if later > n:
                rank = _lowest_from(supply, places[later, 1], 0)
            row[places[later, 0]] = rank
            _take(supply, places[later, 1], rank)


@inlined
def _take(supply: Counts, seat: int, rank: int) -> None:
    """Take a card for a seat. Its count of that rank goes below zero for each one drawn from the stock."""
    supply[seat, rank] -= 1
    if supply[seat, rank] < 0:
        supply[seat, -1] -= 1
        supply[-1, rank] -= 1


@inlined
def _put_back(supply: Counts, seat: int, rank: int) -> None:
    if supply[seat, rank] < 0:
        supply[seat, -1] += 1
        supply[-1, rank] += 1
    supply[seat, rank] += 1


@inlined
def _lowest_from(supply: Counts, seat: int, rank: int) -> int:
    """Find the first rank from this one on that the seat can take, or else give the number of ranks."""
    may_draw = supply[seat, -1] > 0
    while rank < supply.shape[1] - 1 and supply[seat, rank] <= 0 and not (may_draw and supply[-1, rank]):
        rank += 1
    return rank
