"""A game is a value of its own: threads can share it, and it can be copied and pickled."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import warroom

LONG = {"deck": {"ranks": 2000, "suits": 1}, "seed": 1}


def pickled(value):
    return pickle.loads(pickle.dumps(value))


def test_threads_that_advance_one_game_lose_no_card_and_no_turn():
    shared, alone = warroom.Game(**LONG), warroom.Game(**LONG)

    def play(_):
        for _ in range(10):
            shared.advance(5000)
            assert sum(shared.counts) == sum(map(len, shared.hands)) == 2000

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play, range(4)))
    assert alone.advance(200_000) == 200_000
    assert shared.to_json() == alone.to_json()


def test_threads_that_loop_over_one_game_get_each_turn_once():
    game = warroom.Game(seed=1)
    with ThreadPoolExecutor(4) as pool:
        turns = [turn for part in pool.map(list, [game] * 4) for turn in part]
    assert sorted(turns, key=lambda turn: turn.number) == list(warroom.Game(seed=1))


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickled])
@pytest.mark.parametrize(
    "rules", ["classic", "bataille", {"pickup": "reshuffle", "score": "(suit, value)"}], ids=str
)
def test_a_copy_plays_the_same_game_by_itself(duplicate, rules):
    game = warroom.Game(rules=rules, seed=1)
    game.advance(30)
    other = duplicate(game)
    turns = list(other)
    assert (game.turn, other.turn) == (30, 30 + len(turns))
    assert list(game) == turns


def test_results_and_charts_can_be_pickled():
    game = warroom.Game(deck={"ranks": 3}, seed=1)
    turn = game.play_turn()
    simulation = warroom.simulate(games=50, seed=1)
    comparison = warroom.compare(games=50, sweep={"of": "rules.face_down", "values": [1, 2]})
    for result in (turn, game.odds(), simulation, comparison, warroom.solve(deck={"ranks": 2})):
        assert (pickled(result), str(pickled(result))) == (result, str(result))
    for chart in (game.chart("cards"), game.chart("odds"), simulation.chart(), comparison.chart()):
        assert pickled(chart).draw("svg") == chart.draw("svg")
