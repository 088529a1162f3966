from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image

from app.web.cards import back_svg, card_svg
from app.web.cards.drawings import ART, REFERENCE
from warroom.setup.cards import MAX_VALUE, Card
from warroom.setup.decks import Deck

SUITLESS = [Card.standard(value) for value in range(11, 15)]
INTEGERS = [Card.integer(value) for value in (0, 1, 7, 11, 15, 4096, 123_456_789, MAX_VALUE)]
# Nothing here can run a script, load a file, need a font or slow a browser down.
SAFE_TAGS = {"svg", "title", "defs", "g", "use", "path", "rect", "circle", "ellipse", "clipPath"}
SAFE_TAGS |= {"pattern", "linearGradient", "radialGradient", "stop"}


@pytest.fixture(scope="module")
def pictures():
    cards = Deck(jokers=1).cards() + SUITLESS + INTEGERS
    return {str(card): card_svg(card) for card in cards} | {"back": back_svg()}


def ids(root):
    return [element.get("id") for element in root.iter() if element.get("id")]


def shown(picture, prefix):
    """The drawings so named that appear on the card, once for each time, however deeply reused."""
    root = ElementTree.fromstring(picture)
    by_id = {element.get("id"): element for element in root.iter()}

    def walk(element):
        if name := element.get("href", "")[1:]:
            yield from [name.removeprefix(prefix)] if name.startswith(prefix) else walk(by_id[name])
        elif not element.tag.endswith("defs"):
            for child in element:
                yield from walk(child)

    return list(walk(root))


def test_every_picture_is_small_and_stands_alone(pictures):
    for name, picture in pictures.items():
        root = ElementTree.fromstring(picture)
        assert root.get("viewBox") == "0 0 500 700", name
        assert len(picture) < 32_000, name
        assert len(ids(root)) == len(set(ids(root))), name
        assert set(REFERENCE.findall(picture)) <= set(ids(root)), name
        assert picture.count("href=") + picture.count("url(") == len(REFERENCE.findall(picture)), name
        for element in root.iter():
            assert element.tag.removeprefix("{http://www.w3.org/2000/svg}") in SAFE_TAGS, name
            assert not [key for key in element.attrib if key.startswith(("on", "style", "filter"))], name


def test_every_drawing_has_its_own_name_and_is_used(pictures):
    drawn = [name for path in ART.rglob("*.svg") for name in ids(ElementTree.parse(path).getroot())]
    used = {name for picture in pictures.values() for name in REFERENCE.findall(picture)}
    assert len(drawn) == len(set(drawn))
    assert set(drawn) - used == set()


@pytest.mark.parametrize("value", range(2, 11))
def test_a_card_has_as_many_pips_as_its_value(pictures, value):
    assert len(shown(pictures[f"{value}H"], "pip-hearts")) == value


@pytest.mark.parametrize(
    ("card", "title", "letters"),
    [
        ("QH", "Queen of hearts", "QQ"),
        ("10S", "10 of spades", "1010"),
        ("AC", "Ace of clubs", "AA"),
        ("J", "Jack", "JJ"),
        ("11", "11", "11" * 3),
        ("0", "0", "000"),
        ("123456789", "123456789", "123,456,789" * 3),
        ("JOKER", "Joker", "JOKER" * 2),
        ("back", "Back of a card", ""),
    ],
)
def test_a_picture_says_which_card_it_is(pictures, card, title, letters):
    assert f"<title>{title}</title>" in pictures[card]
    assert "".join(shown(pictures[card], "glyph-")).replace("comma", ",") == letters


def test_a_court_shows_its_own_figure_both_ways_up(pictures):
    for rank in ("jack", "queen", "king"):
        for suit, name in {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs", "": "stars"}.items():
            assert shown(pictures[rank[0].upper() + suit], f"{rank}-") == [name, name]


@pytest.mark.parametrize(
    ("written", "card"),
    [("qh", "QH"), ("0H", "10H"), ("♠A", "AS"), ("🂡", "AS"), ("Six of Diamonds", "6D"), ("x1", "JOKER"),
     ("K", "K"), ("11", "11"), ("1000000000", "1000000000"), ("back", "back")],
)  # fmt: skip
def test_any_notation_is_served(api, pictures, written, card):
    reply = api.get(f"/v1/cards/{written}.svg")
    assert reply.headers["content-type"] == "image/svg+xml"
    assert reply.text == pictures[card]


def test_a_card_is_also_served_as_png(api):
    reply = api.get("/v1/cards/2H.png")
    assert reply.headers["content-type"] == "image/png"
    picture = Image.open(BytesIO(reply.content))
    assert picture.size == (500, 700)
    corner, (red, green, *_) = picture.getpixel((0, 0)), picture.getpixel((250, 150))
    assert corner[3] == 0
    assert red > green
    assert api.get("/v1/cards/ZZ.png").status_code == 404


def test_a_current_copy_is_not_sent_again(api):
    first = api.get("/v1/cards/KS.svg")
    etag = first.headers["etag"]
    assert "max-age" in first.headers["cache-control"]
    for held in (etag, f"W/{etag}", f'"old", {etag}', "*"):
        again = api.get("/v1/cards/KS.svg", headers={"If-None-Match": held})
        assert (again.status_code, again.content, again.headers["etag"]) == (304, b"", etag)
    assert api.get("/v1/cards/KH.svg", headers={"If-None-Match": etag}).status_code == 200


@pytest.mark.parametrize(
    "written", ["ZZ", "1H", "11H", "-1", "1000000001", "9" * 5000, "<b>", "%00"], ids=lambda w: w[:12]
)
def test_an_unknown_card_is_not_found(api, written):
    reply = api.get(f"/v1/cards/{written}.svg")
    assert (reply.status_code, reply.headers["content-type"]) == (404, "application/problem+json")
    assert reply.json()["code"] == "bad_card"
    assert reply.json()["errors"][0]["loc"] == ["path", "card"]
