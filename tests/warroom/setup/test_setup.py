"""Who is dealt what, and which setups are refused."""

import pytest

import warroom
from warroom.errors import SetupError
from warroom.game import Game
from warroom.setup.decks import Deck
from warroom.setup.hands import Holding
from warroom.setup.model import Setup
from warroom.setup.notation import read_hands
from warroom.setup.rules import Rules


def cards(text):
    return read_hands([text])[0]


def dealt(**setup):
    return [sorted(map(str, hand)) for hand in Game(Setup(**setup)).hands]


@pytest.mark.parametrize(
    ("deck", "written"),
    [
        (Deck(2, 2, 1), "KS KH AS AH JOKER"),
        (Deck(1, 6), "AS AH AD AC AS AH"),
        (Deck(14, 1), "1 2 3 4 5 6 7 8 9 10 11 12 13 14"),
    ],
)
def test_a_decks_cards(deck, written):
    assert " ".join(map(str, deck.cards())) == written


@pytest.mark.parametrize(("leftover", "counts"), [("remove", [10] * 5), ("deal", [11, 11, 10, 10, 10])])
def test_leftover_cards(leftover, counts):
    assert Game(Setup(5, rules=Rules(leftover=leftover))).counts == counts


def test_named_cards_with_a_suit_leave_the_deck_first():
    assert dealt(players=3, deck=Deck(2, 2), hands=(cards("A"), cards("AS"), "rest")) == [
        ["A"],
        ["AS"],
        ["KH", "KS"],
    ]


def test_holdings_are_filled_before_the_rest_is_shared():
    hands = dealt(players=3, hands=("rest", Holding(cards("A A A A"), 9), "rest"))
    assert [len(hand) for hand in hands] == [21, 9, 21]
    assert [sum(card[0] == "A" for card in hand) for hand in hands] == [0, 4, 0]


def test_where_no_card_is_drawn_any_cards_will_do():
    assert dealt(hands=(Holding(cards("AS AS"), 2), cards("JOKER"))) == [["AS", "AS"], ["JOKER"]]


@pytest.mark.parametrize(
    ("make", "loc", "words"),
    [
        (lambda: Setup(1), ("players",), "at least 2"),
        (lambda: Setup(5, Deck(2, 2)), ("players",), "more players"),
        (lambda: Setup(3, hands=("rest", "rest")), ("hands",), "3 players but 2 hands"),
        (lambda: Setup(hands=(cards("A"), ())), ("hands",), "At least two"),
        (lambda: Setup(hands=(cards("A") * 4096, cards("K"))), ("hands",), "4,097"),
        (lambda: Setup(hands=("rest", cards("A A A A A"))), ("hands", 1), "no A left"),
        (lambda: Setup(hands=("rest", cards("AS AS"))), ("hands", 1), "no AS left"),
        (lambda: Setup(hands=(Holding(cards("A A"), 1), "rest")), ("hands", 0, "size"), "names 2"),
        (lambda: Setup(hands=(Holding((), 30), Holding((), 23))), ("hands", 1, "size"), "only 22"),
        (lambda: Setup(rules=Rules(pickup=("random",))), ("rules", "pickup"), "one per seat"),
        (lambda: Rules(pickup="randon"), ("rules", "pickup"), "random"),
        (lambda: Rules(face_down=26), ("rules", "face_down"), "at most 25"),
        (lambda: Deck(14, 1, 1), ("deck", "jokers"), "no jokers"),
        (lambda: Deck(2049, 2), ("deck",), "4,096"),
    ],
)
def test_a_refusal_names_the_cause_and_the_place(make, loc, words):
    with pytest.raises(SetupError, match=words) as refusal:
        make()
    assert refusal.value.loc == loc


@pytest.mark.parametrize(("cards", "limit"), [(52, 100_000), (158, 100_000), (600, 1_440_000), (4096, 10**7)])
def test_the_default_limit_on_turns_grows_with_the_deck(cards, limit):
    deck = Deck(cards, 1)
    for rules in (None, "bicycle", Rules(face_down=1), {"max_turns": None}, Setup(deck=Deck(900, 1)).rules):
        assert Setup(deck=deck, rules=rules).rules.max_turns == limit
    assert Setup(deck=deck, rules={"max_turns": 100_000}).rules.max_turns == 100_000


def test_each_variant_has_the_default_limit_of_its_own_deck_so_that_long_games_count():
    sweep = {"of": "deck.ranks", "values": [4, 600]}
    small, large = warroom.compare(deck={"suits": 1}, sweep=sweep, games=200, seed=1).variants
    assert (small.setup.rules.max_turns, large.setup.rules.max_turns) == (100_000, 1_440_000)
    turns = large.result.turns
    assert large.result.outcomes.turn_limit.count == 0
    assert abs(turns.mean - 300 * 300) < 4 * turns.sd / 200**0.5
