"""An exact solver that merges nothing: the oracle plays every order of every deal, pot and pile."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import permutations, product

import numpy as np

from tests.oracle import Oracle


class _NeedsOrderError(Exception):
    """A pile is about to be shuffled."""


def _orders(cards):
    counts = Counter(permutations(cards))
    return [(order, Fraction(count, counts.total())) for order, count in counts.items()]


class _Turn(Oracle):
    """One turn from a position, with the piles falling as given. The pot is left for the caller."""

    def __init__(self, setup, position, falls):
        self.learn(setup)
        self.hands = [list(hand) for hand, _ in position]
        self.piles = [list(pile) for _, pile in position]
        self.falls, self.pot, self.face_up, self.short_wars = falls, [], set(), 0
        shown = {seat: self.lay(seat, 0) for seat in self.seats if self.held(seat)}
        self.winner = self.fight(shown, [()])

    def lay(self, seat, battle):
        if not self.hands[seat]:
            if seat not in self.falls:
                raise _NeedsOrderError(seat)
            self.hands[seat], self.piles[seat] = list(self.falls[seat]), []
        return super().lay(seat, battle)

    def pickups_of(self, winner):
        hand, pile, pot = (
            tuple(self.hands[winner]),
            tuple(self.piles[winner]),
            [card for *_, card in self.pot],
        )
        match self.pickups[winner]:
            case "random":
                return [((hand + order, ()), chance) for order, chance in _orders(pot)]
            case "reshuffle":
                return [((hand, (*pile, *pot)), 1)]
            case "shuffle_in":
                hands = Counter([hand])
                for card in pot:
                    before, hands = hands, Counter()
                    for cards, count in before.items():
                        for place in range(len(cards) + 1):
                            hands[*cards[:place], card, *cards[place:]] += count
                return [((cards, ()), Fraction(count, hands.total())) for cards, count in hands.items()]
        return [(((*hand, *self.ordered_pot(winner)), ()), 1)]


def _next_positions(setup, position, falls):
    try:
        turn = _Turn(setup, position, falls)
    except _NeedsOrderError as needs:
        [seat] = needs.args
        for order, chance in _orders(position[seat][1]):
            for after, rest in _next_positions(setup, position, {**falls, seat: order}):
                yield after, chance * rest
        return
    winner = turn.winner
    if winner is None:
        yield setup.players, 1
    elif not any(turn.held(seat) for seat in turn.seats if seat != winner):
        yield winner, 1
    else:
        seats = [(tuple(hand), tuple(pile)) for hand, pile in zip(turn.hands, turn.piles, strict=True)]
        for cards, chance in turn.pickups_of(winner):
            yield (*seats[:winner], cards, *seats[winner + 1 :]), chance


def _plain(setup, cards):
    return tuple(cards if setup.rules.suit_order else (card._replace(suit="") for card in cards))


def deals(setup):
    """Every position that the setup can start in, with its chance."""
    found = defaultdict(Fraction)
    for stock, chance in _orders(_plain(setup, setup.stock)):
        hands = []
        for share in setup.shares:
            cards, stock = _plain(setup, share.named) + stock[: share.drawn], stock[share.drawn :]
            hands.append([(cards, 1)] if share.in_order or not share.named else _orders(cards))
        for deal in product(*hands):
            found[tuple((hand, ()) for hand, _ in deal)] += chance * np.prod([chance for _, chance in deal])
    return found


def brute_force(setup, starts=None):
    """The chances of each seat's win, of a draw and of no end; then the mean, the sd and the first lengths.

    By dense linear algebra, which shares nothing with the product's solver.
    """
    starts = starts or deals(setup)
    positions, number, steps = list(starts), {position: n for n, position in enumerate(starts)}, []
    for position in positions:
        steps.append(list(_next_positions(setup, position, {})))
        for after, _ in steps[-1]:
            if isinstance(after, tuple) and after not in number:
                number[after] = len(positions)
                positions.append(after)

    moves, exits = np.zeros((len(positions),) * 2), np.zeros((len(positions), setup.players + 1))
    for source, afters in enumerate(steps):
        for after, chance in afters:
            if isinstance(after, tuple):
                moves[source, number[after]] += chance
            else:
                exits[source, after] += chance
    can_end = exits.any(axis=1)
    while ((moves[:, can_end].any(axis=1)) & ~can_end).any():
        can_end |= moves[:, can_end].any(axis=1)
    moves[~can_end] = 0

    start = np.array([float(starts.get(position, 0)) for position in positions])
    visits = np.linalg.inv(np.eye(len(positions)) - moves)
    outcomes, ending = start @ visits @ exits, exits.sum(axis=1)
    chances, ends = [*outcomes, 1 - outcomes.sum()], outcomes.sum()
    if not can_end[: len(starts)].any():
        return chances, None, None, {}
    mean = start @ visits @ visits @ ending / ends
    square = 2 * start @ visits @ visits @ visits @ ending / ends - mean
    lengths = {}
    for length in range(1, 13):
        lengths[length], start = start @ ending / ends, start @ moves
    return chances, mean, max(0, square - mean**2) ** 0.5, lengths
