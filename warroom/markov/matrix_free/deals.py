"""Where a game between two shuffled hands begins."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb, prod
from typing import NamedTuple

Copies = tuple[int, ...]  # of each rank, lowest first


class Rank(NamedTuple):
    """Where the copies of one rank are before the deal."""

    first: int  # known to be in seat 1's hand
    second: int
    stock: int

    @property
    def copies(self) -> int:
        return self.first + self.second + self.stock

    @property
    def ways(self) -> list[int]:
        """The ways to deal seat 1 each number of them."""
        return [0] * self.first + [comb(self.stock, drawn) for drawn in range(self.stock + self.second + 1)]


class Deal(NamedTuple):
    """The ranks, lowest first, and how many cards each seat draws from the stock."""

    ranks: tuple[Rank, ...]
    drawn: tuple[int, int]

    @property
    def copies(self) -> Copies:
        return tuple(rank.copies for rank in self.ranks)

    @property
    def states(self) -> int:
        """The ways to split the cards between the seats, the two finished games included."""
        return _count_states(self.copies)

    @property
    def exact_halves(self) -> tuple[Copies, Copies]:
        """The low ranks and the high ranks, cut so that they have about as many states."""
        cuts = ((self.copies[:cut], self.copies[cut:]) for cut in range(len(self.ranks)))
        return min(cuts, key=lambda halves: sum(map(_count_states, halves)))

    @property
    def projected_halves(self) -> tuple[Copies, Copies]:
        cut = (len(self.ranks) + 1) // 2
        return self.copies[:cut], self.copies[cut:]

    @property
    def held(self) -> int:
        """How many cards seat 1 holds after the deal."""
        return self.drawn[0] + sum(rank.first for rank in self.ranks)

    @property
    def is_fair(self) -> bool:
        """Whether the seats could swap without changing anything."""
        return self.drawn[0] == self.drawn[1] and all(rank.first == rank.second for rank in self.ranks)

    @property
    def has_holdings(self) -> bool:
        return any(rank.first or rank.second for rank in self.ranks)


def _count_states(copies: Copies) -> int:
    return prod(count + 1 for count in copies)


def whole_deals(deal: Deal, most: int) -> dict[Deal, float] | None:
    """Split a deal that leaves cards out into deals that leave none out, each with its chance.

    None if there are more than `most` of them. A rank with no card in play is dropped.
    """
    stock, drawn = sum(rank.stock for rank in deal.ranks), sum(deal.drawn)
    ways: Counter[tuple[Rank, ...]] = Counter({(): 1})
    to_come = stock
    for rank in deal.ranks:
        to_come -= rank.stock
        before, ways = ways, Counter()
        for ranks, weight in before.items():
            for dealt in _choices(ranks, rank, drawn, to_come):
                ways[(*ranks, dealt) if dealt.copies else ranks] += weight * comb(rank.stock, dealt.stock)
        if len(ways) > most:
            return None
    return {Deal(ranks, deal.drawn): weight / comb(stock, drawn) for ranks, weight in ways.items()}


def _choices(lower: Sequence[Rank], rank: Rank, drawn: int, to_come: int) -> Iterator[Rank]:
    wanted = drawn - sum(earlier.stock for earlier in lower)
    for stock in range(max(0, wanted - to_come), min(rank.stock, wanted) + 1):
        yield rank._replace(stock=stock)
