from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.strategies import rule_sets
from warroom.batch.batches import BatchPlayer
from warroom.engine.chance import game_key
from warroom.game import Game
from warroom.markov.explicit.states import SUPPORTED
from warroom.odds.chances import QUICK, Effort, odds, odds_history
from warroom.setup.cards import Card
from warroom.setup.decks import Deck
from warroom.setup.hands import Holding
from warroom.setup.model import Setup
from warroom.setup.requests import MAX_SEED
from warroom.setup.rules import PRESETS, Rules

SOLVED = Effort(states=10**7, samples=8, work=60_000_000)
SAMPLED = Effort(states=1, samples=4096, work=2_000_000)


def game_of(*hands, rules=None, turns=0, seed=0):
    cards = tuple(tuple(map(Card.integer, hand)) for hand in hands)
    game = Game(Setup(len(hands), rules=rules or Rules(), hands=cards, seed=seed))
    game.advance(turns)
    return game


def chances(answer):
    return [win["probability"] for win in answer["wins"]]


def test_a_small_chain_is_solved():
    answer = odds(game_of((13, 5), (2, 9, 3)), "order")
    assert answer["exact"]
    assert chances(answer) == pytest.approx([1, 0])
    assert answer["turns"] == pytest.approx({"mean": 10.4166666667, "sd": 4.67335830})


@pytest.mark.parametrize("seed", range(12))
def test_a_fixed_future_is_the_ending_that_the_game_reaches(seed):
    game = Game(Setup(2 + seed % 3, rules=PRESETS["codingame"].rules, seed=seed))
    game.advance(3)
    before, answer = game.turn, odds(game, "order")
    game.advance()
    assert answer["exact"]
    assert answer["outcomes"][game.status] == {"probability": 1}
    assert chances(answer) == [seat == game.winner for seat in range(1, game.setup.players + 1)]
    assert answer["turns"] == (None if game.cycle else {"mean": game.turn - before, "sd": 0})
    assert odds(game, "cards")["outcomes"] == answer["outcomes"]


def test_the_future_is_fixed_once_those_who_shuffle_are_out():
    rules = Rules(pickup=("random", "winner_first", "low_first"))
    answer = odds(game_of((0,), range(1, 60, 2), range(2, 60, 2), rules=rules, turns=1), "order")
    assert answer["exact"]
    assert set(chances(answer)) <= {0, 1}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.sampled_from([2, 3]).flatmap(
        lambda n: st.tuples(st.just(n), rule_sets(n, suited=True, within=SUPPORTED))
    ),
    st.integers(0, 99),
    st.integers(0, 2),
    st.sampled_from(["order", "cards"]),
)
def test_samples_agree_with_the_chain(table, seed, turns, know):
    players, rules = table
    game = Game(Setup(players, Deck(3, 2), replace(rules, face_down=seed % 2), seed=seed))
    game.advance(turns)
    exact, sampled = odds(game, know, effort=SOLVED), odds(game, know, effort=SAMPLED)
    assume(not sampled["exact"])
    assert exact["exact"]
    seen = sampled["outcomes"]
    endless = seen["cycle"]["probability"] + seen["unfinished"]["probability"]
    found = [*chances(sampled), seen["draw"]["probability"], endless]
    true = [*chances(exact), *(exact["outcomes"][status]["probability"] for status in ("draw", "cycle"))]
    for estimate, chance in zip(found, true, strict=True):
        error = (abs(chance * (1 - chance)) / sampled["samples"]) ** 0.5
        assert estimate == pytest.approx(chance, abs=4.5 * error + 1e-9)


def test_no_future_gets_the_games_own_random_numbers(monkeypatch):
    keys, play = set(), BatchPlayer.play

    def spy(room, dealer, start, stop, **options):
        keys.update(int(game_key(room._seed, index)) for index in range(start, stop))
        return play(room, dealer, start, stop, **options)

    monkeypatch.setattr(BatchPlayer, "play", spy)
    for seed, index in [(0, 0), (0, 5), (7, 2047), (MAX_SEED, MAX_SEED)]:
        keys.clear()
        assert odds(Game(Setup(seed=seed), index), "order", effort=QUICK)["samples"] == len(keys)
        assert int(game_key(seed, index)) not in keys


def test_knowing_the_cards_gives_nothing_of_their_order_away():
    first, second = [*range(2, 15)] * 2, [*range(14, 1, -1)] * 2
    games = game_of(first, second), game_of(sorted(first), sorted(second))
    assert odds(games[0], "cards", effort=QUICK) == odds(games[1], "cards", effort=QUICK)
    assert odds(games[0], "order", effort=QUICK) != odds(games[1], "order", effort=QUICK)


def test_the_four_aces_win_as_the_riddler_has_it():
    hands = (Holding((Card.standard(14),) * 4, 4), "rest")
    answer = odds(Game(Setup(rules=PRESETS["bicycle"].rules, hands=hands)), "cards")
    assert chances(answer)[0] == pytest.approx(0.809, abs=4 * (0.809 * 0.191 / answer["samples"]) ** 0.5)


def test_the_turn_limit_plays_no_part():
    short, long = (Game(Setup(rules=Rules(max_turns=limit))) for limit in (5, 1000))
    short.advance()
    long.advance(5)
    assert short.status == "turn_limit"
    assert odds(short, "order", effort=QUICK) == odds(long, "order", effort=QUICK)


@pytest.mark.parametrize(("pickup", "know"), [("shuffle_in", "order"), ("high_first", "cards")])
def test_a_future_that_is_given_up_is_no_cycle_and_may_go_to_anybody(pickup, know):
    game = Game(Setup(64, Deck(4096, 1), Rules(pickup=pickup, max_turns=10)))
    answer = odds(game, know, effort=QUICK)
    assert answer["samples"] * answer["horizon"] <= QUICK.work
    assert answer["outcomes"]["unfinished"]["probability"] == 1
    assert answer["outcomes"]["cycle"] == {"probability": 0, "ci95": [0, 1]}
    assert answer["wins"][0]["ci95"] == [0, 1]
    assert answer["turns"] is None


def test_a_player_who_is_out_has_no_chance_and_no_doubt():
    answer = odds(game_of([*range(2, 15)] * 2, (), [*range(14, 1, -1)] * 2), "cards", effort=QUICK)
    assert answer["wins"][1] == {"seat": 2, "probability": 0, "ci95": [0, 0]}
    assert answer["wins"][2]["probability"] > 0.4


@pytest.mark.parametrize("rules", [Rules(), PRESETS["bataille"].rules])
def test_a_history_has_the_odds_of_each_of_its_turns(rules):
    setup = Setup(rules=rules, seed=1)
    history = odds_history(Game(setup), 21, "order", points=5)
    assert [point.turn for point in history.points] == [0, 8, 16, 21]
    for point in history.to_json()["points"]:
        game = Game(setup)
        game.advance(point["turn"])
        assert point["wins"] == odds(game, "order", effort=QUICK)["wins"]
    later = odds_history(Game(setup), 40, "order", points=5, earlier=history.points)
    assert later == odds_history(Game(setup), 40, "order", points=5)


def test_a_point_has_the_same_horizon_whatever_was_asked_before():
    setup = Setup(deck={"ranks": 1024}, rules={"pickup": "winner_first", "max_turns": 1000}, seed=3)
    fresh = odds_history(Game(setup), 800, "order", points=3)
    assert all(point.horizon for point in fresh.points)
    for turns in 512, 800:
        earlier = odds_history(Game(setup), turns, "order", points=2).points
        assert odds_history(Game(setup), 800, "order", points=3, earlier=earlier) == fresh
