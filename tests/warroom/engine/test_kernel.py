"""The tuned kernel plays the general engine's games, on far more of them than the oracle could."""

import json
import os
import platform
import subprocess
import sys
from dataclasses import replace
from itertools import product
from typing import get_args
from unittest.mock import patch

import numpy as np
import pytest
from llvmlite.binding import get_host_cpu_features

from tests.strategies import PICKUPS
from warroom.batch.batches import BatchPlayer, shuffled_deals
from warroom.batch.sequence import GameSequence
from warroom.engine.chance import shuffle
from warroom.engine.jit.compiling import CACHE_LINE, dtype_of
from warroom.engine.kernel.lanes import Lane
from warroom.engine.kernel.rules import can_duel
from warroom.engine.kernel.shuffles import shuffle_pile
from warroom.engine.table import Seating
from warroom.setup.cards import Card
from warroom.setup.decks import Deck
from warroom.setup.model import Setup
from warroom.setup.rules import PRESETS, Rules, ShortHand


def assert_paths_agree(setup, games, seating=None, cycle_starts=False):
    seating = seating or Seating.of(setup)
    assert can_duel(seating)
    players = [BatchPlayer(seating, setup.seed, cycle_starts=cycle_starts)]
    with patch("warroom.batch.batches.can_duel", return_value=False):
        players.append(BatchPlayer(seating, setup.seed, cycle_starts=cycle_starts))
    assert players[0]._entry_point is not players[1]._entry_point
    tuned, general = (player.play(shuffled_deals(setup), 7, 7 + games) for player in players)
    assert np.flatnonzero(tuned.rows != general.rows).tolist() == [], setup
    assert tuned.depths.tolist() == general.depths.tolist(), setup


@pytest.mark.parametrize("pickup", PICKUPS)
def test_every_kind_of_war(pickup):
    decks = (Deck(13, 4), Deck(2, 32), Deck(3, 3, 1))
    for seed, (deck, face_down, short_hand) in enumerate(
        product(decks, (0, 1, 3, 6, 7, 25), get_args(ShortHand))
    ):
        rules = Rules(face_down, short_hand, pickup, lowest_beats_highest=seed % 4 == 1, max_turns=700)
        assert_paths_agree(Setup(2, deck, rules, seed=seed), 100)


@pytest.mark.parametrize("pickup", PICKUPS)
def test_the_last_two_of_several_players(pickup):
    for players, deck in ((3, Deck(5, 2)), (4, Deck(13, 4)), (64, Deck(16, 4))):
        assert_paths_agree(Setup(players, deck, Rules(pickup=pickup, max_turns=900)), 200)


def test_several_players_up_to_any_turn_and_past_the_end_of_their_shelves():
    for max_turns, at_limit in product(range(1, 30), ("unfinished", "most_cards")):
        assert_paths_agree(Setup(3, Deck(6, 2), Rules(max_turns=max_turns, at_limit=at_limit)), 50)
    # Nobody is out before the cards have crept to the end of a shelf, at about turn 8,000.
    assert_paths_agree(Setup(3, Deck(2, 126), Rules(ties="return", max_turns=20_000)), 30)


@pytest.mark.parametrize("count", range(40))
def test_a_shuffle_in_a_vector_is_the_usual_one(count):
    for key in np.arange(200, dtype=np.uint64):
        usual, in_a_vector = np.arange(64, dtype=np.uint8), np.arange(64, dtype=np.uint8)
        shuffle(usual, count, key, 5)
        shuffle_pile(in_a_vector, count, key, 5)
        assert in_a_vector.tolist() == usual.tolist()


@pytest.mark.parametrize("cycle_starts", [False, True])
@pytest.mark.parametrize("max_turns", [63, 64, 65, 512, 513, 5_000])
@pytest.mark.parametrize("preset", ["classic", "codingame", "pyanitsa"])
def test_cycles_and_the_turn_limit(preset, max_turns, cycle_starts):
    rules = replace(PRESETS[preset].rules, max_turns=max_turns)
    for deck in (Deck(13, 4), Deck(11, 1)):
        assert_paths_agree(Setup(2, deck, rules), 100, cycle_starts=cycle_starts)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_cycle_at_every_distance_from_the_turn_limit(players):
    for max_turns in range(1, 140):
        rules = Rules(0, pickup="winner_last", leftover="deal", max_turns=max_turns)
        for deck in (Deck(11, 1), Deck(5, 3)):
            assert_paths_agree(Setup(players, deck, rules, seed=max_turns), 150)


