"""Cards as people write them. What could mean two things is refused, never guessed."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from warroom.errors import SetupError
from warroom.setup.cards import ACE, FACES, JOKER, MAX_CARDS, MAX_VALUE, SUITS, Card
from warroom.setup.validation import LIST, NUMBER, TEXT, by_shape

_WrittenCard = Annotated[Annotated[str, TEXT] | Annotated[int, NUMBER], by_shape('a card, such as "KS" or 9')]
CardList = Annotated[list[_WrittenCard], Field(max_length=MAX_CARDS), LIST]
Cards = Annotated[Annotated[str, TEXT] | CardList, by_shape("cards, as text or a list")]

QUOTES = "\"'`‘’‚“”„«»"
SUIT_SIGNS = "♠♤♥♡♦♢♣♧"
SUIT_WORDS = ("spade", "heart", "diamond", "club")
RANK_WORDS = "two three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905
# Emoji variation selectors, zero-width spaces, direction marks and byte order marks.
INVISIBLE = re.compile("[\ufe0e\ufe0f\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")

_RANKS = {
    **{word: value for value, word in enumerate(RANK_WORDS, 2)},
    **{FACES.get(value, str(value)).lower(): value for value in range(2, ACE + 1)},
    "t": 10,
    "0": 10,
    "deuce": 2,
}
_SUITS = {
    **{sign: SUITS[place // 2] for place, sign in enumerate(SUIT_SIGNS)},
    **{spelling: word[0].upper() for word in SUIT_WORDS for spelling in (word[0], word, word + "s")},
}
_RANK = "|".join([*_RANKS, "1"])
_SUIT = "|".join(_SUITS)
_SUIT_WORD = f"(?:{'|'.join(SUIT_WORDS)})s?"
_GLYPH = "[\U0001f0a0-\U0001f0df]"

_RANK_FIRST = re.compile(rf"(?P<rank>{_RANK})(?:(?:[ _-]of[ _-]|of|[ -])?(?P<suit>{_SUIT}))?")
# A letter needs the hyphen, because H2 and SK are as likely to be names.
_SUIT_FIRST = re.compile(rf"(?P<suit>[{SUIT_SIGNS}]|(?:{_SUIT})(?=-))[ -]?(?P<rank>{_RANK})")
PLURAL = re.compile(rf"(?P<rank>{'|'.join(RANK_WORDS)}|deuce|joker)e?s", re.IGNORECASE)
CARDS_RUN_TOGETHER = re.compile(r"(?:(?:10|[0-9tjqka])[shdc]?)++", re.IGNORECASE)
_JOKER = re.compile(r"(?:(?:red|black)[ _-])?joker|x[12]")
# Spreadsheets write 5 as 5.0 or 05. But 1.000, and the 000 of 1,000, may be a thousand.
_INTEGER = re.compile(r"(0?[1-9]|0|[1-9][0-9]+)(?:\.00?)?")
_SCIENTIFIC = re.compile(r"([0-9])\.?((?<=\.)[0-9]+|)e\+0([0-9])")

_LETTER = rf"[^\s,;{QUOTES}]"
_WORD = re.compile(
    rf"[\s,;{QUOTES}]*+((?:red|black) joker(?!{_LETTER})"
    rf"|{_GLYPH}|(?:10|[0-9tjqka])[{SUIT_SIGNS}]"  # these need no space after them
    rf"|{_LETTER}+(?: ++of ++{_LETTER}+| ++(?:{_SUIT_WORD}|[{SUIT_SIGNS}])(?!{_LETTER}))?)?",
    re.IGNORECASE,
)


def read_card(text: str | int) -> Card:
    card = parse_card(text)
    if card is None:
        raise SetupError(why_not_a_card(text), "bad_card")
    return card


def read_hands(hands: Sequence[str | Sequence[str | int]]) -> list[tuple[Card, ...]]:
    """All the cards named in one deal, together: whether `11` is clear depends on the others."""
    cards: dict[tuple[int, int], Card] = {}
    read = []
    for seat, hand in enumerate(hands):
        words = split_cards(unbracketed(hand)) if isinstance(hand, str) else hand
        held = []
        for place, word in enumerate(words):
            if len(cards) == MAX_CARDS:
                message = f"These hands hold more than {MAX_CARDS:,} cards, which is the limit."
                raise SetupError(message, "too_many_cards", ("hands",))
            card = parse_card(word)
            if card is None:
                raise _bad_card(seat, place, why_not_a_card(word))
            cards[seat, place] = card
            held.append(card)
        read.append(tuple(held))
    if unclear := unclear_integer(list(cards.values())):
        index, reason = unclear
        raise _bad_card(*list(cards)[index], reason)
    return read


def split_cards(text: str) -> Iterator[str]:
    """The pieces of `text` that should each be a card. Only separators and quotes are left out."""
    spaced = re.sub(r"[^\S\t\n ]", " ", INVISIBLE.sub("", text))
    return (match[1] for match in _WORD.finditer(spaced) if match[1])


def unbracketed(hand: str) -> str:
    """`hand` with spaces for the brackets round it, if it has any."""
    core = hand.strip(f" \t\n,;{QUOTES}")
    if core[:1] + core[-1:] not in ("[]", "()", "{}"):
        return hand
    start, end = hand.index(core[0]), hand.rindex(core[-1])
    return f"{hand[:start]} {hand[start + 1 : end]} {hand[end + 1 :]}"


def parse_card(text: str | int) -> Card | None:
    word = _plain(text)
    if number := _INTEGER.fullmatch(word):
        fits = len(number[1]) <= len(str(MAX_VALUE)) and int(number[1]) <= MAX_VALUE
        return Card.integer(int(number[1])) if fits else None
    if number := _SCIENTIFIC.fullmatch(word):
        digits, length = number[1] + number[2], int(number[3]) + 1
        exact = len(digits) >= length and not digits[length:].strip("0")  # 1.3E+05 may have lost digits
        return parse_card(digits[:length]) if exact else None
    if _JOKER.fullmatch(word):
        return JOKER
    if re.fullmatch(_GLYPH, word):
        return _glyph_card(word)
    match = _RANK_FIRST.fullmatch(word) or _SUIT_FIRST.fullmatch(word)
    if match and match["rank"] in _RANKS and not PLURAL.fullmatch(word):
        return Card.standard(_RANKS[match["rank"]], _SUITS.get(match["suit"], ""))
    return None


def why_not_a_card(text: str | int) -> str:
    word, shown = _plain(text), quoted(str(text))
    if plural := PLURAL.fullmatch(word):
        card = parse_card(plural["rank"])
        return (
            f"{shown} is a plural, and a number before it would be a card. Write each, as in {card} {card}."
        )
    if match := _RANK_FIRST.fullmatch(word) or _SUIT_FIRST.fullmatch(word):
        return f"{shown} could be an ace or a one. Write A{_SUITS[match['suit']]} for the ace, or a bare 1."
    if word == "d":
        return f"{shown} could be diamonds or a Dame. Write Q for a queen, or join it to its rank, as in 5D."
    if word in _SUITS:
        return f"{shown} is a suit with no rank. Write the two together, as in 5{_SUITS[word]}."
    if re.fullmatch(r"[-+]?[0-9][0-9.,]*(?:e[-+]?[0-9]+)?", word):
        return f"{shown} is not a card. Write an integer from 0 to {MAX_VALUE} in plain digits."
    if CARDS_RUN_TOGETHER.fullmatch(word) and not re.fullmatch("[0-9]+.", word):
        return f"{shown} is not a card. If it is several, put a space between them."
    return f"{shown} is not a card. Write cards like K, 10H, A♠, Six of Diamonds, joker or 43."


def unclear_integer(cards: Sequence[Card]) -> tuple[int, str] | None:
    """The index of the first integer that could stand for a face card or a ten in this deal, and why."""
    standard = next((card for card in cards if card.suit or not card.rank.isdigit()), None)
    if standard is None:
        return None
    for index, card in enumerate(cards):
        if card.rank.isdigit() and not 2 <= card.value <= 10:
            meant = {0: "10", 1: "A", **FACES}.get(card.value)
            advice = f"Write {meant} if you mean that card, or write" if meant else "Write"
            return index, (
                f"{quoted(card.rank)} is unclear in a deal that also has face cards or suits ({standard}). "
                f"{advice} every card as an integer."
            )
    return None


def quoted(text: str, limit: int = 24) -> str:
    """A short, printable piece of a user's text, for a message."""
    piece = "".join(char if char.isprintable() else " " if char.isspace() else "?" for char in text[:limit])
    return f'"{piece}…"' if len(text) > limit else f'"{piece}"'


def _plain(text: str | int) -> str:
    return " ".join(INVISIBLE.sub("", str(text)).lower().split())


def _glyph_card(glyph: str) -> Card | None:
    """Unicode has a row of 16 for each suit: a back, A to J, a knight, Q, K and a joker."""
    row, column = divmod(ord(glyph) - 0x1F0A0, 16)
    if column == 15:
        return JOKER if row else None
    value = {0: None, 1: ACE, 12: None, 13: 12, 14: 13}.get(column, column)
    return Card.standard(value, SUITS[row]) if value else None


def _bad_card(seat: int, place: int, reason: str) -> SetupError:
    return SetupError(f"Hand {seat + 1}, card {place + 1}: {reason}", "bad_card", ("hands", seat, place))
