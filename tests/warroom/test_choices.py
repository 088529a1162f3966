"""The pickup `chosen` in the library."""

import json
import pickle
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import warroom
from tests.strategies import setups
from warroom import Game, Setup, SetupError

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
ONE_CHOOSER = {"pickup": ["chosen", "random"]}


def with_pickups(setup, pickups):
    """Games are counted at the limit, so that a fixed pickup's does not stop at a cycle."""
    return replace(setup, rules=replace(setup.rules, pickup=tuple(pickups), at_limit="most_cards"))


def but_the_last_pot(position):
    """The pot that ends a game goes under as played."""
    return position | {"players": [each | {"hand": sorted(each["hand"])} for each in position["players"]]}


@seeded
@given(setups(players=(2, 2, 3, 5, 9), one_in=3), st.data())
def test_choosing_what_a_pickup_would_gives_its_game(setup, data):
    pickups = setup.rules.pickups(setup.players)
    under_hand = [n for n, each in enumerate(pickups) if each not in ("shuffle_in", "reshuffle", "aside")]
    assume(under_hand)
    choosers = data.draw(st.sets(st.sampled_from(under_hand), min_size=1))
    model = Game(with_pickups(setup, pickups))
    game = Game(with_pickups(setup, ("chosen" if n in choosers else each for n, each in enumerate(pickups))))
    turns = []
    for expected in model:
        turns.append(game.play_turn())
        has_choice = expected.winner and expected.winner - 1 in choosers and len(expected.taken) > 1
        assert bool(game.choosing) == bool(has_choice and model.status == "active")
        if game.choosing:
            assert (game.choosing.seat, tuple(game.choosing.cards)) == (expected.winner, turns[-1].taken)
            if len(turns) % 7 == 1:
                game = Game.restore(game.setup, 0, json.loads(json.dumps(game.snapshot())), game.choices)
            game.pick_up(expected.taken)
        if model.status == "active":
            assert game.to_json() == model.to_json()
    assert but_the_last_pot(game.to_json()) == but_the_last_pot(model.to_json())
    assert list(game.at_deal())[:-1] == list(model.at_deal())[:-1]


@seeded
@given(setups(players=(2, 2, 2, 3, 5), one_in=2))
def test_a_seat_that_is_handed_over_picks_up_high_first(setup):
    model, game = (Game(with_pickups(setup, [word] * setup.players)) for word in ("high_first", "chosen"))
    model.advance()
    while game.advance() and game.choosing:
        game.hand_over()
        game = pickle.loads(pickle.dumps(game))
    again = game.at_deal()
    again.advance()
    assert again.to_json() == game.to_json()
    assert but_the_last_pot(game.to_json()) == but_the_last_pot(model.to_json())


def test_the_structure_and_the_odds_follow_the_choices():
    model = Game(rules={"pickup": ["low_first", "random"]}, seed=2)
    game = Game(rules=ONE_CHOOSER, seed=2)
    for _ in game:
        if game.choosing:
            game.pick_up(sorted(game.choosing.cards, key=lambda card: card.value))
    model.advance()
    assert len(game.choices) > 5
    assert game.copy().structure() == model.structure()
    assert game.odds_history(points=2).points[-1] == model.odds_history(points=2).points[-1]


def test_play_stops_at_a_choice_and_says_so_if_asked_to_go_on():
    game = Game(hands=["2 K 4", "3 5 6"], rules=ONE_CHOOSER)
    with pytest.raises(ValueError, match="No pot awaits"):
        game.pick_up("K 5")
    assert [turn.winner for turn in game] == [2, 1]
    assert game.to_json()["choosing"] == {"seat": 1, "cards": ["K", "5"]}
    assert "Player 1 is to put K 5 in order" in str(game)
    for go_on in (game.advance, game.play_turn, lambda: list(game)):
        with pytest.raises(ValueError, match=r"Seat 1 .* Call pick_up"):
            go_on()
    other = game.copy()
    game.pick_up("five, k")
    other.pick_up(["K", 5])
    assert [str(each.hands[0]) for each in (game, other)] == ["[4, 5, K]", "[4, K, 5]"]


@pytest.mark.parametrize(
    ("order", "fault"),
    [
        ("K", "lacks 5"),
        ("", "lacks K"),
        ("K K", "K, too often"),
        ("K 5 6", "6, which is not"),
        ("K x", "not a card"),
    ],
)
def test_other_cards_are_refused(order, fault):
    game = Game(hands=["K 4", "5 6"], rules=ONE_CHOOSER)
    game.advance()
    with pytest.raises(SetupError, match=fault) as caught:
        game.pick_up(order)
    assert (caught.value.code, caught.value.loc) == ("bad_order", ("order",))
    assert game.choosing and not game.choices


def test_the_odds_take_an_open_pot_and_later_ones_as_random():
    rules = {"pickup": ["chosen", "as_played"], "max_turns": 2, "at_limit": "most_cards"}
    game, known = Game(hands=["K", "2 9"], rules=rules), []
    game.advance()
    odds = game.odds()
    assert "random" in odds.assumes and odds.assumes in str(odds)
    assert odds.wins[0].probability == pytest.approx(0.5, abs=0.02)
    assert game.odds_history(known=known).assumes == odds.assumes
    game.pick_up("2 K")
    assert game.odds_history(known=known).points[-1].wins[0].probability == 0
    assert "assumes" not in Game(hands=["K", "2"]).odds().to_json()


@pytest.mark.parametrize(
    "ask",
    [
        lambda: warroom.simulate(rules=ONE_CHOOSER),
        lambda: warroom.simulate(rules=ONE_CHOOSER, deck={"ranks": 2}, games="all"),
        lambda: warroom.compare(variants=[{"name": "a"}, {"name": "b", "rules": ONE_CHOOSER}]),
        lambda: warroom.compare(sweep={"of": "rules.pickup", "values": ["random", "chosen"]}),
        lambda: warroom.solve(Setup(rules=ONE_CHOOSER, hands=["A", "2"])),
    ],
)
def test_what_has_nobody_to_ask_refuses_it_by_name(ask):
    with pytest.raises(SetupError, match="pickup = 'chosen'") as caught:
        ask()
    assert caught.value.code == "unsupported_rule"