@pytest.mark.parametrize("pickup", PICKUPS)
def test_the_fullest_hand_and_the_deepest_war(pickup):
    one, two = Card.integer(1), Card.integer(2)
    for hands in (((one,), (one,) * 63), ((two,), (one,) * 63), ((one,) * 61 + (two, one), (one,))):
        assert_paths_agree(Setup(rules=Rules(0, pickup=pickup, max_turns=500), hands=hands), 20)
    if pickup != "shuffle_in":
        for hands in (((one,), (one,) * 255), ((two,), (one,) * 255), ((one,) * 128, (one,) * 127 + (two,))):
            assert_paths_agree(Setup(rules=Rules(0, pickup=pickup, max_turns=500), hands=hands), 20)


@pytest.mark.parametrize("first", PICKUPS)
def test_each_seat_with_a_pickup_of_its_own(first):
    for seed, (second, face_down) in enumerate(product(PICKUPS, (1, 3, 7))):
        rules = Rules(face_down, pickup=(first, second), lowest_beats_highest=seed % 4 == 1, max_turns=700)
        assert_paths_agree(Setup(2, Deck(9, 4), rules, seed=seed), 60)
        assert_paths_agree(Setup(3, Deck(6, 3), replace(rules, pickup=(second, first, "low_first"))), 60)


@pytest.mark.parametrize("pickup", [pickup for pickup in PICKUPS if pickup != "shuffle_in"])
def test_more_cards_than_a_block(pickup):
    decks = (Deck(13, 5), Deck(13, 8), Deck(127, 1), Deck(2, 128), Deck(8, 32))
    for seed, (deck, face_down) in enumerate(product(decks, (0, 3, 25))):
        rules = Rules(
            face_down, pickup=pickup, leftover="deal", wars_to_win=30 * (seed % 2) or None, max_turns=3000
        )
        assert_paths_agree(Setup(2 + seed % 5 // 4, deck, rules, seed=seed), 20)


@pytest.mark.parametrize("pickup", PICKUPS)
def test_the_other_ties_wars_and_endings(pickup):
    changes = [
        {"ties": "discard"},
        {"ties": "return"},
        {"wars_to_win": 3},
        {"face_down": "pips"},
        {"suit_order": "CDHS"},
    ]
    for seed, (change, at_limit, players) in enumerate(
        product(changes, ("unfinished", "most_cards"), (2, 3))
    ):
        for deck, max_turns in ((Deck(13, 4), 150), (Deck(4, 3), 400)):
            rules = Rules(
                **{"face_down": 1, "pickup": pickup, "at_limit": at_limit, "max_turns": max_turns} | change
            )
            assert_paths_agree(Setup(players, deck, rules, seed=seed), 60, cycle_starts=seed % 3 == 0)


def test_a_start_with_side_piles():
    setup = Setup(rules=Rules(pickup="reshuffle"))
    assert_paths_agree(setup, 300, replace(Seating.of(setup), piled=(26, 23)))


HAS_AVX512 = get_host_cpu_features().get("avx512f", False)
SCRIPT = """
import json, sys
from warroom.setup.decks import Deck
from warroom.setup.rules import Rules
from warroom.setup.model import Setup
from warroom.batch.sequence import GameSequence
games, pickups = json.loads(sys.argv[1])
setups = [Setup(n, Deck(6, 4), Rules(1, pickup=p, max_turns=200)) for p in pickups for n in (2, 3)]
print(json.dumps([GameSequence(setup).tally(0, games).to_json() for setup in setups]))
"""


@pytest.mark.parametrize(
    ("environment", "games"),
    [
        pytest.param({"NUMBA_DISABLE_JIT": "1"}, 5, id="as plain Python"),
        pytest.param(
            {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""},
            2_000,
            id=f"compiled for the plainest {platform.machine()}",
        ),
        # Without AVX-512, this is how every other test is compiled.
        *[
            pytest.param(
                {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}, 2_000, id="compiled for AVX2"
            )
        ]
        * HAS_AVX512,
    ],
)
@pytest.mark.slow
def test_the_same_games_however_it_is_compiled(environment, games):
    command = [sys.executable, "-W", "error", "-c", SCRIPT, json.dumps([games, PICKUPS])]
    ran = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    setups = [
        Setup(players, Deck(6, 4), Rules(1, pickup=p, max_turns=200)) for p in PICKUPS for players in (2, 3)
    ]
    assert json.loads(ran.stdout) == [GameSequence(setup).tally(0, games).to_json() for setup in setups]


def test_lanes_lie_an_odd_number_of_whole_cache_lines_apart():
    assert dtype_of(Lane).itemsize % (2 * CACHE_LINE) == CACHE_LINE
    assert [dtype_of(Lane).fields[name][1] % CACHE_LINE for name in ("hands", "mark")] == [0, 0]
