import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from warroom.errors import SetupError
from warroom.setup.cards import MAX_CARDS, MAX_VALUE, Card
from warroom.setup.decks import Deck
from warroom.setup.notation import read_card, read_hands

SPELLINGS = {
    "AS": ["AS", "as", "A♠", "♠A", "A♠\ufe0f", "🂡", "Ace of Spades", "ace_of_spades", "A ♤", " aS "],
    "10H": [
        "10H",
        "TH",
        "0H",
        "t♡",
        "♥10",
        "ten of hearts",
        "10 hearts",
        "H-10",
        "10-h",
        "♥-T",
        "hearts-ten",
    ],
    "6D": ["Six of Diamonds", "6 OF DIAMONDS", "six\xa0of\xa0diamonds"],
    "A": ["ace", "a"],
    "10": ["T", "ten", 10, "10.0"],
    "JOKER": ["joker", "X1", "x2", "🃏", "Red Joker"],
    "0": ["0", 0],
    "1": ["1", 1, "01"],
    "11": ["11", 11],
    "1000000000": [MAX_VALUE],
}


def written(hands):
    return [" ".join(map(str, hand)) for hand in read_hands(hands)]


@pytest.mark.parametrize(("card", "spellings"), SPELLINGS.items())
def test_spellings_read_alone_and_in_a_hand(card, spellings):
    assert {str(read_card(text)) for text in spellings} == {card}
    assert written([" ".join(map(str, spellings)), spellings]) == [" ".join([card] * len(spellings))] * 2


def test_unicode_cards_are_what_their_names_say():
    for glyph in map(chr, range(0x1F0A0, 0x1F0E0)):
        name = unicodedata.name(glyph, "BACK").removeprefix("PLAYING CARD ").removeprefix("WHITE ")
        if "BACK" in name or "KNIGHT" in name:
            with pytest.raises(SetupError):
                read_card(glyph)
        else:
            assert read_card(glyph) == read_card(name)


def test_every_card_reads_back_as_written():
    bare = [Card.standard(value) for value in range(2, 16)]
    for cards in (Deck(jokers=2).cards() + bare, Deck(ranks=40).cards()):
        assert read_hands([[str(card) for card in cards], " ".join(map(str, cards))]) == [tuple(cards)] * 2


def test_a_hand_in_one_string():
    hands = ["King of Spades, five of hearts", "['KS', '9']", "2h;3\t4\n5", "A♠10♥ 🂡🂮", "K ♠5", ""]
    assert written(hands) == ["KS 5H", "KS 9", "2H 3 4 5", "AS 10H AS KS", "K 5S", ""]


@pytest.mark.parametrize(
    ("word", "advice"),
    [
        ("1H", "Write AH"),
        ("1 of clubs", "Write AC"),
        ("D", "Dame"),
        ("S", "no rank"),
        ("0", "Write 10"),
        (1, "Write A"),
        (11, "Write J"),
        ("43", "as an integer"),
        ("11H", "not a card. Write cards"),
        ("aces", "plural.*A A"),
        ("Sixes", "plural.*6 6"),
        ("jokers", "plural"),
        ("KT9", "space"),
        ("H2", "not a card"),
        ("K 5", "not a card"),
        ("", "not a card"),
        (True, "not a card"),
        (-1, "0 to 1000000000"),
        (MAX_VALUE + 1, "0 to 1000000000"),
        ("1.000", "plain digits"),
        ("5.5", "plain digits"),
    ],
)
def test_a_refusal_names_the_card_its_place_and_the_way_to_say_it(word, advice):
    with pytest.raises(SetupError, match=advice) as refusal:
        read_hands(["2 3", [4, 5, word], "K"])
    assert str(refusal.value).startswith(f'Hand 2, card 3: "{word}"')
    assert (refusal.value.code, refusal.value.loc) == ("bad_card", ("hands", 1, 2))


def test_a_suit_makes_large_integers_unclear():
    assert written(["0 1 11", "2 10"]) == ["0 1 11", "2 10"]
    with pytest.raises(SetupError, match="2H"):
        read_hands(["11", "2H"])


def test_the_card_limit():
    assert len(read_hands(["2 " * MAX_CARDS])[0]) == MAX_CARDS
    with pytest.raises(SetupError) as refusal:
        read_hands(["2 " * MAX_CARDS, "3"])
    assert refusal.value.code == "too_many_cards"


@pytest.mark.parametrize("text", ["9" * 2**20, "Z" + " " * 2**20, "Z of" + " " * 2**20, "\ud800"], ids=len)
def test_a_message_is_short_and_printable(text):
    with pytest.raises(SetupError) as refusal:
        read_hands([text])
    assert len(str(refusal.value).encode()) < 200


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789AKTSHDXof ,.♠🂡[]") | st.text())
def test_any_text_is_refused_or_reads_back(text):
    try:
        hands = read_hands([text])
    except SetupError:
        return
    assert read_hands(written([text])) == hands
