"""Noticing that the hands of a file may belong to several games."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby, pairwise

from warroom.deals.files.layouts import WrittenHand
from warroom.setup.cards import Card


def number_of_games(hands: Sequence[Sequence[Card]], seats: Sequence[WrittenHand]) -> int:
    """Count the games that these hands look like: by their spacing or, if they have no names, their cards."""
    return max(_by_spacing(seats), 1 if seats[0].name else _by_cards(hands))


def _by_spacing(seats: Sequence[WrittenHand]) -> int:
    """Count the blocks of two or more hands that blank lines or comments set apart."""
    hands = [seat.words for seat in seats if seat.words]
    gaps = [below[0].number - above[-1].number for above, below in pairwise(hands)]
    usual = max(min(gaps), 0)  # hands in columns overlap
    return sum(is_usual for is_usual, _ in groupby(gap <= usual for gap in gaps))


def _by_cards(hands: Sequence[Sequence[Card]]) -> int:
    """Count the equal groups of hands that each look like a deal from a deck of its own."""
    suited = [card for card in chain(*hands) if card.suit]
    repeats = len(set(suited)) < len(suited)
    for players in range(2, len(hands) // 2 + 1):
        if len(hands) % players:
            continue
        games = [Counter(chain(*hands[seat : seat + players])) for seat in range(0, len(hands), players)]
        no_repeats_within = all(game[card] == 1 for game in games for card in game if card.suit)
        if all(game == games[0] for game in games) or (repeats and no_repeats_within):
            return len(games)
    return 1
