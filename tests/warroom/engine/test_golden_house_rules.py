"""The uses of chance that came with the house rules. docs/internals/randomness.md describes them."""

import pytest

from tests.oracle import Dice, Oracle, splitmix
from tests.support.calls import load_cases
from warroom import Game, Setup
from warroom.batch.sequence import GameSequence
from warroom.setup.cards import written

KEY = splitmix(splitmix(1, 0), 0)


@pytest.mark.parametrize("golden", load_cases("golden-house-rules.json"), ids=lambda golden: golden["name"])
def test_a_seed_gives_the_game_that_it_always_gave(golden):
    setup, index = Setup(**golden["setup"]), golden["index"]
    game, oracle = Game(setup, index), Oracle(setup, index)
    assert [written(hand) for hand in game.hands] == golden["deal"]
    game.advance()
    for played in game, oracle.finish():
        assert (played.status, played.turn, played.winner) == (
            golden["status"],
            golden["turns"],
            golden["winner"],
        )
        assert [
            written(hand + pile) for hand, pile in zip(played.hands, played.piles, strict=True)
        ] == golden["cards"]
    [row] = GameSequence(setup).play(index, index + 1).rows
    assert (row["turns"], row["winner"]) == (golden["turns"], golden["winner"] or 0)


def test_a_card_that_is_taken_back_slides_in_by_the_stream_of_its_seat():
    rest = ["2", "3", "4", "5", "6", "7", "8"]
    game = Game(hands=[["A", *rest]] * 3, rules={"ties": "return", "pickup": "shuffle_in"}, seed=1)
    game.play_turn()
    places = [list(map(str, hand)).index("A") for hand in game.hands]
    assert places == [Dice(KEY, 1, seat).below(len(rest) + 1) for seat in (1, 2, 3)]


def test_a_listed_deck_is_shuffled_from_the_order_written_less_the_named_cards():
    game = Game(deck={"cards": "K 2 9 A 5 9 3 J"}, hands=["9", "rest"], seed=1)
    assert list(map(str, game.hands[1])) == Dice(KEY, 0, 0).shuffled(["K", "2", "A", "5", "9", "3", "J"])
