"""How many rows of values can be dealt, when some cards are named for a hand and the rest are drawn."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, factorial, perm, prod

from app.engine.errors import SetupError

# In products of small numbers: about a second. Holdings that compete for the same values make the count
# a matrix's permanent, for which no quick way is known.
_MOST_WORK = 2_000_000


@dataclass
class OpenHand:
    """A hand in any order: these ranks, and `drawn` more from the stock."""

    named: Counter[int]
    drawn: int


class _Meter:
    def __init__(self) -> None:
        self._work = 0

    def times(self, first: int, second: int, *, extra_work: int = 0) -> int:
        bits = second.bit_length()
        self._work += 1 + extra_work + (first.bit_length() + 8 * bits) * (bits + 64) // 300_000
        if self._work > _MOST_WORK:
            raise SetupError(
                "These holdings can be filled in too many ways to count the deals. "
                'Fill fewer of them from the deck, give the other seats "rest", or simulate.',
                "too_many_deals",
                ("hands",),
            )
        return first * second


def count_rows(hands: Sequence[OpenHand], stock: Counter[int]) -> int:
    """Gives each rank in turn its places. What no hand draws is left out."""
    meter = _Meter()
    orders = prod(_orders(hand.named) for hand in hands if not hand.drawn)
    drawing = [hand for hand in hands if hand.drawn]
    named = dict.fromkeys(rank for hand in drawing for rank in +hand.named)
    by_places = _place_named_ranks(drawing, list(named), stock, meter)
    others = [copies for rank, copies in stock.items() if rank not in named]
    return orders * _fill(by_places, others, meter)


def _orders(cards: Counter[int]) -> int:
    orders, placed = 1, 0
    for copies in cards.values():
        placed += copies
        orders *= comb(placed, copies)
    return orders


def _place_named_ranks(
    hands: Sequence[OpenHand], ranks: list[int], stock: Counter[int], meter: _Meter
) -> dict[int, int]:
    """The ways to place every card of these ranks, by the number of places that stay free."""
    owed = [hand.named.total() for hand in hands]
    to_come = stock.total()
    # A state is the cards that each hand has yet to draw. Hands that are owed nothing share the last entry.
    ways = {(*(hand.drawn for hand in hands), 0): 1}
    for rank in ranks:
        to_come -= stock[rank]
        ways = _pool(ways, owed)
        partial = {(draws, stock[rank]): count for draws, count in ways.items()}
        for seat in (*(seat for seat, cards in enumerate(owed) if cards), len(hands)):
            pooled = seat == len(hands)
            due, own = (0, 0) if pooled else (owed[seat], hands[seat].named[rank])
            before, partial = partial, defaultdict(int)
            for (draws, copies), count in before.items():
                least = max(0, sum(draws) - to_come) if pooled else 0
                for drawn in range(least, min(copies, draws[seat]) + 1):
                    after = (*draws[:seat], draws[seat] - drawn, *draws[seat + 1 :])
                    places = comb(draws[seat] + due, own + drawn)
                    more = meter.times(count, places, extra_work=len(hands) // 3)
                    partial[after, 0 if pooled else copies - drawn] += more
        ways = {draws: count for (draws, _), count in partial.items()}
        owed = [cards - hand.named[rank] for cards, hand in zip(owed, hands, strict=True)]
    return {draws[-1]: count for draws, count in _pool(ways, owed).items()}


def _pool(ways: dict[tuple[int, ...], int], owed: list[int]) -> dict[tuple[int, ...], int]:
    merged: defaultdict[tuple[int, ...], int] = defaultdict(int)
    for draws, count in ways.items():
        apart = [drawn if cards else 0 for drawn, cards in zip(draws[:-1], owed, strict=True)]
        merged[*apart, sum(draws) - sum(apart)] += count
    return merged


def _fill(by_places: dict[int, int], copies: list[int], meter: _Meter) -> int:
    """The ways to fill those free places from ranks with these numbers of copies.

    That is places! / Π (copies − left out)!, summed over what may be left out. Counting by the cards left
    out keeps the numbers small, since they are few as a rule.
    """
    cards = sum(copies)
    fewest, most = cards - max(by_places), cards - min(by_places)
    singles = copies.count(1)
    to_come = cards - singles
    weights = {out: comb(singles, out) for out in range(max(0, fewest - to_come), min(singles, most) + 1)}
    for count in (count for count in copies if count > 1):
        to_come -= count
        before, weights = weights, defaultdict(int)
        for out, weight in before.items():
            for more in range(max(0, fewest - to_come - out), min(count, most - out) + 1):
                weights[out + more] += meter.times(weight, perm(count, more))
    rows = sum(
        meter.times(meter.times(factorial(places), weights[cards - places]), ways)
        for places, ways in by_places.items()
    )
    return rows // prod(map(factorial, copies))
