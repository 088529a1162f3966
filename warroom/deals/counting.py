"""How many rows of values can be dealt, when some cards are named for a hand and the rest are drawn."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, factorial, perm, prod

from warroom.engine.jit.pausing import Pause, never_pause
from warroom.errors import SetupError

# In products of small numbers: about a second. Holdings that compete for the same values make the count
# a matrix's permanent, for which no quick way is known.
_MOST_WORK = 2_000_000
_WORK_BETWEEN_PAUSES = 10_000


@dataclass
class OpenHand:
    """A hand in any order: these ranks, and `drawn` more from the stock."""

    named: Counter[int]
    drawn: int


class _Meter:
    def __init__(self, pause: Pause) -> None:
        self._work = 0
        self._pause, self._next_pause = pause, _WORK_BETWEEN_PAUSES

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
        if self._work >= self._next_pause:
            self._next_pause = self._work + _WORK_BETWEEN_PAUSES
            self._pause()
        return first * second


def count_rows(hands: Sequence[OpenHand], stock: Counter[int], *, pause: Pause = never_pause) -> int:
    """Count the distinct deals of these hands. Cards of the stock that no hand draws are left out.

    Some places are first marked for the named ranks. The free ones can then be filled from the stock in
    free! / Π (copies − those marked or left out)! ways, and the sums below are of that times Π copies!.
    """
    meter = _Meter(pause)
    orders = prod(_orders(hand.named) for hand in hands if not hand.drawn)
    drawing = [hand for hand in hands if hand.drawn]
    named = dict.fromkeys(rank for hand in drawing for rank in +hand.named)
    spare = stock.total() - sum(hand.drawn for hand in drawing)
    marked = _mark_named_ranks(drawing, list(named), stock, spare, meter)
    others = [copies for rank, copies in stock.items() if rank not in named]
    spares = [spare for _, spare in marked]
    weights = _leave_out(others, min(spares), max(spares), meter)
    by_free: defaultdict[int, int] = defaultdict(int)
    for (free, spare), ways in marked.items():
        by_free[free] += meter.times(weights.get(spare, 0), ways)
    rows = sum(meter.times(factorial(free), ways) for free, ways in by_free.items())
    return orders * rows // prod(map(factorial, stock.values()))


def _orders(cards: Counter[int]) -> int:
    orders, placed = 1, 0
    for copies in cards.values():
        placed += copies
        orders *= comb(placed, copies)
    return orders


def _mark_named_ranks(
    hands: Sequence[OpenHand], ranks: list[int], stock: Counter[int], spare: int, meter: _Meter
) -> dict[tuple[int, int], int]:
    """Count the ways to deal the ranks that hands name, by the places and the spare cards that remain.

    By inclusion and exclusion: the hands with at least n of a rank are counted by marking n + extra places
    for it, with the weight (−1)^extra · C(n + extra − 1, extra). So a rank concerns only hands that name it.
    """
    owed = [hand.named.total() for hand in hands]
    # Each hand's free places. Hands that are owed nothing more need not be told apart, and share the last.
    ways = {((*(hand.drawn for hand in hands), 0), spare): 1}
    for rank in ranks:
        partial = {(free, spare, stock[rank]): count for (free, spare), count in ways.items()}
        for seat, hand in enumerate(hands):
            if not (own := hand.named[rank]):
                continue
            owed[seat] -= own
            before, partial = partial, defaultdict(int)
            for (free, spare, copies), count in before.items():
                for extra in range(min(copies, free[seat]) + 1):
                    after = list(free)
                    after[seat] = 0
                    after[seat if owed[seat] else -1] += free[seat] - extra
                    places = comb(free[seat] + owed[seat] + own, own + extra)
                    weight = (-1) ** extra * comb(own + extra - 1, extra) * places
                    more = meter.times(count, weight, extra_work=len(hands) // 3)
                    partial[tuple(after), spare, copies - extra] += more
        ways = defaultdict(int)
        for (free, spare, copies), count in partial.items():
            for out in range(max(0, copies - sum(free)), min(copies, spare) + 1):
                ways[free, spare - out] += meter.times(count, perm(stock[rank], stock[rank] - copies + out))
    by_total: defaultdict[tuple[int, int], int] = defaultdict(int)
    for (free, spare), count in ways.items():
        by_total[sum(free), spare] += count
    return by_total


def _leave_out(copies: list[int], fewest: int, most: int, meter: _Meter) -> dict[int, int]:
    """For each number of cards left out of ranks with these copies: the sum of Π copies! / (those kept)!."""
    singles = copies.count(1)
    to_come = sum(copies) - singles
    weights = {out: comb(singles, out) for out in range(max(0, fewest - to_come), min(singles, most) + 1)}
    for count in (count for count in copies if count > 1):
        to_come -= count
        before, weights = weights, defaultdict(int)
        for out, weight in before.items():
            for more in range(max(0, fewest - to_come - out), min(count, most - out) + 1):
                weights[out + more] += meter.times(weight, perm(count, more))
    return weights
