from decimal import Decimal
from itertools import permutations
from math import comb, factorial

import pytest

from tests.app.analyses.calls import deck
from tests.support.calls import ok, refused

ORDERS_OF_52 = factorial(52) // 24**13


def state_space(api, **setup):
    return ok(api.post("/v1/state-space", json=setup))


def test_the_52_cards(api):
    expected = {"positions": str(53 * ORDERS_OF_52), "deals": str(ORDERS_OF_52)}
    assert ok(api.post("/v1/state-space")) == expected | {"can_solve": False, "can_enumerate": False}


@pytest.mark.parametrize("rules", [{"ties": "discard"}, {"discard": "value == 2"}])
def test_positions_are_not_counted_where_cards_can_leave(api, rules):
    space = state_space(api, rules=rules)
    assert (space["positions"], space["deals"]) == (None, str(ORDERS_OF_52))


@pytest.mark.parametrize(
    "setup",
    [
        {},
        {"deck": {"jokers": 1}},
        {"deck": {"jokers": 2}},
        {"hands": [{"holding": "A A A A", "size": 26}, "rest"]},
    ],
)
def test_the_full_deck_can_be_solved_under_shuffle_in(api, setup):
    assert state_space(api, rules={"pickup": "shuffle_in"}, **setup)["can_solve"]


def test_counts_longer_than_python_will_print(api):
    space = state_space(api, **deck(4096, 1), players=64)
    assert int(Decimal(space["positions"])) == factorial(4096) * comb(4096 + 63, 63)
    assert int(Decimal(space["deals"])) == factorial(4096)


def test_a_card_left_out_may_be_any(api):
    orders = len(set(permutations("QQKKAAX", 6)))
    space = state_space(api, deck={"ranks": 3, "suits": 2, "jokers": 1}, players=3)
    assert (space["positions"], space["deals"]) == (str(orders * comb(8, 2)), str(orders))


def test_suits_count_under_a_suit_order(api):
    space = state_space(api, **deck(2, 4), rules={"suit_order": "CDHS"})
    assert (space["positions"], space["deals"]) == (str(9 * factorial(8)), str(factorial(8)))


def test_given_hands_are_one_deal_of_their_own_deck(api):
    space = state_space(api, hands=["K 5", "2 5 3", ""], rules="bataille")
    assert space == {"positions": str(6 * 60), "deals": "1", "can_solve": True, "can_enumerate": True}


@pytest.mark.parametrize(
    ("setup", "can_solve", "can_enumerate"),
    [
        (deck(3, 4), True, False),
        (deck(4, 4) | {"rules": "bataille"}, False, True),
        (deck(2, 2048) | {"rules": {"pickup": "shuffle_in", "face_down": 0}}, False, False),
        (deck(64, 64) | {"rules": {"pickup": "reshuffle"}, "players": 63}, False, False),
        (deck(1, 4096), True, False),
    ],
)
def test_can_solve_agrees_with_the_analyses(api, setup, can_solve, can_enumerate):
    space = state_space(api, **setup)
    assert (space["can_solve"], space["can_enumerate"]) == (can_solve, can_enumerate)
    reply = api.post("/v1/analyses?wait=100", json=setup)
    assert ok(reply)["status"] == "done" if can_solve else refused(reply, 422, "chain_too_large")


def test_a_bad_setup_is_refused(api):
    refused(api.post("/v1/state-space", json=deck(2, 1) | {"players": 3}), 422, "bad_players")


def test_named_cards_are_always_in_play(api):
    hands = [{"holding": "A", "size": 2}, {"holding": "Q K", "size": 2}]
    orders = {order for order in permutations("QQKKAA", 4) if set(order) == set("QKA")}
    assert state_space(api, **deck(3, 2), hands=hands)["positions"] == str(len(orders) * 5)


def test_what_would_take_long_to_count_is_null(api):
    space = state_space(api, **deck(64, 64), hands=[{"holding": [], "size": 1000}] * 2)
    assert (space["positions"], space["can_solve"]) == (None, False)
