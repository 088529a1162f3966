"""From a setup and an index to the cards that each seat starts with."""

from collections.abc import Callable
from itertools import accumulate
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from warroom.engine.chance import TABLE, game_key, shuffle, stream
from warroom.engine.jit.compiling import Struct, blank, compiled
from warroom.engine.jit.interpreting import at_once
from warroom.engine.table import Cards, PerCard, PerSeat, copy_cards
from warroom.setup.cards import MAX_CARDS, Card
from warroom.setup.model import Setup

# Gives the deals with the indexes from start to stop.
DealSource = Callable[[int, int], Cards]


class _Plan(Struct):
    """A deal is every seat's cards in one row, seat after seat."""

    players: int
    first: PerSeat  # where each seat's cards begin
    mixed: PerSeat  # how many of them are shuffled again, to hide the named among the drawn
    any_mixed: int
    stock_size: int
    stock: PerCard
    cards: PerCard  # the stock once shuffled, and then the named cards
    sources: Annotated[NDArray[np.uint16], MAX_CARDS]  # for each place in a deal, its place in `cards`


class Dealer:
    """Deals a setup's shuffled games."""

    def __init__(self, setup: Setup, number: Callable[[Card], int]) -> None:
        """`number` gives the small number that stands for a card in the deals."""
        shares = setup.shares
        *firsts, self._width = accumulate((share.size for share in shares), initial=0)
        self._seed = setup.seed
        self._plan = plan = blank(_Plan)
        plan.players = setup.players
        plan.first[: setup.players] = firsts
        plan.mixed[: setup.players] = [
            share.size if share.named and not share.in_order else 0 for share in shares
        ]
        plan.any_mixed = bool(plan.mixed.any())
        plan.stock_size = len(setup.stock)
        cards = [*setup.stock, *(card for share in shares for card in share.named)]
        plan.cards[: len(cards)] = plan.stock[: len(cards)] = list(map(number, cards))

        # The stock is drawn one card at a time, round the table. The named cards come after all the laps.
        laps = [lap for share in shares for lap in [MAX_CARDS] * len(share.named) + [*range(share.drawn)]]
        drawn = sum(share.drawn for share in shares)
        plan.sources[np.argsort(laps, kind="stable")] = [*range(drawn), *range(len(setup.stock), len(cards))]

    def deal(self, start: int, stop: int) -> Cards:
        """Deal the games with these indexes, a row for each."""
        deals = np.empty((stop - start, self._width), np.int16)
        at_once(_deal, len(deals))(self._plan, self._seed, start, deals)
        return deals


@compiled
def _deal(plan: _Plan, seed: int, start: int, deals: Cards) -> None:
    for row in range(len(deals)):
        deal, key = deals[row], game_key(seed, start + row)
        copy_cards(plan.stock, plan.cards, plan.stock_size)
        shuffle(plan.cards, plan.stock_size, key, stream(0, TABLE))
        for place in range(len(deal)):
            deal[place] = plan.cards[plan.sources[place]]
        if plan.any_mixed:
            for seat in range(plan.players):
                shuffle(deal[plan.first[seat] :], plan.mixed[seat], key, stream(0, seat + 1))
