"""How large a chain will be, worked out without building it, and how large one may be."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import comb, factorial, perm, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warroom.errors import SetupError
from warroom.markov.explicit.states import Start

Polynomial = NDArray[np.float64]  # entry n is for n cards

# How many shuffled heaps make up a seat's cards, under the pickups that keep no queue.
_HEAPS = {"shuffle_in": 1, "reshuffle": 2}
# Past these, no estimate could bring a chain within reach, or its floats would overflow.
_MOST_CARDS_WEIGHED = 100
_MOST_WARS_WEIGHED = 64
_HOPELESS = 10**12

_BYTES_PER_STATE = 96  # besides its key
_BYTES_PER_TRANSITION = 18
_CHAINS_SHARE_OF_MEMORY = 0.75  # the rest is for Python, Numba and SciPy themselves
_TRANSITIONS_PER_WORK = 32  # that solving may follow
_LEAST_TRANSITIONS_PER_TURN = 40_000  # what a turn of solving costs, however small the chain
_MOST_TURNS = 500_000
_UNITS = ("states", "transitions", "ways for their turns to go")


class Size(NamedTuple):
    states: int
    transitions: int
    branches: int  # that the turns can go; many may make one transition


class ChainTooLargeError(SetupError):
    def __init__(self, why: str, hint: str = "") -> None:
        message = f"{why} Simulate it instead, or take fewer cards. {hint}".strip()
        super().__init__(message, "chain_too_large", ("deck",))


@dataclass(frozen=True)
class Budget:
    memory: int = 2**31  # bytes
    work: int = 12 * 10**9  # in numbers written to keys; the default is a few minutes' worth
    states: int = 2**30

    @property
    def usable_memory(self) -> int:
        return int(self.memory * _CHAINS_SHARE_OF_MEMORY)

    def objection(self, start: Start) -> str:
        """Say why the chain is not expected to fit, or nothing if it is. An unsupported rule is refused."""
        if not start.is_foregone:
            start.check_rules()
        return self._excess(start, estimate(start), "has about", self.work)

    def watch(self, start: Start, size: Size) -> None:
        """Stop a chain that outgrows its estimate. It may take longer than was meant, but no more memory."""
        if excess := self._excess(start, size, "has grown to", 2 * self.work):
            raise ChainTooLargeError(excess)

    def turns(self, transitions: int) -> Iterator[int]:
        """Yield the number of each turn of solving, and stop a chain that takes too many."""
        allowed = self.work * _TRANSITIONS_PER_WORK // max(transitions, _LEAST_TRANSITIONS_PER_TURN)
        yield from range(allowed := min(allowed, _MOST_TURNS))
        raise ChainTooLargeError(f"This game's chain has not settled after {allowed:,} turns.")

    def _excess(self, start: Start, size: Size, has: str, most_work: int) -> str:
        """Say which limit a chain of this size is over, or nothing."""
        memory, per_state = self.usable_memory, _BYTES_PER_STATE + 3 * start.key_size
        limits = Size(
            states=min(memory // per_state, self.states),
            transitions=(memory - size.states * per_state) // _BYTES_PER_TRANSITION,
            branches=most_work // (start.key_size + 8),
        )
        for amount, limit, unit in zip(size, limits, _UNITS, strict=True):
            if amount > limit:
                besides = "" if unit == "states" else f" with {_rounded(amount)} {unit}"
                described = f"{has} {_rounded(size.states)} states{besides}"
                return f"This game's chain {described}, and the limit is {_rounded(limit)}."
        return ""


def _rounded(number: int) -> str:
    return f"{int(float(f'{number:.3g}')):,}" if number < _HOPELESS else f"{Decimal(number):.1e}"


def estimate(start: Start) -> Size:
    """Estimate the size of a chain without building it. The estimate is usually too high."""
    if start.is_foregone:
        return Size(1, 1, 1)  # one game is played through, and none of its states is kept
    copies = list(start.copies.values())
    seats = zip(start.seats, start.rules.pickups(len(start.seats)), strict=True)
    pickups = [pickup for seat, pickup in seats if seat.held]
    dealt = sum(seat.held for seat in start.seats)
    orders = min(factorial(sum(copies)) // prod(map(factorial, copies)), len(copies) ** dealt)
    states = orders * comb(dealt + len(pickups) - 1, dealt)
    if all(pickup in _HEAPS for pickup in pickups):
        heaps = sum(_HEAPS[pickup] for pickup in pickups)
        states = min(states * 3 ** len(pickups), _heap_states(start, heaps))
    else:
        heaps = 0
        if sum(copies) <= _MOST_CARDS_WEIGHED:
            states = int(orders * Fraction(min(_merged(start, pickups), 2 * states / orders))) + 1
    if heaps and states < _HOPELESS:
        transitions, branches = _heap_branching(start, pickups, heaps)
    else:
        transitions = min(2 ** len(pickups), 12) if start.rules.uses_chance else 1.5
        branches = 3 * transitions
    return Size(states, int(states * Fraction(min(transitions, states))), int(states * Fraction(branches)))


def _heap_states(start: Start, heaps: int) -> int:
    """Count the states where hands are heaps in no order, as the ways to share out each rank's copies.

    Cards that are still in a hand which was given in order are not shared out.
    """
    copies = start.copies
    left_out = copies.total() - sum(seat.held for seat in start.seats)
    states = prod(comb(count + heaps - 1, count) for count in copies.values())
    states *= comb(left_out + len(copies) - 1, left_out)
    for seat in start.seats:
        free, share, shares = copies.copy(), 1.0, 1.0
        for rank in reversed(seat.hand if seat.in_order else ()):
            share *= free[rank] / (free[rank] + heaps - 1)
            free[rank] -= 1
            shares += share
        states = int(states * Fraction(shares))
    return states


def _heap_branching(start: Start, pickups: Sequence[str], heaps: int) -> tuple[float, float]:
    """Estimate the transitions and branches from an average state, summed over turns of 0, 1, 2 … wars."""
    copies, burnt = sorted(start.copies.values()), max(start.seating.face_downs)
    fighters = len(pickups) if start.rules.war_players == "all" else 2
    # A winner's own cards matter only if they go to a side pile.
    parting = fighters if "reshuffle" in pickups else fighters - 1
    ranks_held = _subsets(copies, heaps, 1)
    transitions, branches, ties = 0.0, 0.0, float(ranks_held ** (len(pickups) - fighters))
    for wars in range(1 + (sum(seat.held for seat in start.seats) // 2 + burnt) // (burnt + 1)):
        shown = ties * _subsets(copies, heaps, 1) ** fighters
        next_ties = sum(float(_chances_of_holding(count, heaps, 2)[2]) for count in copies)
        for _ in range(2):
            copies = sorted([*copies[:-1], max(0, copies[-1] - 1)])
        more = shown * _subsets(copies, heaps, wars * burnt) ** parting
        laid = _subsets(list(start.copies.values()), heaps, wars * (burnt + 1) + 1)
        transitions += min(more, fighters * laid**parting * ranks_held ** (len(pickups) - fighters))
        branches += max(more, shown)
        ties *= next_ties * (1 if wars else comb(len(pickups), fighters))
        if not ties or branches > _HOPELESS or wars > _MOST_WARS_WEIGHED:
            break
    return transitions, branches


def _chances_of_holding(copies: int, heaps: int, most: int) -> Polynomial:
    """Give the chances that 0, 1, 2 … copies of a rank lie in given heaps, if all sharings are as likely."""
    free = np.maximum(copies - np.arange(most), 0)
    return np.cumprod(np.append(1.0, free / (free + heaps - 1)))


def _subsets(copies: Iterable[int], heaps: int, size: int) -> float:
    """Estimate how many different sets of `size` cards can be drawn from an average heap."""
    return float(_product((_chances_of_holding(count, heaps, size) for count in copies), size)[size])


def _merged(start: Start, pickups: Sequence[str]) -> float:
    """Estimate the states for each order of the cards: its cuts into hands, less those that blocks merge."""
    copies, dealt = list(start.copies.values()), sum(seat.held for seat in start.seats)
    cards = sum(copies)
    # block[n] is the mean of 1 / (the orders of n cards that are drawn from the deck).
    block = _product(([perm(count, n) for n in range(count + 1)] for count in copies), dealt)
    block /= [float(perm(cards, n)) for n in range(dealt + 1)]

    total = 0.0
    for playing in range(2, len(pickups) + 1):
        pots = np.zeros(dealt + 1)
        pots[playing : len(pickups) + 1] = block[playing : len(pickups) + 1]
        if max(copies) > 1:
            war = 2 * (min(start.seating.face_downs) + 1)
            wars = slice(2 + war, None, war) if len(pickups) == 2 else slice(playing + 1, None)
            pots[wars] = block[wars]
            if playing == 2:  # two equal cards are not a pot
                pots[2] -= sum(perm(count, 2) for count in copies) / perm(cards, 2)
        hand = np.max([_hand(pickup, block, pots) for pickup in set(pickups)], axis=0)
        total += comb(len(pickups), playing) * _product([hand] * playing, dealt)[dealt]
    return total


def _hand(pickup: str, block: Polynomial, pots: Polynomial) -> Polynomial:
    """Estimate the states of one hand by its size: what is left of a block, then what the pickup adds."""
    behind = np.ones(len(block))
    if pickup == "random":
        for cards in range(1, len(block)):
            behind[cards] = pots[1 : cards + 1] @ behind[:cards][::-1]
    elif pickup in _HEAPS:
        behind[1:] = block[1:] * (_HEAPS[pickup] - 1)
    else:
        return np.array([0, *behind[1:] * 1.1])
    return _product([[0, *block[1:]], behind], len(block) - 1)


def _product(factors: Iterable[Sequence[float] | Polynomial], degree: int) -> Polynomial:
    """Multiply polynomials, and keep the terms up to this degree."""
    product = np.zeros(degree + 1)
    product[0] = 1
    for factor in factors:
        product = np.convolve(product, np.array(factor, np.float64))[: degree + 1]
    return product
