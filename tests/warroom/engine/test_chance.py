"""The random numbers: frozen, and fair."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from tests.support.calls import load_cases
from warroom.batch.batches import shuffled_deals
from warroom.batch.sequence import GameSequence
from warroom.engine.chance import Word, splitmix
from warroom.game import Game
from warroom.setup.cards import Card
from warroom.setup.decks import Deck
from warroom.setup.hands import Holding
from warroom.setup.model import Setup
from warroom.setup.notation import read_hands
from warroom.setup.rules import Rules


def assert_uniform(counts, outcomes):
    assert len(counts) == outcomes
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_splitmix_is_the_published_generator():
    assert [splitmix(Word(0), n) for n in range(3)] == [
        0xE220A8397B1DCDAF,
        0x6E789E6AA1B965F4,
        0x06C45D188009454F,
    ]


@pytest.mark.parametrize("golden", load_cases("golden.json"), ids=lambda g: f"{g['pickup']}-{g['seed']}")
def test_a_seed_gives_the_game_that_it_always_gave(golden):
    """If this fails, stored games and people's scripts break. Mend the engine, never the file."""
    hands = golden["holding"] and (Holding(read_hands([golden["holding"]])[0], 26), "rest")
    setup = Setup(golden["players"], rules=Rules(pickup=golden["pickup"]), hands=hands, seed=golden["seed"])
    game = Game(setup, golden["index"])
    assert game.snapshot()["hands"] == golden["deal"]
    game.advance()
    ending = (golden["turns"], golden["wars"], golden["winner"])
    assert (game.turn, game.wars, game.winner) == ending
    assert " ".join(map(str, game.hands[game.winner - 1] + game.piles[game.winner - 1])) == golden["cards"]
    rows = GameSequence(setup).play(golden["index"], golden["index"] + 1).rows
    assert rows[["turns", "wars", "winner"]].item() == ending


def test_every_deal_is_equally_likely():
    deals = shuffled_deals(Setup(deck=Deck(6, 1)))(0, 100_000)
    assert_uniform(Counter(map(bytes, deals)), 720)


def test_every_rank_is_equally_likely_in_every_place():
    deals = shuffled_deals(Setup())(0, 100_000)
    counts = np.array([np.bincount(place) for place in deals.T])
    assert min(chisquare(counts, axis=1).pvalue) > 0.001 / 52


def test_the_named_cards_of_a_holding_may_be_anywhere():
    setup = Setup(deck=Deck(5, 1), hands=(Holding((Card.standard(14),), 3), "rest"))
    assert_uniform(Counter(map(bytes, shuffled_deals(setup)(0, 20_000))), 3 * 24)


@pytest.mark.parametrize(
    ("pickup", "hands", "turns", "outcomes"),
    [
        pytest.param("random", ["9", "2"], 1, 2, id="a pot of two"),
        pytest.param("random", ["5S 9", "5H 2"], 1, 24, id="a war's pot"),
        pytest.param("random", ["9 8", "2 3"], 2, 4, id="two turns running"),
        pytest.param("shuffle_in", ["9 8 7", "2"], 1, 3 * 4, id="two cards slid into two"),
        pytest.param("reshuffle", ["9 8", "2 3 0"], 3, 24, id="a side pile"),
    ],
)
def test_every_pickup_is_equally_likely(pickup, hands, turns, outcomes):
    setup = Setup(rules=Rules(face_down=0, pickup=pickup), hands=tuple(read_hands(hands)))
    seen = Counter()
    for index in range(600):
        game = Game(setup, index)
        game.advance(turns)
        seen[*game.hands[0], *game.piles[0]] += 1
    assert_uniform(seen, outcomes)


def test_the_first_turn_is_a_tie_3_times_in_51():
    deals = shuffled_deals(Setup())(0, 400_000)
    assert np.mean(deals[:, 0] == deals[:, 26]) == pytest.approx(
        3 / 51, abs=4 * math.sqrt(3 * 48 / 400_000) / 51
    )


def test_13_distinct_cards_last_7_times_6_turns():
    turns = GameSequence(Setup(deck=Deck(13, 1), rules=Rules(leftover="deal"))).play(0, 300_000).rows["turns"]
    assert turns.mean() == pytest.approx(42, abs=4 * turns.std() / math.sqrt(len(turns)))


@pytest.mark.parametrize("column", ["turns", "winner", "strength"])
def test_neighbouring_seeds_and_indexes_are_unrelated(column):
    values = np.array([GameSequence(Setup(seed=seed)).play(0, 2_000).rows[column] for seed in range(50)])
    for these, those in [
        (values[:-1], values[1:]),
        (values[:, :-1], values[:, 1:]),
        (values[:-1, 1:], values[1:, :-1]),
    ]:
        assert abs(np.corrcoef(these.ravel(), those.ravel())[0, 1]) < 4 / math.sqrt(these.size)
