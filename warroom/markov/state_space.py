"""The size of a game's state space before anything is merged."""

from collections import Counter
from decimal import Decimal
from math import comb, factorial, perm, prod

from warroom.deals.every_deal import count_deals, equally_likely
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.errors import SetupError
from warroom.markov.explicit.size import Budget
from warroom.markov.solvers import can_solve
from warroom.results.analyses import StateSpace
from warroom.setup.model import Setup

_MOST_PRODUCTS = 600_000  # any deck that is dealt out needs fewer


def state_space(setup: Setup, budget: Budget, *, max_games: int, pause: Pause = never_pause) -> StateSpace:
    try:
        deals = count_deals(setup, pause=pause)
    except SetupError:
        deals = None
    can_list = not setup.rules.uses_chance and deals is not None and deals <= max_games
    return StateSpace(
        positions=_written(count_positions(setup, pause=pause)),
        deals=_written(deals),
        can_solve=can_solve(setup, budget, pause=pause),
        can_enumerate=can_list and equally_likely(setup),
    )


def _written(count: int | None) -> str | None:
    return None if count is None else str(Decimal(count))  # str(int) refuses more than 4,300 digits


def count_positions(setup: Setup, *, pause: Pause = never_pause) -> int | None:
    """Count the positions: each order of the cards in play, cut into hands in each possible way.

    None where cards can leave the game, or where holdings take so much of a large deck, and leave so much,
    that counting would take long.
    """
    if setup.rules.discard or setup.rules.ties == "discard":
        return None
    ranks = setup.order.ranks
    stock = Counter(ranks[card] for card in setup.stock)
    deck = stock + Counter(ranks[card] for share in setup.shares for card in share.named)
    cards, hands = setup.dealt, sum(share.size > 0 for share in setup.shares)
    left_out = deck.total() - cards
    spread = min(left_out, stock.total() - left_out) + 1
    products = spread * sum(min(spread, copies + 1) for copies in stock.values())
    if products * (1 + left_out * max(deck.values()) // 100_000) > _MOST_PRODUCTS:  # long numbers cost more
        return None

    # A choice of cards has cards! / Π kept! orders. weights[n] sums Π copies! / kept! with n cards left out.
    weights, to_come = Counter({0: 1}), stock.total()
    for value, copies in stock.items():
        to_come -= copies
        before, weights, factors = weights, Counter(), dict[int, int]()
        for out, weight in before.items():
            pause()
            for more in range(max(0, left_out - to_come - out), min(copies, left_out - out) + 1):
                if more not in factors:
                    factors[more] = perm(deck[value], more)
                weights[out + more] += weight * factors[more]
    orders = factorial(cards) * weights[left_out] // prod(map(factorial, deck.values()))
    return orders * comb(cards + hands - 1, cards)
