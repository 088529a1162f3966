"""Hypothesis strategies for setups: small decks with many ties, where the rare rules are common."""

from collections import Counter
from typing import get_args

from hypothesis import strategies as st

from warroom.cards import Card, Deck
from warroom.rules import CHANCE_PICKUPS, Leftover, Pickup, Rules, ShortHand, WarPlayers
from warroom.setup import MAX_SEED, Holding, Setup

PICKUPS = get_args(Pickup)
FIXED_PICKUPS = tuple(pickup for pickup in PICKUPS if pickup not in CHANCE_PICKUPS)


def rule_sets(players):
    def per_seat(pickups):
        return st.tuples(*[st.sampled_from(pickups)] * players)

    one_for_all = st.sampled_from(PICKUPS)
    return st.builds(
        Rules,
        face_down=st.sampled_from([0, 1, 2, 3, 3, 4, 6, 7, 25]),
        short_hand=st.sampled_from(get_args(ShortHand)),
        pickup=st.integers(0, 5).flatmap(
            lambda kind: {4: per_seat(PICKUPS), 5: per_seat(FIXED_PICKUPS)}.get(kind, one_for_all)
        ),
        war_players=st.sampled_from(get_args(WarPlayers)),
        lowest_beats_highest=st.booleans(),
        leftover=st.sampled_from(get_args(Leftover)),
        max_turns=st.integers(1, 40) | st.just(300),
    )


@st.composite
def setups(draw, players=(2, 2, 2, 3, 3, 4, 5, 9)):
    count = draw(st.sampled_from(players))
    deck = draw(
        st.builds(Deck, st.integers(1, 13), st.integers(1, 6), st.integers(0, 2)).filter(
            lambda deck: deck.size >= count + 2
        )
    )
    hands = None
    match draw(st.sampled_from(["shuffled", "shuffled", "given", "holding"])):
        case "given":
            hand = st.lists(st.builds(Card.integer, st.integers(0, 3)), max_size=8).map(tuple)
            hands = draw(st.tuples(*[hand] * count).filter(lambda hands: Counter(map(bool, hands))[True] > 1))
        case "holding":
            hands = (Holding((deck.cards()[-1],), draw(st.integers(1, 3))), *["rest"] * (count - 1))
    return Setup(count, deck, draw(rule_sets(count)), hands, draw(st.integers(0, MAX_SEED)))
