"""The card counter plays as its description says, by what it may know, and the same on every path."""

import json
from dataclasses import replace
from random import Random

import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

import warroom
from tests.counter_oracle import CountedOracle
from tests.strategies import PICKUPS, formulas, rarely, rule_sets
from tests.support.calls import load_cases
from warroom import Deck, Game, Setup, SetupError
from warroom.batch.sequence import GameSequence
from warroom.setup.cards import written

seeded = settings(derandomize=True, deadline=None, database=None, phases=[Phase.generate])
AGAINST_RANDOM = {"pickup": ["counter", "random"]}


@st.composite
def counted_setups(draw):
    players = draw(st.sampled_from([2, 2, 2, 3, 4, 6]))
    others = st.sampled_from(["random", "counter", "chosen", *PICKUPS]).flatmap(
        lambda word: rarely(word, formulas("pickup"))
    )
    pickups = draw(st.permutations(["counter", *draw(st.tuples(*[others] * (players - 1)))]))
    rules = draw(rule_sets(players, suited=True))
    changes = {
        "score": None,
        "max_turns": min(rules.max_turns, 20),
        "futures": draw(st.sampled_from([1, 3, 9])),
    }
    deck = Deck(draw(st.integers(3, 6)), draw(st.integers(2, 3)), draw(st.integers(0, 1)))
    return Setup(
        players, deck, replace(rules, pickup=tuple(pickups), **changes), seed=draw(st.integers(0, 999))
    )


def restored(game, **changes):
    return Game.restore(game.setup, game.index, json.loads(json.dumps(game.snapshot())) | changes)


@settings(seeded, max_examples=100)
@given(counted_setups())
def test_it_chooses_as_an_oracle_that_is_told_nothing_hidden_and_none_of_the_games_chance(setup):
    game, oracle = Game(setup), CountedOracle(setup)
    while oracle.status == "active":
        game = restored(game)
        turn, expected = game.play_turn(), oracle.play_turn()
        if game.choosing:
            game.pick_up(expected.taken)
        elif setup.rules.has_chooser and oracle.status != "active":
            break  # a last pot is not chosen
        else:
            assert turn.to_json() == expected.to_json()
        assert (game.hands, game.piles) == (oracle.hands, oracle.piles)
    assert (game.status, game.winner) == (oracle.status, oracle.winner)
    if not setup.rules.has_chooser:
        [row] = GameSequence(setup).play(0, 1).rows
        assert (row["turns"], row["wars"], row["winner"]) == (game.turn, game.wars, game.winner or 0)


@settings(seeded, max_examples=60)
@given(st.integers(0, 999), st.integers(0, 60), st.integers(2, 3))
def test_games_that_differ_only_in_what_it_has_not_seen_get_the_same_choice(seed, turns, players):
    rules = {"pickup": ["counter", *["random"] * (players - 1)], "futures": 4}
    game = Game(players=players, rules=rules, seed=seed)
    lots = {card: "dealt" for hand in game.hands for card in hand}
    while game.status == "active":
        turn = game.play_turn()
        if turn.number > turns and turn.winner == 1:
            break
        lots |= {card: card if turn.winner == 1 else turn.number for card in turn.taken}
    assume(game.status == "active")

    # Cards of one lot change places, but for those that the turn shows.
    lots |= {card: card for card in turn.taken}
    before = game.at_deal()
    before.advance(turn.number - 1)
    mixed = Random(seed).sample(list(lots), len(lots))
    hands = [
        [mixed.pop([lots[each] for each in mixed].index(lots[card])) for card in hand]
        for hand in before.hands
    ]
    assume(hands != before.hands)
    assert restored(before, hands=list(map(written, hands))).play_turn() == turn


@pytest.mark.parametrize("golden", load_cases("golden-counter.json"), ids=lambda golden: golden["name"])
def test_a_seed_gives_the_game_that_it_always_gave(golden):
    setup, index = Setup(**golden["setup"]), golden["index"]
    game = Game(setup, index)
    assert [written(game.play_turn().taken) for _ in golden["first_pots"]] == golden["first_pots"]
    game.advance()
    assert (game.status, game.turn, game.winner) == (golden["status"], golden["turns"], golden["winner"])
    assert [written(player.hand + player.pile) for player in game.players] == golden["cards"]
    row = GameSequence(setup).play(0, index + 1).rows[index]
    assert (row["turns"], row["winner"]) == (golden["turns"], golden["winner"] or 0)


@pytest.mark.parametrize(("other", "least"), [("random", 0.82), ("high_first", 0.98), ("winner_last", 0.98)])
def test_it_wins(other, least):
    result = warroom.simulate(games=200, rules={"pickup": [other, "counter"], "futures": 16}, seed=1)
    assert result.wins[1].share > least


def test_its_structure_is_that_of_the_game_played():
    game = Game(rules=AGAINST_RANDOM | {"futures": 4}, seed=2)
    game.advance()
    last = game.structure().cards_held.items[-1]
    assert (last.turn, last.counts) == (game.turn, game.counts)


def test_it_pauses_while_it_thinks():
    game, paused = Game(rules=AGAINST_RANDOM | {"futures": 1024}, seed=1), {}
    game.advance(pause=lambda: paused.update({game.turn: game.hands}))
    plain = game.at_deal()
    # Some pause finds a pot that is still as it was played.
    assert any(plain.advance(turn - plain.turn) and plain.hands != hands for turn, hands in paused.items())


def test_a_pause_that_raises_leaves_the_turn_whole():
    def give_up():
        raise KeyboardInterrupt

    stopped, plain = (Game(rules=AGAINST_RANDOM | {"futures": 1024}, seed=1) for _ in range(2))
    with pytest.raises(KeyboardInterrupt):
        stopped.advance(pause=give_up)
    plain.advance(stopped.turn)
    assert (stopped.status, stopped.snapshot()) == ("active", plain.snapshot())


def test_a_first_chunk_is_small():
    assert GameSequence(Setup(rules=AGAINST_RANDOM)).first_chunk() < 10


@pytest.mark.parametrize(
    ("setup", "option", "words"),
    [
        ({"players": 7}, "pickup", "7 players"),
        ({"deck": {"suits": 8, "jokers": 2}}, "pickup", "106 cards"),
        ({"rules": {"pickup": "counter", "score": "value % 2"}}, "score", "pickup counter"),
    ],
)
def test_what_it_cannot_play_is_refused_by_name(setup, option, words):
    with pytest.raises(SetupError, match=words) as refusal:
        Setup(**{"rules": {"pickup": "counter"}} | setup)
    assert (refusal.value.code, refusal.value.loc) == ("unsupported_rule", ("rules", option))


@pytest.mark.parametrize("hands", [None, ["2 3", "4 5"]])
def test_an_analysis_refuses_it(hands):
    with pytest.raises(SetupError, match="pickup = 'counter'"):
        warroom.solve(deck={"ranks": 2}, hands=hands, rules=AGAINST_RANDOM)
