"""Trying the layouts on a file, and taking the one that fits."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from warroom.deals.files.counts import after_a_total, numbers_in
from warroom.deals.files.decoding import decode
from warroom.deals.files.games import number_of_games
from warroom.deals.files.layouts import BRACKETED, READERS, Attempt, Layout, WrittenHand, may_be_counted
from warroom.deals.files.lines import (
    BLANK,
    Line,
    Pause,
    check_numbers,
    joined,
    read_lines,
    too_many_cards,
    unpacked,
)
from warroom.deals.files.names import (
    MAX_NAME,
    NUMBERED_PLAYER,
    Name,
    clean,
    has_title,
    judge,
    may_be_spaced_names,
    split_name,
)
from warroom.errors import SetupError
from warroom.setup.cards import MAX_CARDS, Card
from warroom.setup.hands import even_shares
from warroom.setup.notation import (
    PLURAL,
    QUOTES,
    RANK_WORDS,
    parse_card,
    quoted,
    unclear_integer,
    why_not_a_card,
)
from warroom.setup.options import MAX_PLAYERS
from warroom.setup.rules import Leftover

Top = Literal["first", "last"]

_READ_AS_COUNTS = "The numbers before the hands were read as counts of their cards, and are not played."
_LIST_OF_OBJECTS = re.compile(r"""\[\s*+\{\s*+["'][^"'\n]*+["']\s*+:""")
_LIST_OF_SETUPS = re.compile(r'\s*+\[\s*+\{\s*+(?:\}|"(?:players|hands|deck|rules|seed|games|index)"\s*+:)')


class DealFileWarning(UserWarning):
    """Some numbers in a deal file were read as counts of its cards, and are not played."""


@dataclass(frozen=True)
class DealFile:
    """A deal as it was read. `notes` says which numbers were taken as counts, and are not played."""

    hands: tuple[tuple[Card, ...], ...]
    names: tuple[str, ...] | None
    layout: Layout
    notes: tuple[str, ...] = ()
    seats: Sequence[WrittenHand] = field(default=(), compare=False, repr=False)


def read_deal(
    data: bytes,
    *,
    players: int | None = None,
    layout: Layout | None = None,
    leftover: Leftover = "remove",
    top: Top = "first",
    pause: Pause = lambda: None,
) -> DealFile:
    """Read the deal in a file, or raise a SetupError that says where it is wrong or unclear.

    `leftover` matters only to a `deck`. `top="last"` turns each hand over, so that its last card plays first.

    >>> [str(card) for card in read_deal(b"K 5 / 2 9 3", top="last").hands[1]]
    ['3', '9', '2']
    """
    if players is not None and not 2 <= players <= MAX_PLAYERS:
        raise SetupError(f"War takes 2 to {MAX_PLAYERS} players, not {players}.", "bad_players", ("players",))
    for name, value, choices in (("layout", layout or "lines", list(READERS)), ("top", top, get_args(Top))):
        if value not in choices:
            raise SetupError(f"{name} must be one of {', '.join(choices)}, not {value!r}.", loc=(name,))
    text = decode(data)
    if _LIST_OF_SETUPS.match(text):
        raise SetupError("This is a JSON list of setups. Give one object at a time.", "bad_deal_file")
    try:
        deal = _read_text(text, players, layout, leftover, pause)
    except SetupError:
        if not _LIST_OF_OBJECTS.search(text):
            raise
        raise SetupError(
            "This is a list of objects, which are not read as cards or hands. "
            'Write each card as text, as in [["QH", "10S"], ["2C", "9D"]].',
            "bad_deal_file",
        ) from None
    return replace(deal, hands=tuple(hand[::-1] for hand in deal.hands)) if top == "last" else deal


def _read_text(
    text: str, players: int | None, layout: Layout | None, leftover: Leftover, pause: Pause
) -> DealFile:
    lines = read_lines(text, pause)
    if not lines:
        raise SetupError("The file has no cards. Write a line for each player, like K 5 9.", "bad_deal_file")
    title = lines.pop(0) if has_title(lines) else None
    check_numbers(lines)
    attempt = Attempt(unpacked(lines), players, named=layout is not None, pause=pause)
    deal = _read_as(layout, attempt, leftover) if layout else _recognise(attempt, title, leftover)
    if not players and (games := number_of_games(deal.hands, deal.seats)) > 1:
        raise SetupError(
            f"This file can be read as {games} games or as one of {len(deal.hands)} players. "
            f"Give each game a file of its own, or add players={len(deal.hands)}.",
            "ambiguous_deal_file",
        )
    return deal


def _recognise(attempt: Attempt, title: Line | None, leftover: Leftover) -> DealFile:
    fits: dict[tuple[tuple[Card, ...], ...], DealFile] = {}
    for candidate in READERS:
        if deal := _if_it_fits(candidate, attempt, leftover):
            fits.setdefault(deal.hands, deal)
    if len(fits) > 1:
        raise _ambiguous({f"layout={deal.layout}": deal for deal in fits.values()})
    deal = _weigh_counts(next(iter(fits.values()), None), attempt)
    # Where nothing fits, reading it again raises the error that is most likely to help.
    deal = deal or _read_as(_most_plausible(attempt), attempt, leftover)
    if title and deal.layout == "lines" and not split_name(attempt.lines[0], ",")[0]:
        _check_title(title, deal)
    return deal


def _weigh_counts(plain: DealFile | None, attempt: Attempt) -> DealFile | None:
    """Choose between the `plain` reading, if any, and those in which some numbers count the cards.

    A total that agrees with a count before each hand is no accident. Less than that is ambiguous.
    """
    lines, first = attempt.lines, attempt.lines[0]
    counted = _if_it_fits("counts", attempt._replace(named=True))
    may_have_header = not attempt.players and len(lines) > 2
    below = _if_it_fits("lines", attempt._replace(players=len(lines) - 1)) if may_have_header else None
    header = quoted(first.text.strip(BLANK))
    if plain is None:
        if counted:
            return replace(counted, notes=(_READ_AS_COUNTS,))
        note = f"{header} on line {first.number} was read as a count of the cards below, and is not played."
        return below and replace(below, notes=(note,))
    if counted and plain.layout == "lines" and after_a_total(lines):
        return replace(counted, notes=(f"{_READ_AS_COUNTS} If all the numbers are cards, add layout=lines.",))
    if counted and counted.hands != plain.hands:
        raise _ambiguous({f"layout={deal.layout}": deal for deal in (counted, plain)})
    if may_have_header and plain.layout == "lines":
        if below:
            raise _ambiguous({f"players={len(deal.hands)}": deal for deal in (below, plain)})
        if len(numbers := numbers_in(first)) == 1 and numbers[0] and (len(lines) - 1) % numbers[0] == 0:
            raise first.error(
                f"{header} could be a hand, or the number of games or players below. If it is a hand, add "
                f"players={len(lines)}; if not, remove it, and give each game a file of its own.",
                "ambiguous_deal_file",
            )
    return plain


def _ambiguous(readings: dict[str, DealFile]) -> SetupError:
    """Refuse a file with each of its readings, which are keyed by the option that chooses them."""
    options = " or ".join(f"{option} ({_sketch(deal)})" for option, deal in readings.items())
    return SetupError(f"This file can be read in more than one way. Add {options}.", "ambiguous_deal_file")


def _if_it_fits(layout: Layout, attempt: Attempt, leftover: Leftover = "remove") -> DealFile | None:
    try:
        return _read_as(layout, attempt, leftover)
    except SetupError:
        return None


def _read_as(layout: Layout, attempt: Attempt, leftover: Leftover) -> DealFile:
    attempt.pause()
    seats, players = READERS[layout](attempt), attempt.players
    names, hands = _names(seats), _hands(seats)
    if layout == "deck" and players:
        deck, shares = hands[0], even_shares(len(hands[0]), players, leftover)
        if len(deck) < players:
            raise SetupError(f"There are more players ({players}) than cards ({len(deck)}).", "bad_players")
        hands = tuple(deck[seat::players][:share] for seat, share in enumerate(shares))
    if len(hands) == 1 and seats[0].name:
        raise seats[0].name.error(
            f"{quoted(seats[0].name.text)} names the only hand. Name the others too, or put # before a title."
        )
    if len(hands) == 1:
        one_each = 1 < len(attempt.lines) == len(hands[0]) <= MAX_PLAYERS
        advice = "If each line is a hand, add layout=lines" if one_each else "Give each player a line"
        raise attempt.lines[0].error(
            f"there is only one hand. {advice}; or, if this is one deck to deal, give players."
        )
    if len(hands) > MAX_PLAYERS:
        raise SetupError(
            f"The file has {len(hands):,} hands, and the limit is {MAX_PLAYERS} players.", "bad_players"
        )
    if players and len(hands) != players:
        raise SetupError(
            f"Read as {layout}, the file has {len(hands)} hands, but players is {players}. "
            "Change players, or name another layout, such as layout=columns if the hands run downwards.",
            "bad_players",
        )
    if sum(map(bool, hands)) < 2:
        raise SetupError(
            f"Read as {layout}, the file has fewer than two players with cards.", "bad_deal_file"
        )
    return DealFile(hands, names, layout, seats=seats)


def _hands(seats: Sequence[WrittenHand]) -> tuple[tuple[Card, ...], ...]:
    words = [word for seat in seats for word in seat.words]
    if len(words) > MAX_CARDS:
        raise too_many_cards(words[MAX_CARDS])
    cards = [_card(word) for word in words]
    if unclear := unclear_integer(cards):
        raise words[unclear[0]].error(unclear[1], "bad_card")
    stream = iter(cards)
    return tuple(tuple(next(stream) for _ in seat.words) for seat in seats)


def _card(word: Line) -> Card:
    if card := parse_card(word.text):
        return card
    reason = why_not_a_card(word.text)
    if ":" in word.text:
        reason = f"{quoted(word.text)} stands among cards. Start a new line for each name."
    elif re.search(r"[\[\](){}/]", word.text):
        reason += ' Brackets go round a whole hand, and "/" between hands on a single line.'
    elif re.search(r"[^\W\d]{2}", word.text) and not PLURAL.fullmatch(word.text):
        reason += " Put a colon after a name, and # before a title or a note."
    raise word.error(reason, "bad_card")


def _names(seats: Sequence[WrittenHand]) -> tuple[str, ...] | None:
    names: list[str] = []
    for line in (seat.name for seat in seats if seat.name):
        name = " ".join(clean(line.text.removesuffix(":")).split())
        if not name:
            raise line.error("a colon has no name before it.")
        if len(name) > MAX_NAME:
            raise line.error(f"the name {quoted(name)} is longer than the limit of {MAX_NAME} characters.")
        name = unicodedata.normalize("NFC", name)  # some systems store ë as two characters
        if name in names:
            raise line.error(
                f"{quoted(name)} is named twice. Give each player one hand and a different name."
            )
        names.append(name)
    only_seats = all(name == f"Player {seat}" for seat, name in enumerate(names, 1))
    return None if only_seats else tuple(names)


def _check_title(title: Line, deal: DealFile) -> None:
    if may_be_spaced_names(title, columns=max(map(len, deal.hands))):
        raise title.error(
            f"{quoted(title.text)} could be a title or a name for each column. "
            "Put commas between the columns; or, if each line is a hand, add layout=lines.",
            "ambiguous_deal_file",
        )


def _most_plausible(attempt: Attempt) -> Layout:
    lines, top = attempt.lines, attempt.lines[0]
    texts = [line.text.strip(BLANK + QUOTES) for line in lines]
    if len(lines) == 1 and (re.search("[/|]", top.text) or len(BRACKETED.findall(top.text)) > 1):
        return "inline"
    if texts[0] in ("[", "{") or texts[0].startswith("[["):
        return "deck" if len(BRACKETED.findall(joined(lines).text)) == 1 and texts[0] == "[" else "inline"
    cells = list(top.cells().values())[: MAX_PLAYERS + 1]
    names = [cell for cell in cells if judge(cell) != Name.NO and ":" not in clean(cell)]
    if names:  # Ann,Jack
        names += [cell for cell in cells if clean(cell).lower() in RANK_WORDS]
    if len(cells) > 1 and len(names) > len(cells) / 2 and not any(":" in text for text in texts[1:]):
        return "columns"
    if len(lines) == 1:
        return "lines" if ":" in top.text else "deck"
    headings = [":" in text or bool(NUMBERED_PLAYER.fullmatch(text)) for text in texts]
    if headings[0] and not all(headings):
        return "headings"
    if not any(headings) and sum(len(line.words()) == 1 for line in lines) > len(lines) * 0.75:
        counted = may_be_counted(joined(lines).words()) if attempt.players else texts[0].isdigit()
        return "counts" if counted else "deck"
    return "lines"


def _sketch(deal: DealFile) -> str:
    return quoted(" / ".join(" ".join(map(str, hand)) for hand in deal.hands))
