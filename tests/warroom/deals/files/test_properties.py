from itertools import zip_longest

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from warroom.deals.files import read_deal
from warroom.deals.files.layouts import READERS
from warroom.errors import SetupError
from warroom.setup.cards import Card
from warroom.setup.decks import Deck

quick = settings(derandomize=True, deadline=None, max_examples=30)

STANDARD = st.sampled_from(Deck(jokers=1).cards() + [Card.standard(value) for value in range(2, 15)])
INTEGERS = (st.integers(0, 5) | st.integers(0, 10**9)).map(Card.integer)
NAMES = ["Ann", "Zoë", "Mary Jo", "O'Brien", "P2"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]


@st.composite
def deals(draw, layout):
    """Hands, in which a deck's are all of one size."""
    cards, size = draw(st.sampled_from([STANDARD, INTEGERS])), draw(st.integers(1, 4))
    hand = st.lists(cards, min_size=size if layout == "deck" else 1, max_size=size).map(tuple)
    return tuple(draw(st.lists(hand, min_size=2, max_size=len(NAMES))))


@st.composite
def files(draw, layout, hands):
    """The bytes of a file with these words in it, and the names that it gives."""
    mark, quote = draw(st.sampled_from(",;\t")), draw(st.sampled_from(["{}", '"{}"']))
    hands = [[quote.format(word) for word in hand] for hand in hands]
    naming = draw(st.sampled_from(["", "{}: ", "{}" + mark])) if layout in ("lines", "inline") else ""
    names = NAMES[: len(hands)]
    seats = list(zip(names, hands, strict=True))
    if layout in ("lines", "inline"):
        between = draw(st.sampled_from([" ", mark, mark + " "]))
        rows = [naming.format(name) + between.join(hand) for name, hand in seats]
        rows = rows if layout == "lines" else [" / ".join(rows)]
    elif layout == "headings":
        rows = [row for name, hand in seats for row in (name + ":", *hand)]
    elif layout == "counts":
        rows = [row for hand in hands for row in (str(len(hand)), *hand)]
    elif layout == "columns":
        rows = [mark.join(row) for row in (names, *zip_longest(*hands, fillvalue=""))]
    else:
        rows = [word for row in zip(*hands, strict=True) for word in row]

    rows = draw(st.sampled_from([[], ["Sunday game"], ["# K 5", ""]])) + rows
    end = mark * draw(st.integers(0, 2)) + draw(st.sampled_from(["\n", "\r\n", "\r", "\n\n"]))
    data = end.join(rows).encode(draw(st.sampled_from(ENCODINGS)))
    return data, tuple(names) if naming or layout in ("headings", "columns") else None


@pytest.mark.parametrize("layout", READERS)
@quick
@given(data=st.data())
def test_a_deal_comes_back_or_the_message_says_how_to_get_it(layout, data):
    hands = data.draw(deals(layout))
    file, names = data.draw(files(layout, hands))
    try:
        deal = read_deal(file, players=len(hands), layout=layout)
    except SetupError as refusal:
        assert "one number or several" in str(refusal)
        return
    assert (deal.hands, deal.names, deal.layout) == (hands, names, layout)
    try:
        deal = read_deal(file, players=len(hands))
        assert (deal.hands, deal.names) == (hands, names)
    except SetupError as refusal:
        assert f"layout={layout}" in str(refusal)


@pytest.mark.parametrize("layout", READERS)
@quick
@given(data=st.data())
def test_a_mistyped_card_is_never_swallowed(layout, data):
    hands = [list(hand) for hand in data.draw(deals(layout))]
    hand = data.draw(st.sampled_from(hands))
    typo = data.draw(st.sampled_from(["Z", "KX", "1O", "1H", "11H", "Kign", "5.5", "?", "KS5H", "#REF!"]))
    hand[data.draw(st.integers(0, len(hand) - 1))] = typo
    file, _ = data.draw(files(layout, hands))
    for options in ({}, {"players": len(hands)}, {"players": len(hands), "layout": layout}):
        with pytest.raises(SetupError):
            read_deal(file, **options)


PIECES = [*' \n\n,,;\t:/|=[](){}"#012K5♠', "---", "Ann", "Bob", "Player 1", "Jack", " of ", "sep=", "game"]


@settings(quick, max_examples=300)
@given(
    st.binary() | st.text().map(str.encode) | st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode),
    st.sampled_from([None, 2, 3]),
    st.sampled_from([None, *READERS]),
)
def test_any_bytes_give_a_deal_or_a_setup_error(data, players, layout):
    try:
        deal = read_deal(data, players=players, layout=layout)
    except SetupError as refusal:
        assert str(refusal).isprintable()
    else:
        assert sum(map(bool, deal.hands)) >= 2
        assert len(deal.names or deal.hands) == len(deal.hands) == (players or len(deal.hands))
