from collections import Counter
from dataclasses import replace
from itertools import permutations, product
from math import comb, factorial, perm

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from warroom.batch.batches import BatchPlayer
from warroom.deals.every_deal import count_deals, every_deal, setup_of_deal
from warroom.engine.rows import STATUSES
from warroom.engine.table import Seating
from warroom.errors import SetupError
from warroom.game import Game
from warroom.setup.cards import Card
from warroom.setup.decks import Deck
from warroom.setup.hands import Holding
from warroom.setup.model import Setup
from warroom.setup.rules import PRESETS, Rules

FIXED = Rules(pickup="winner_first")
BATAILLE = PRESETS["bataille"].rules
ACE, KING, QUEEN = (Card.standard(value) for value in (14, 13, 12))


def by_brute_force(setup):
    rank = {value: rank for rank, value in enumerate(setup.values)}
    stock = [rank[card.value] for card in setup.stock]
    deals = set()
    for draw in set(permutations(stock, sum(share.drawn for share in setup.shares))):
        drawn, orders = iter(draw), []
        for share in setup.shares:
            hand = [rank[card.value] for card in share.named] + [next(drawn) for _ in range(share.drawn)]
            orders.append([hand] if share.in_order else set(permutations(hand)))
        deals.update(tuple(card for hand in hands for card in hand) for hands in product(*orders))
    return sorted(map(list, deals))


@st.composite
def small_setups(draw):
    deck = draw(st.builds(Deck, st.integers(1, 4), st.integers(1, 3), st.integers(0, 1)))
    assume(3 <= deck.size <= 7)
    cards = draw(st.permutations(deck.cards()))
    hands = []
    for _ in range(draw(st.integers(2, 3))):
        named = tuple(cards.pop() for _ in range(min(len(cards), draw(st.integers(0, 2)))))
        holding = Holding(named, len(named) + draw(st.integers(0, 2)))
        hands.append(draw(st.sampled_from([holding, holding, "rest", named])))
    rules = replace(FIXED, leftover=draw(st.sampled_from(["remove", "deal"])))
    try:
        return Setup(len(hands), deck, rules, tuple(hands))
    except SetupError:
        assume(False)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(small_setups(), st.data())
def test_each_distinct_deal_comes_once_from_any_start(setup, data):
    expected = by_brute_force(setup)
    assert count_deals(setup) == len(expected)
    deal = every_deal(setup)
    assert deal(0, len(expected)).tolist() == expected
    start = data.draw(st.integers(0, len(expected) - 1))
    assert [deal(n, n + 1)[0].tolist() for n in range(start, len(expected))] == expected[start:]


@pytest.mark.parametrize(
    ("setup", "deals"),
    [
        (Setup(), factorial(52) // 24**13),
        (Setup(3), factorial(52) // 24**13),  # the card left out is the one that is missing
        (Setup(deck=Deck(4, 4)), 63_063_000),
        (Setup(63, Deck(4096, 1)), perm(4096, 4095)),
        (Setup(54, Deck(4096, 1)), perm(4096, 4050)),
        (Setup(54, Deck(2, 2048)), sum(comb(4050, kings) for kings in range(2002, 2049))),
        (Setup(hands=(Holding((ACE,) * 4, 4), "rest")), factorial(48) // 24**12),
        (Setup(hands=(Holding((ACE,) * 4, 26), "rest")), comb(26, 4) * factorial(48) // 24**12),
        (
            Setup(hands=(Holding((ACE,), 26), "rest")),
            (comb(52, 4) - comb(26, 4)) * factorial(48) // 24**12,
        ),
        (
            Setup(13, Deck(4, 13), hands=(Holding((ACE,), 4),) * 13),
            4**13 * factorial(39) // factorial(13) ** 3,
        ),
        (
            Setup(4, hands=(*[Holding((ACE,), 13)] * 3, "rest")),
            (13**4 + 3 * comb(13, 2) * 13**2) * factorial(48) // 24**12,
        ),
        (
            Setup(64, Deck(64, 64), hands=(Holding((Card.integer(64),), 64), *["rest"] * 63)),
            (comb(4096, 64) - comb(4032, 64)) * factorial(4032) // factorial(64) ** 63,
        ),
    ],
    ids=lambda value: "",
)
def test_large_counts_have_their_closed_forms(setup, deals):
    assert count_deals(setup) == deals


def test_holdings_too_tangled_to_count_are_refused():
    hands = tuple(Holding((Card.integer(seat + 1),), 64) for seat in range(64))
    with pytest.raises(SetupError, match="too many ways"):
        count_deals(Setup(64, Deck(64, 64), FIXED, hands))


def test_enumerating_needs_a_fixed_pickup():
    setup = Setup(deck=Deck(2, 4), rules=BATAILLE)
    by_chance = replace(setup, rules=Rules(pickup=("last_first", "reshuffle")))
    with pytest.raises(SetupError, match="analyses"):
        every_deal(by_chance)


@pytest.mark.parametrize("index", [-1, 70])
def test_there_is_no_deal_outside_the_count(index):
    with pytest.raises(IndexError):
        setup_of_deal(Setup(deck=Deck(2, 4), rules=BATAILLE), index)


@pytest.mark.parametrize(
    "setup",
    [
        Setup(deck=Deck(5, 1), rules=replace(FIXED, lowest_beats_highest=True)),
        Setup(3, Deck(3, 2), BATAILLE, (Holding((ACE,), 2), (KING, QUEEN), "rest")),
    ],
)
def test_the_setup_of_a_deal_plays_the_same_game(setup):
    rows = (
        BatchPlayer(Seating.of(setup), 0, cycle_starts=True)
        .play(every_deal(setup), 0, count_deals(setup))
        .rows
    )
    for index, row in enumerate(rows):
        replay = setup_of_deal(setup, index)
        suited = Counter(card for hand in replay.hands for card in hand if card.suit)
        assert suited <= Counter(setup.deck.cards())
        game = Game(replay)
        game.advance()
        assert (game.status, game.winner or 0, game.turn) == (STATUSES[row.status], row.winner, row.turns)


def test_counting_and_seeking_give_way():
    hands = (Holding((), 300), Holding((), 300))
    pauses = []
    count_deals(Setup(2, Deck(26, 26), FIXED, hands), pause=lambda: pauses.append("count"))
    every_deal(Setup(deck=Deck(1, 4094, 2), rules=BATAILLE), pause=lambda: pauses.append("seek"))(5, 6)
    assert min(pauses.count("count"), pauses.count("seek")) > 1
