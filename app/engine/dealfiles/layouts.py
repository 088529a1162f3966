"""The six layouts. Each gives every word to a seat, or raises to say why the file is not in that layout."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from app.engine.dealfiles.lines import BLANK, Line, joined, main_separator
from app.engine.dealfiles.names import NUMBERED_PLAYER, Name, are_names, judge, split_name
from app.engine.notation import QUOTES, parse_card, quoted, unbracketed
from app.engine.setup import MAX_PLAYERS

Layout = Literal["lines", "inline", "headings", "counts", "columns", "deck"]

BRACKETED = re.compile(r"[\[({][^\[\](){}]*+[\])}]")
_NOT_A_PLAYER = re.compile(r"\W*(?:cards? ?\d*|position|index|turn|round)\W*", re.IGNORECASE)


class Seat(NamedTuple):
    name: Line | None
    words: list[Line]


class Request(NamedTuple):
    lines: Sequence[Line]
    players: int | None
    named: bool  # the layout was asked for, which settles the doubts that would stop it being recognised


def _lines(request: Request) -> list[Seat]:
    lines = request.lines
    seats = _seats(lines)
    if request.named or seats[0].name:
        return seats
    if len(lines) > 1 and all(len(seat.words) == 1 for seat in seats):
        raise lines[0].error("there is one card on every line. If each is a hand, add layout=lines.")
    separator = main_separator(lines)
    rows = [line.cells(separator) for line in lines]
    used = sorted(set[int]().union(*rows))
    for line, cells in zip(lines, rows, strict=True):
        # Tabs inside a line may only be there to align it.
        if list(cells)[: 1 if separator == "\t" else None] != used[: 1 if separator == "\t" else len(cells)]:
            raise line.error(
                f"{quoted(line.text)} has an empty cell before a card. If each column is a hand, add a row "
                "of names or layout=columns; if each line is, add layout=lines."
            )
    return seats


def _inline(request: Request) -> list[Seat]:
    whole = joined(request.lines)
    groups = list(islice(BRACKETED.finditer(whole.text), MAX_PLAYERS + 1))
    if len(request.lines) == 1 and ("/" in whole.text or len(groups) < 2):
        text = whole.text if len(groups) > 1 else unbracketed(whole.text)
        hands = [Line(whole.number, hand) for hand in text.strip(BLANK + "/").split("/", MAX_PLAYERS)]
        if not all(hand.text.strip(BLANK + QUOTES) for hand in hands):
            raise whole.error('a "/" has no hand beside it. Write [] for a player with no cards.')
        return _seats(hands)

    # An outer pair of brackets shows as a closing one after the last hand.
    outer = not groups or whole.text[groups[-1].end() :].strip(BLANK + QUOTES)
    text = unbracketed(whole.text) if outer else whole.text
    hands, number, end = [], whole.number, 0
    for group in groups:
        before = text[end : group.start()]
        if not before.rstrip(BLANK).endswith(":"):
            _nothing_in(Line(number, before))
        piece = text[end : group.end()]
        hands.append(
            Line(number + piece[: len(piece) - len(piece.lstrip(BLANK))].count("\n"), piece.lstrip(BLANK))
        )
        number, end = number + piece.count("\n"), group.end()
    _check_players(hands)
    _nothing_in(Line(number, text[end:]))
    return _seats(hands)


def _headings(request: Request) -> list[Seat]:
    blocks: list[tuple[Line, list[Line]]] = []
    for line in request.lines:
        if ":" in line.text or NUMBERED_PLAYER.fullmatch(line.text):
            name, colon, rest = line.text.partition(":")
            blocks.append((Line(line.number, name + colon), [Line(line.number, rest)]))
        elif not blocks:
            raise line.error(f'{quoted(line.text)} comes before the first heading, such as "Player 1:".')
        else:
            name_line, block = blocks[-1]
            if len(block) == 1 and block[0].words() and not (request.named or line.text[0] in BLANK):
                raise line.error(
                    f"{quoted(line.text)} has no name. Give it one, with a colon; or, if it belongs to "
                    f"{quoted(name_line.text)}, indent it or add layout=headings."
                )
            block.append(line)
    _check_players([name for name, _ in blocks])
    return [Seat(name, joined(block).words()) for name, block in blocks]


def _counts(request: Request) -> list[Seat]:
    seats: list[Seat] = []
    lines, advice = iter(request.lines), "Check the counts; or, if this is one deck to deal, give players."
    after = ""
    for line in lines:
        count = parse_card(line.text.strip(BLANK + QUOTES))
        if count is None or not str(count).isdigit():
            raise line.error(f"{quoted(line.text)} stands where a count should{after}. {advice}")
        words: list[Line] = []
        while len(words) < count.value and (more := next(lines, None)):
            words += more.words()
        if len(words) != count.value:
            raise line.error(f"the count is {count}, but the cards after it number {len(words)}. {advice}")
        seats.append(Seat(None, words))
        after = f", since the count on line {line.number} is {count}"
    return seats


def _columns(request: Request) -> list[Seat]:
    separator, top = main_separator(request.lines), request.lines[0]
    header = top.cells(separator)
    _check_players([top] * len(header))
    named = are_names(list(header.values()))
    if not named and not request.named:
        raise top.error(
            f"{quoted(top.text)} is not plainly a row of names. Put a colon after each name; or, if the "
            "columns have none, add layout=columns."
        )
    for cell in header.values() if named else ():
        if judge(cell) == Name.NO:
            raise top.error(f"{quoted(cell)} looks like a card. If it is a name, put a colon after it.")
    rows = request.lines[named:]
    columns: dict[int, list[Line]] = {column: [] for column in header}
    for depth, row in enumerate(rows):
        for column, cell in row.cells(separator).items():
            cells = columns.setdefault(column, [])
            if len(cells) < depth:
                raise row.error(
                    f"{quoted(cell)} in column {column + 1} has an empty cell above it. Close the gap."
                )
            cells.append(Line(row.number, cell))

    seats = []
    for column, cells in sorted(columns.items()):
        name = Line(top.number, header[column]) if named and column in header else None
        words = [word for cell in cells for word in cell.words()]
        if named and (name is None or _NOT_A_PLAYER.fullmatch(name.text)):
            if column == min(columns) and _are_row_numbers(words, len(rows)):
                continue
            if name:
                raise top.error(
                    f"{quoted(name.text)} is no player's name. If each line is a hand, remove this one."
                )
            raise cells[0].error(
                f"{quoted(cells[0].text)} is in column {column + 1}, which has no name above it."
            )
        if len(rows) > 1 and (crowded := next((cell for cell in cells if len(cell.words()) != 1), None)):
            raise crowded.error(
                f"the cell {quoted(crowded.text)} should hold one card. Is a separator missing?"
            )
        seats.append(Seat(name, words))
    return seats


def _deck(request: Request) -> list[Seat]:
    """All the cards in one seat. They are dealt once they have been read."""
    lines, top = request.lines, request.lines[0]
    words = joined(lines).words()
    if not request.named and (doubt := _may_be_hands(request, words)):
        raise top.error(f"{doubt}; or, if this is one deck to deal, add layout=deck.")
    return [Seat(None, words)]


READERS: dict[Layout, Callable[[Request], list[Seat]]] = {
    "lines": _lines,
    "inline": _inline,
    "headings": _headings,
    "counts": _counts,
    "columns": _columns,
    "deck": _deck,
}


def may_be_counted(words: Sequence[Line]) -> bool:
    """Whether a few bare numbers, the first word among them, stand out from cards that all have suits."""
    bare = [
        word for word in words if (card := parse_card(word.text)) and not card.suit and card.rank != "JOKER"
    ]
    return 2 <= len(bare) < len(words) / 2 and bare[0] is words[0] and all(w.text[0].isdigit() for w in bare)


def _may_be_hands(request: Request, words: Sequence[Line]) -> str | None:
    if len(request.lines) == 1:
        cells = Line(0, unbracketed(request.lines[0].text)).cells(main_separator(request.lines))
        if 1 < len(cells) == request.players and len(cells) < len(words):
            return 'the cards are in as many groups as there are players. Put "/" between hands'
    elif len({word.number for word in words}) < len(words):
        return "there are several lines of cards. Give each hand one line"
    elif may_be_counted(words):
        return "the bare numbers look like counts. Check them"
    return None


def _seats(hands: Sequence[Line]) -> list[Seat]:
    """A seat for each hand: all of them with a name first, or none."""
    _check_players(hands)
    separator = main_separator(hands)
    split = [split_name(hand._replace(text=unbracketed(hand.text)), separator) for hand in hands]
    names = [name for name, _ in split]
    if not any(name.endswith(":") for name in names) and not are_names(names):
        return [Seat(None, hand.words()) for hand in hands]
    if "" in names:
        bare = hands[names.index("")]
        hand, name = next((hand, name) for hand, name in zip(hands, names, strict=True) if name)
        if name.endswith(":") or names.count("") <= len(names) / 3:
            raise bare.error(
                f"{quoted(bare.text.strip(BLANK))} has no name, though line {hand.number} has {quoted(name)}. "
                "Give every hand a name and a colon, or put # before a note."
            )
        raise hand.error(
            f"{quoted(name)} is not a card. If it is a name, give the hand on line {bare.number} one too, "
            "with a colon after it."
        )
    return [Seat(Line(rest.number, name), rest.words()) for name, rest in split]


def _check_players(hands: Sequence[Line]) -> None:
    if len(hands) > MAX_PLAYERS:
        raise hands[MAX_PLAYERS].error(
            f"the file goes past the limit of {MAX_PLAYERS} players.", "bad_players"
        )


def _nothing_in(gap: Line) -> None:
    if words := gap.words():
        raise words[0].error(f"{quoted(words[0].text)} is outside the hands. Give each one pair of brackets.")


def _are_row_numbers(words: Sequence[Line], rows: int) -> bool:
    numbers = [word.text for word in words]
    return rows > 1 and any(numbers == [str(row + start) for row in range(rows)] for start in (0, 1))
