"""Every compiled path plays the very games that the naive oracle plays."""

import json
from collections import Counter
from dataclasses import astuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.oracle import Oracle
from tests.strategies import PICKUPS, setups
from warroom.batch.sequence import GameSequence
from warroom.engine.rows import STATUSES, WAYS_TO_WIN
from warroom.game import Game
from warroom.setup.cards import Card
from warroom.setup.decks import Deck
from warroom.setup.model import Setup
from warroom.setup.rules import Rules

seeded = settings(derandomize=True, deadline=None, database=None)
indexes = st.integers(0, 10**10)


def state(game):
    names = (
        "status",
        "turn",
        "wars",
        "winner",
        "won_by",
        "cycle",
        "hands",
        "piles",
        "table",
        "discarded",
        "out_at",
    )
    return {name: getattr(game, name) for name in names}


def cards_in(game):
    return Counter(card for cards in (*game.hands, *game.piles, game.table, game.discarded) for card in cards)


def assert_same_turns(setup, index=0):
    game, oracle = Game(setup, index), Oracle(setup, index)
    dealt = cards_in(game)
    assert state(game) == state(oracle)
    while oracle.status == "active":
        assert game.play_turn().to_json() == oracle.play_turn().to_json()
        assert game.status == oracle.status
    assert state(game) == state(oracle)
    assert cards_in(game) == dealt
    assert [player.wars_won or 0 for player in game.players] == oracle.wars_won


@settings(seeded, max_examples=1000)
@given(setups(), indexes)
def test_a_game_is_the_oracles_turn_for_turn(setup, index):
    assert_same_turns(setup, index)


@settings(seeded, max_examples=500)
@given(setups(players=(2, 2, 3, 4, 5, 6), one_in=2), indexes)
def test_a_game_of_formulas_is_what_python_makes_of_them(setup, index):
    assert_same_turns(setup, index)
    [row], oracle = (
        GameSequence(setup).play(index, index + 1, cycle_starts=True).rows,
        Oracle(setup, index).finish(),
    )
    assert (STATUSES[row["status"]], row["turns"], row["wars"]) == (oracle.status, oracle.turn, oracle.wars)


@pytest.mark.parametrize(
    "rules",
    [
        {"score": "value * (1 - wars % 2 * 2) + (seat == wars)"},
        {"score": "10 if J <= value <= K else value", "face_down": "pips"},
        {"pickup": ["(-nth, not mine)", "(face_up, winner * seat % 3)"], "face_down": "pips"},
        {"pickup": "(-battle, not mine)", "short_hand": "shorten"},
        {"pickup": "(-nth, -seat)", "short_hand": "lose"},
        {"pickup": "shown(5) * -nth"},
        {"pickup": "-nth if high > 8 else nth"},
        {"pickup": "-nth", "discard": "nth == 2 and mine"},
    ],
)
def test_what_two_players_remember_of_a_formula_holds_from_war_to_war_and_game_to_game(rules):
    setup = Setup(rules=rules | {"max_turns": 400}, seed=1)
    for index, row in enumerate(GameSequence(setup).play(0, 40, cycle_starts=True).rows):
        oracle = Oracle(setup, index).finish()
        assert (row["turns"], row["wars"], row["winner"]) == (oracle.turn, oracle.wars, oracle.winner or 0)


def test_the_largest_table_under_formulas():
    rules = Rules(1, pickup="(-nth, suit, seat % 7)", score="value % 2", discard="nth == 3", max_turns=4)
    assert_same_turns(Setup(64, Deck(2, 2048), rules))


@pytest.mark.parametrize("pickup", PICKUPS)
@pytest.mark.parametrize("deck", [Deck(1024, 4), Deck(2, 2048)], ids=["many ranks", "many ties"])
def test_the_largest_table(deck, pickup):
    assert_same_turns(Setup(64, deck, Rules(pickup=pickup, face_down=1, max_turns=8)))


def test_a_hand_that_creeps_off_the_end_of_its_shelf():
    assert_same_turns(Setup(2, Deck(300, 1), Rules(max_turns=12_000), seed=1))


def test_a_war_that_goes_through_every_card():
    five = Card.integer(5)
    assert_same_turns(Setup(3, rules=Rules(face_down=0), hands=((five,), (five,), (five,) * 4094)))


@pytest.mark.parametrize("players", [2, 3])
def test_a_cycle_at_every_distance_from_the_turn_limit(players):
    for max_turns in range(1, 70):
        setup = Setup(
            players, Deck(4, 3), Rules(0, pickup="winner_last", max_turns=max_turns), seed=max_turns
        )
        statuses = [STATUSES[status] for status in GameSequence(setup).play(0, 15).rows["status"]]
        assert statuses == [Oracle(setup, index).finish().status for index in range(15)]


@settings(seeded, max_examples=200)
@given(setups(), indexes, st.integers(0, 30))
def test_a_restored_game_goes_on_as_it_would_have(setup, index, turns):
    game = Game(setup, index)
    game.advance(turns)
    restored = Game.restore(setup, index, json.loads(json.dumps(game.snapshot())))
    assert state(restored) == state(game)
    restored.advance()
    assert state(restored) == state(Oracle(setup, index).finish())


@settings(seeded, max_examples=600)
@given(setups(), indexes, st.booleans())
def test_a_simulation_has_the_oracles_rows(setup, start, cycle_starts):
    games = GameSequence(setup).play(start, start + 6, cycle_starts=cycle_starts)
    depths = Counter()
    for index, row in enumerate(games.rows, start):
        oracle = Oracle(setup, index).finish()
        cycle_start, cycle_length = astuple(oracle.cycle) if oracle.cycle else (0, 0)
        counted = (oracle.turn, oracle.wars, max(oracle.depths, default=0), cycle_start)
        values = [card.value for card in oracle.first_hand]
        assert row.item() == (
            STATUSES.index(oracle.status),
            oracle.winner or 0,
            *(counted if cycle_starts or not oracle.cycle else (0, 0, 0, 0)),
            cycle_length,
            sum(oracle.worth(card) == oracle.highest for card in oracle.first_hand),
            sum(values),
            WAYS_TO_WIN.index(oracle.won_by or "last_player"),
        )
        if oracle.status in ("won", "draw"):
            depths += oracle.depths
    assert {depth: turns for depth, turns in enumerate(games.depths.tolist()) if turns} == depths
