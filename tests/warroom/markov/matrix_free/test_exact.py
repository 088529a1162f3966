"""The solver for shuffled hands against the stored chain, which plays its turns by the engine's decisions."""

from dataclasses import replace
from math import sqrt
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.strategies import rule_sets
from warroom.engine.jit.pausing import never_pause
from warroom.markov.explicit.size import Budget
from warroom.markov.explicit.states import Start
from warroom.markov.matrix_free import SUPPORTED
from warroom.markov.matrix_free.answers import solve_by
from warroom.markov.solvers import matrix_free_method, solve, solve_start
from warroom.setup.cards import Card
from warroom.setup.decks import Deck
from warroom.setup.hands import Holding
from warroom.setup.model import Setup
from warroom.setup.rules import Rules, ShortHand

SHUFFLE_IN = Rules(pickup="shuffle_in")


def unstored(setup):
    """`solve` would store a chain this small."""
    start = Start.of(setup)
    return solve_by(matrix_free_method(start, Budget()), lambda: 1, never_pause, lambda share: None)


def assert_agrees_with_the_stored_chain(setup):
    ours, stored = unstored(setup), solve_start(Start.of(setup), max_states=10**6)
    # Where every game is as long, the sd is the root of a rounding error.
    assert ours.error_bound < (1e-9 if stored.sd else 1e-5)
    bound = pytest.approx(0, abs=ours.error_bound + stored.error_bound)
    for name in ("draw", "cycle", "mean", "sd"):
        assert getattr(ours, name) - getattr(stored, name) == bound, name
    assert [one - other for one, other in zip(ours.wins, stored.wins, strict=True)] == [bound, bound]
    found, expected = dict(ours.distribution), dict(stored.distribution)
    assert [n for n in found if n <= 40] == [n for n in expected if n <= 40]
    assert max(abs(found.get(n, 0) - expected.get(n, 0)) for n in found | expected) < 2e-12
    assert ours.tail <= 1e-12


@st.composite
def shuffled_setups(draw):
    decks = [
        Deck(ranks, suits, jokers) for ranks in range(1, 7) for suits in (1, 2, 3, 4) for jokers in range(3)
    ]
    deck = draw(st.sampled_from([deck for deck in decks if 4 <= deck.size <= 12]))
    rules = replace(draw(rule_sets(2, suited=deck.size <= 8, within=SUPPORTED)), pickup="shuffle_in")
    cards, hands = draw(st.permutations(deck.cards())), None
    size = draw(st.integers(1, deck.size - 2))
    first = Holding(tuple(cards[: draw(st.integers(0, size))]), size)
    match draw(st.sampled_from(["random", "one holding", "two holdings"])):
        case "one holding":
            hands = ("rest", first)
        case "two holdings":
            hands = (first, Holding((cards[-1],), deck.size - size - draw(st.integers(0, 1))))
    return Setup(2, deck, rules, hands)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(shuffled_setups())
def test_any_small_setup(setup):
    assert_agrees_with_the_stored_chain(setup)


@pytest.mark.parametrize("short_hand", get_args(ShortHand))
@pytest.mark.parametrize("face_down", [0, 1, 2])
def test_each_short_hand_with_uneven_ranks_and_hands(short_hand, face_down):
    rules = replace(SHUFFLE_IN, face_down=face_down, short_hand=short_hand)
    hands = (Holding((Card.standard(14),), 5), "rest")
    assert_agrees_with_the_stored_chain(Setup(2, Deck(3, 4, 2), rules, hands))


def test_a_hand_of_one_rank_has_no_order_but_any_other_given_hand_has():
    assert_agrees_with_the_stored_chain(Setup(deck=Deck(3, 3), rules=SHUFFLE_IN, hands=["A A A", "rest"]))
    assert not matrix_free_method(
        Start.of(Setup(deck=Deck(3, 3), rules=SHUFFLE_IN, hands=["A A K", "rest"])), Budget()
    )


def test_what_is_not_supported_is_left_to_the_stored_chain():
    assert matrix_free_method(Start.of(Setup(rules=SHUFFLE_IN)), Budget())
    changes = [
        {"lowest_beats_highest": True},
        {"pickup": ("shuffle_in", "random")},
        {"face_down": "pips"},
        {"ties": "discard"},
        {"wars_to_win": 3},
        {"at_limit": "most_cards"},
    ]
    for change in changes:
        assert not matrix_free_method(Start.of(Setup(rules=replace(SHUFFLE_IN, **change))), Budget())
    assert not matrix_free_method(Start.of(Setup(3, rules=SHUFFLE_IN)), Budget())


def test_the_24_cards_have_the_stored_chains_figures_and_a_distribution():
    solution = solve(Setup(deck=Deck(6), rules=SHUFFLE_IN))
    found = solution.wins[0], solution.draw, solution.mean, solution.sd
    assert found == pytest.approx((0.49829964, 0.00340073, 34.82201439, 29.13698667), abs=5e-9)
    assert solution.error_bound < 1e-9
    assert sum(turns * chance for turns, chance in solution.distribution) == pytest.approx(
        solution.mean, abs=1e-8
    )


def test_the_28_cards_have_the_mean_that_another_program_found():
    # A budget that leaves out the distribution, which would take most of the time.
    solution = solve(Setup(deck=Deck(7), rules=SHUFFLE_IN), Budget(work=25 * 10**7))
    assert (solution.mean, solution.distribution) == (pytest.approx(52.9901051227, abs=1e-10), None)


def test_distinct_cards_are_the_gamblers_ruin_within_the_error_bound():
    solution = unstored(Setup(deck=Deck(14, 1), rules=SHUFFLE_IN, hands=(Holding((), 3), "rest")))
    errors = solution.mean - 33, solution.sd - sqrt(33 * (3**2 + 11**2 - 2) / 3), solution.wins[0] - 3 / 14
    assert max(map(abs, errors)) <= solution.error_bound < 1e-8
