"""How each kind of face is laid out on a card of 500 by 700."""

from typing import NamedTuple

from app.web.cards.drawings import both_ways, group, use
from app.web.cards.lettering import lettering, width
from warroom.setup.cards import Card


class Suit(NamedTuple):
    name: str
    ink: str
    ground: str
    rays: str
    halo: str


SUITS = {
    "S": Suit("spades", ink="#16224d", ground="#16224d", rays="#213268", halo="#cfdcf0"),
    "H": Suit("hearts", ink="#b5172f", ground="#7a1026", rays="#921a31", halo="#f9dcd0"),
    "D": Suit("diamonds", ink="#b5172f", ground="#a5321c", rays="#bb4a20", halo="#fde9b8"),
    "C": Suit("clubs", ink="#10302d", ground="#123f36", rays="#1a5444", halo="#dfe9c4"),
    "": Suit("stars", ink="#4b2673", ground="#37195a", rays="#4a2575", halo="#e6d8f0"),
}
RANK_NAMES = {"J": "jack", "Q": "queen", "K": "king", "A": "ace", "JOKER": "joker"}
# Neighbouring numbers differ in colour, so that a tie can be seen from across the room.
NUMBER_COLOURS = ("#16224d", "#8f1229", "#14573f", "#4b2673", "#a5421c", "#125c70", "#7a1c55")

LEFT, CENTRE, RIGHT = 172, 250, 328
TOP, MIDDLE = 122, 350
CORNERS = ((LEFT, TOP), (RIGHT, TOP))
SIDES = ((LEFT, MIDDLE), (RIGHT, MIDDLE))
SHOULDERS = ((LEFT, 274), (RIGHT, 274))
# For each rank, the pips that are repeated upside down, and those that are not.
PIPS = {
    "2": (((CENTRE, 150),), ()),
    "3": (((CENTRE, 150),), ((CENTRE, MIDDLE),)),
    "4": (CORNERS, ()),
    "5": (CORNERS, ((CENTRE, MIDDLE),)),
    "6": (CORNERS, SIDES),
    "7": (CORNERS, (*SIDES, (CENTRE, 236))),
    "8": ((*CORNERS, (CENTRE, 236)), SIDES),
    "9": ((*CORNERS, *SHOULDERS), ((CENTRE, MIDDLE),)),
    "10": ((*CORNERS, *SHOULDERS, (CENTRE, 198)), ()),
}


def title(card: Card) -> str:
    rank = RANK_NAMES.get(card.rank, card.rank).capitalize()
    return f"{rank} of {SUITS[card.suit].name}" if card.suit else rank


def face(card: Card) -> str:
    suit = SUITS[card.suit]
    if card.rank == "JOKER":
        return use("joker")
    if card.rank == "A":
        picture = use(f"ace-{suit.name}")
    elif card.rank in RANK_NAMES:
        picture = _court(RANK_NAMES[card.rank], suit)
    elif card.suit:
        picture = _pips(card.rank, suit)
    else:
        return _number(card.value)
    rank = lettering(card.rank, 57, 72, colour=suit.ink, max_width=86)
    return picture + both_ways("index", rank, use(suit.name, 57, 156, 0.58, fill=suit.ink))


def _court(rank: str, suit: Suit) -> str:
    figure = group(
        use("halo", fill=suit.halo, color=suit.rays),
        use(f"{rank}-{suit.name}"),
        transform="translate(250 150) scale(1.07)",
        stroke="#24162a",
        stroke_width="1.8",
    )
    return group(
        use("panel", fill=suit.ground),
        both_ways("figure", group(figure, clip_path="url(#above-seam)")),
        use("seam", color=suit.ground),
        clip_path="url(#in-panel)",
    ) + use("panel-edge")


def _pips(rank: str, suit: Suit) -> str:
    scale = 1.4 if rank in ("2", "3") else 0.92 if rank in ("9", "10") else 1
    repeated, single = ([use(f"pip-{suit.name}", x, y, scale) for x, y in places] for places in PIPS[rank])
    return use("pip-frame", color=suit.halo) + both_ways("pips", *repeated) + "".join(single)


def _number(value: int) -> str:
    colour = NUMBER_COLOURS[value % len(NUMBER_COLOURS)]
    text = f"{value:,}" if value > 9999 else str(value)
    # A long number breaks after its commas, which keeps the digits large.
    lines = text.replace(",", ", ").split()
    scale = min(2.3, 250 / max(map(width, lines)), 2.4 / len(lines))
    numeral = [
        lettering(
            line, CENTRE, MIDDLE + (row - (len(lines) - 1) / 2) * 98 * scale, colour="#fbf0cf", scale=scale
        )
        for row, line in enumerate(lines)
    ]
    index_scale = 0.95 if len(text) <= 3 else 0.7
    index_width = min(width(text) * index_scale, 432)
    index = lettering(text, 34 + index_width / 2, 72, colour=colour, scale=index_scale, max_width=index_width)
    return use("number-frame", color=colour) + "".join(numeral) + both_ways("index", index)
