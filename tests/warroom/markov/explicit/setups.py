from hypothesis import strategies as st

from tests.strategies import rule_sets
from warroom.markov.explicit.states import SUPPORTED
from warroom.setup.cards import Card
from warroom.setup.decks import Deck
from warroom.setup.hands import Holding
from warroom.setup.model import Setup


def cards(*values):
    return tuple(map(Card.integer, values))


@st.composite
def small_setups(draw, most_cards):
    players = draw(st.sampled_from([2, 2, 2, 3, 3, 4]))
    decks = [
        Deck(ranks, suits, jokers) for ranks in range(1, 9) for suits in (1, 2, 3, 4) for jokers in (0, 1)
    ]
    deck = draw(st.sampled_from([deck for deck in decks if most_cards - 1 <= deck.size <= most_cards]))
    hands = None
    match draw(st.sampled_from(["shuffled", "shuffled", "given", "given", "holding", "mixed"])):
        case "given":
            values = draw(st.lists(st.integers(0, 3), min_size=most_cards, max_size=most_cards))
            seats = [0, 1, *(draw(st.integers(0, players - 1)) for _ in values[2:])]
            pairs = list(zip(seats, values, strict=True))
            hands = tuple(cards(*(v for owner, v in pairs if owner == seat)) for seat in range(players))
        case "holding":
            hands = (Holding(tuple(deck.cards()[-1:]), 2), Holding((), 2), *["rest"] * (players - 2))
        case "mixed" if deck.size > players:
            hands = (*["rest"] * (players - 1), tuple(deck.cards()[:2]))
    return Setup(
        players,
        deck,
        draw(rule_sets(players, suited=hands is None, within=SUPPORTED)),
        hands,
        seed=draw(st.integers(0, 1000)),
    )
