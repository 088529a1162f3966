"""Long work gives way, and can be abandoned, in the middle of a single game."""

import pytest

from warroom.batch.sequence import GameSequence
from warroom.game import Game
from warroom.setup.cards import Card
from warroom.setup.decks import Deck
from warroom.setup.model import Setup
from warroom.setup.rules import Rules

LONG = Setup(deck=Deck(4096, 1), rules=Rules(max_turns=10**7))


def give_up():
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    "work",
    [
        lambda pause: Game(LONG).advance(pause=pause),
        lambda pause: Game(
            Setup(deck=Deck(4095, 1), rules=Rules(pickup="seat_order", max_turns=10**7)), pause=pause
        ),
        lambda pause: GameSequence(LONG).tally(0, 10**9, pause=pause),
        lambda pause: GameSequence(Setup()).tally(0, 10**12, pause=pause),
    ],
    ids=["advancing", "finding the ending", "the general engine", "the tuned kernel"],
)
def test_what_the_pause_raises_ends_the_work(work):
    with pytest.raises(KeyboardInterrupt):
        work(give_up)


def test_pauses_change_nothing():
    paused, plain, pauses = Game(LONG), Game(LONG), []
    paused.advance(200_000, pause=lambda: pauses.append(paused.turn))
    plain.advance(200_000)
    assert len(pauses) > 3
    assert paused.snapshot() == plain.snapshot()


def test_a_game_that_was_interrupted_can_go_on():
    # So deep a war brings on a pause in the very turn that puts two players out.
    five, two = Card.integer(5), Card.integer(2)
    hands = ((five,) * 1_000, (five,) * 1_000, (five,) * 1_001, *[(two,) * 17] * 61)
    setup = Setup(64, rules=Rules(face_down=0, short_hand="lose"), hands=hands)
    interrupted, plain = Game(setup), Game(setup)
    with pytest.raises(KeyboardInterrupt):
        interrupted.advance(pause=give_up)
    assert (interrupted.turn, interrupted.out_at[:3]) == (1, [1, 1, None])
    interrupted.advance()
    plain.advance()
    assert interrupted.snapshot() == plain.snapshot()
