from dataclasses import replace
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.strategies import PICKUPS
from tests.warroom.markov.explicit.brute_force import brute_force
from tests.warroom.markov.explicit.setups import cards, small_setups
from warroom.markov.explicit.states import Start, StartingHand
from warroom.markov.solvers import solve, solve_start
from warroom.setup.cards import Card
from warroom.setup.decks import Deck
from warroom.setup.hands import Holding
from warroom.setup.model import Setup
from warroom.setup.rules import Rules


def assert_agrees(solution, expected):
    chances, mean, sd, lengths = expected
    assert [*solution.wins, solution.draw, solution.cycle] == pytest.approx(chances, abs=1e-11)
    assert solution.mean == pytest.approx(mean, abs=1e-9)
    assert (solution.sd and solution.sd**2) == pytest.approx(sd and sd**2, abs=1e-8)
    listed = dict(solution.distribution)
    assert {length: listed.get(length, 0) for length in lengths} == pytest.approx(lengths, abs=1e-11)


@pytest.mark.parametrize("pickup", PICKUPS)
@pytest.mark.parametrize("hands", [None, (cards(3, 1, 2, 2), cards(3, 1, 4))], ids=["all deals", "given"])
def test_each_pickup_with_wars_that_burn_a_card(pickup, hands):
    if hands and pickup in ("random", "shuffle_in", "reshuffle"):
        hands = (cards(2, 1, 3, 1), cards(2, 3))
    setup = Setup(deck=Deck(3, 2), rules=Rules(face_down=1, pickup=pickup), hands=hands)
    assert_agrees(solve(setup), brute_force(setup))


@pytest.mark.parametrize(
    "pickups", list(permutations(["random", "shuffle_in", "reshuffle", "last_first"], 2))
)
def test_a_pot_with_face_down_cards_is_picked_up_and_played_on(pickups):
    hands = (Holding(cards(1, 1, 2, 3), 4), Holding(cards(1, 1, 1, 1), 4))
    setup = Setup(rules=Rules(face_down=1, pickup=pickups), hands=hands)
    if "reshuffle" in pickups:
        setup = replace(setup, hands=(Holding(cards(1, 1, 2), 3), Holding(cards(1, 1, 1, 2), 4)))
    assert_agrees(solve(setup), brute_force(setup))


@settings(max_examples=50, deadline=None, derandomize=True)
@given(small_setups(most_cards=5))
def test_any_small_setup(setup):
    assert_agrees(solve(setup), brute_force(setup))


def ranks(setup, values):
    return tuple(setup.order.ranks[card] for card in cards(*values))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 3), min_size=5, max_size=5), st.integers(0, 2), st.booleans())
def test_a_position_with_side_piles(values, split, know_order):
    hands, piles = [values[:split], values[3:]], [values[split:3], []]
    rules = Rules(face_down=1, pickup=("reshuffle", "shuffle_in"))
    setup = Setup(rules=rules, hands=(cards(*values[:3]), cards(*values[3:])))
    orders = [[hand] if know_order else list(permutations(hand)) for hand in hands]
    starts = {}
    for first in orders[0]:
        for second in orders[1]:
            position = ((cards(*first), cards(*piles[0])), (cards(*second), ()))
            starts[position] = starts.get(position, 0) + Fraction(1, len(orders[0]) * len(orders[1]))
    seats = tuple(
        StartingHand(ranks(setup, hand), know_order, ranks(setup, pile))
        for hand, pile in zip(hands, piles, strict=True)
    )
    solution = solve_start(Start(rules, setup.order.cards, seats), max_states=10**4)
    assert_agrees(solution, brute_force(setup, starts))


def test_a_hand_in_known_order_is_not_a_shuffled_one():
    rules, ace, others = Rules(pickup="shuffle_in", face_down=0), Card.standard(14), cards(2, 3)
    known = solve(Setup(rules=rules, hands=((ace, *others), (*others, ace))))
    shuffled = solve(Setup(rules=rules, hands=(Holding((ace, *others), 3),) * 2))
    assert shuffled.wins[0] == pytest.approx(shuffled.wins[1])
    assert abs(known.wins[0] - known.wins[1]) > 0.01
