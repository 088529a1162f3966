from math import sqrt

import pytest

import warroom
from benchmarks.estimates import compare, make_deal
from warroom.markov.explicit.size import Budget
from warroom.markov.explicit.states import Start
from warroom.markov.matrix_free.projected import ROUNDS
from warroom.markov.solvers import matrix_free_method
from warroom.setup.model import Setup
from warroom.setup.rules import Rules


@pytest.mark.parametrize(
    ("copies", "hands", "face_down", "short_hand"),
    [((4,) * 5, "top rank", 3, "card_stands"), ((4, 3, 4, 3, 4, 2), "all known", 6, "shorten")],
)
def test_the_estimate_is_above_the_real_error_and_both_shrink(copies, hands, face_down, short_hand):
    """A small part of what benchmarks/estimates.py shows."""
    rounds = list(compare(make_deal(copies, hands), Rules(face_down, short_hand, "shuffle_in"), rounds=5))
    assert all(each.error < each.estimate for each in rounds)
    assert rounds[-1].estimate < rounds[0].estimate
    assert rounds[-1].error < 1e-3


def test_with_a_suit_order_the_deck_is_the_gamblers_ruin_and_no_digit_past_the_estimate_is_shown():
    result = warroom.solve(deck={"ranks": 8}, rules={"pickup": "shuffle_in", "suit_order": "CDHS"})
    errors = result.turns.mean - 256, result.turns.sd - sqrt(256 * (2 * 16**2 - 2) / 3)
    assert max(map(abs, errors)) <= result.error_estimate
    assert "mean 256.0000, sd 208.6145" in str(result)
    assert "solved to 4 decimal places" in str(result)


def test_a_holding_is_not_projected_below_the_degree_that_can_see_it():
    def rounds(hands):
        setup = Setup(rules={"pickup": "shuffle_in", "face_down": 0}, hands=hands)
        plans = (matrix_free_method(Start.of(setup), Budget(work=work * 10**8)) for work in range(1, 20))
        return min(len(plan.rounds) for plan in plans if plan)

    assert (rounds(None), rounds([{"holding": "A A A A", "size": 26}, "rest"])) == (3, 4)


def test_a_smaller_budget_gets_fewer_rounds_and_then_none():
    start = Start.of(Setup(rules={"pickup": "shuffle_in"}))
    rounds = [len(matrix_free_method(start, Budget(memory)).rounds) for memory in (2**31, 2**30, 2**28)]
    assert len(ROUNDS) == rounds[0] > rounds[1] > rounds[2]
    assert not matrix_free_method(start, Budget(2**24))
