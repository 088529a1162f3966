"""The size of a game's state space before anything is merged."""

from collections import Counter
from math import comb

from app.engine.setup import Setup
from app.engine.structure.counting import OpenHand, count_rows


def count_positions(setup: Setup) -> int:
    """The orders, by values, of the cards that may be in play, times the ways to cut them into hands."""
    named = Counter(card.value for share in setup.shares for card in share.named)
    in_play = OpenHand(named, sum(share.drawn for share in setup.shares))
    orders = count_rows([in_play], Counter(card.value for card in setup.stock))
    cards, hands = named.total() + in_play.drawn, sum(share.size > 0 for share in setup.shares)
    return orders * comb(cards + hands - 1, cards)
