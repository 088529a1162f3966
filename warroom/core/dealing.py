"""From a setup and an index to the cards that each seat starts with."""

from collections.abc import Callable
from itertools import accumulate

import numpy as np

from warroom.cards import Card
from warroom.compiling.jit import Struct, blank, compiled
from warroom.core.chance import TABLE, game_key, shuffle, stream
from warroom.core.table import Cards, PerCard, PerSeat, copy_cards
from warroom.setup import Setup

# Gives the deals with the indexes from start to stop.
DealSource = Callable[[int, int], Cards]


class _Plan(Struct):
    """A deal is every seat's cards in one row, seat after seat."""

    players: int
    first: PerSeat  # where each seat's cards begin
    mixed: PerSeat  # how many of them are shuffled again, to hide the named among the drawn
    named: PerCard  # the row, with the named cards in place
    any_named: int
    stock_size: int
    stock: PerCard
    shuffled: PerCard
    drawn: int
    places: PerCard  # where each card drawn from the stock goes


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
        plan.stock_size = len(setup.stock)
        plan.stock[: plan.stock_size] = [number(card) for card in setup.stock]
        draws: list[tuple[int, int]] = []
        for seat, (first, share) in enumerate(zip(firsts, shares, strict=True)):
            behind = first + len(share.named)
            if share.named:
                plan.any_named = True
                plan.named[first:behind] = [number(card) for card in share.named]
                plan.mixed[seat] = 0 if share.in_order else share.size
            draws += [(lap, behind + lap) for lap in range(share.drawn)]
        plan.drawn = len(draws)
        plan.places[: len(draws)] = [place for _, place in sorted(draws)]  # one at a time, round the table

    def deal(self, start: int, stop: int) -> Cards:
        """Deal the games with these indexes, a row for each."""
        deals = np.empty((stop - start, self._width), np.int16)
        _deal(self._plan, self._seed, start, deals)
        return deals


@compiled
def _deal(plan: _Plan, seed: int, start: int, deals: Cards) -> None:
    for row in range(len(deals)):
        deal, key = deals[row], game_key(seed, start + row)
        if plan.any_named:
            copy_cards(plan.named, deal, len(deal))
        copy_cards(plan.stock, plan.shuffled, plan.stock_size)
        shuffle(plan.shuffled, plan.stock_size, key, stream(0, TABLE))
        for card in range(plan.drawn):
            deal[np.uint16(plan.places[card])] = plan.shuffled[card]
        if plan.any_named:
            for seat in range(plan.players):
                shuffle(deal[plan.first[seat] :], plan.mixed[seat], key, stream(0, seat + 1))
