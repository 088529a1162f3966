"""The six layouts. Each gives every word to a seat, or raises to say why the file is not in that layout."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from warroom.deals.files.counts import after_a_total, as_count, counted_hands, numbers_in, states_sizes
from warroom.deals.files.lines import BLANK, Line, Pause, joined, main_separator
from warroom.deals.files.names import NUMBERED_PLAYER, Name, are_names, judge, split_name
from warroom.errors import SetupError
from warroom.setup.notation import QUOTES, RANK_WORDS, parse_card, quoted, unbracketed
from warroom.setup.options import MAX_PLAYERS

Layout = Literal["lines", "inline", "headings", "counts", "columns", "deck"]

BRACKETED = re.compile(r"[\[({][^\[\](){}]*+[\])}]")
_BAR = re.compile(r"\|(?![^\s:|]*+:)|[\s\])}]\|")  # but not one inside a name
_NOT_A_PLAYER = re.compile(r"\W*(?:cards? ?\d*|position|index|turn|round)\W*", re.IGNORECASE)


class WrittenHand(NamedTuple):
    """A hand as the file has it, before its words are read as cards."""

    name: Line | None
    words: list[Line]


class Attempt(NamedTuple):
    """What a layout's reader is given."""

    lines: Sequence[Line]
    players: int | None
    named: bool  # the layout was asked for, which settles the doubts that would stop it being recognised
    pause: Pause


def _lines(attempt: Attempt) -> list[WrittenHand]:
    lines = attempt.lines
    if attempt.players == len(lines) - 1 and numbers_in(lines[0]):
        below = _lines(attempt._replace(lines=lines[1:]))
        if states_sizes(lines[0], [len(seat.words) for seat in below]):
            return below
    seats = _seats(lines)
    if attempt.named or seats[0].name:
        return seats
    if len(lines) > 1 and all(len(seat.words) == 1 for seat in seats):
        raise lines[0].error("there is one card on every line. If each is a hand, add layout=lines.")
    if gapped := _first_with_a_gap(lines):
        raise gapped.error(
            f"{quoted(gapped.text)} has an empty cell before a card. If each column is a hand, add a row "
            "of names or layout=columns; if each line is, add layout=lines."
        )
    return seats


def _inline(attempt: Attempt) -> list[WrittenHand]:
    whole = joined(attempt.lines)
    groups = list(islice(BRACKETED.finditer(whole.text), MAX_PLAYERS + 1))
    mark = "|" if "/" not in whole.text and _BAR.search(whole.text) else "/"
    if len(attempt.lines) > 1 or (len(groups) > 1 and mark not in whole.text):
        return _seats(_bracketed_hands(whole, groups))
    text = whole.text if len(groups) > 1 else unbracketed(whole.text)
    hands = [Line(whole.number, hand) for hand in text.strip(BLANK + mark).split(mark, MAX_PLAYERS)]
    if not all(hand.text.strip(BLANK + QUOTES) for hand in hands):
        raise whole.error(f'a "{mark}" has no hand beside it. Write [] for a player with no cards.')
    if mark == "|" and not attempt.named and len(hands) == len(whole.text.replace("|", " ").split()) > 2:
        raise whole.error(
            'a "|" stands between all the cards. Put spaces between cards, and "|" between hands.'
        )
    return _seats(hands)


def _headings(attempt: Attempt) -> list[WrittenHand]:
    blocks: list[tuple[Line, list[Line]]] = []
    for line in attempt.lines:
        if ":" in line.text or NUMBERED_PLAYER.fullmatch(line.text):
            name, colon, rest = line.text.partition(":")
            blocks.append((Line(line.number, name + colon), [Line(line.number, rest)]))
        elif not blocks:
            raise line.error(f'{quoted(line.text)} comes before the first heading, such as "Player 1:".')
        else:
            heading, block = blocks[-1]
            # After "Ann: K 5", a line of cards may as well be a hand that lacks its name.
            continues = attempt.named or _indent(line) > _indent(heading)
            if len(block) == 1 and block[0].words() and not continues:
                raise line.error(
                    f"{quoted(line.text)} has no name. Give it one, with a colon; or, if it belongs to "
                    f"{quoted(heading.text.strip(BLANK))}, indent it or add layout=headings."
                )
            block.append(line)
    _check_players([name for name, _ in blocks])
    return [WrittenHand(name, joined(block).words()) for name, block in blocks]


def _counts(attempt: Attempt) -> list[WrittenHand]:
    try:
        return _counts_on_their_own_lines(attempt)
    except SetupError:
        # These forms also read as `lines`, so `_weigh_counts` in choosing.py decides when they are not named.
        hands = attempt.named and (after_a_total(attempt.lines) or counted_hands(attempt.lines))
        if not hands:
            raise
        return [WrittenHand(None, words) for words in hands]


def _counts_on_their_own_lines(attempt: Attempt) -> list[WrittenHand]:
    seats: list[WrittenHand] = []
    lines, after = iter(attempt.lines), ""
    option = "add layout=deck" if attempt.players else "give players"
    advice = f"Check the counts; or, if this is one deck to deal, {option}."
    for line in lines:
        count = as_count(line.text.strip(BLANK + QUOTES))
        if count is None:
            raise line.error(f"{quoted(line.text)} stands where a count should{after}. {advice}")
        words: list[Line] = []
        while len(words) < count and (more := next(lines, None)):
            words += more.words()
        if len(words) != count:
            raise line.error(f"the count is {count}, but the cards after it number {len(words)}. {advice}")
        seats.append(WrittenHand(None, words))
        after = f", since the count on line {line.number} is {count}"
    return seats


def _columns(attempt: Attempt) -> list[WrittenHand]:
    separator, top = main_separator(attempt.lines), attempt.lines[0]
    header = top.cells(separator)
    _check_players([top] * len(header))
    if not are_names(list(header.values())):
        if attempt.named:
            return [
                WrittenHand(None, words) for words in _down_columns(attempt.lines, separator, list(header))
            ]
        raise top.error(f"{quoted(top.text)} is not plainly a row of names. Put a colon after each name.")

    rows = attempt.lines[1:]
    if _NOT_A_PLAYER.fullmatch(header.get(0, "index")) and _are_numbered(rows, separator):
        header = dict(sorted((header | {0: ""}).items()))
    for cell in filter(None, header.values()):
        if judge(cell) == Name.NO:
            raise top.error(f"{quoted(cell)} looks like a card. If it is a name, put a colon after it.")
        if _NOT_A_PLAYER.fullmatch(cell):
            raise top.error(f"{quoted(cell)} is no player's name. If each line is a hand, remove this one.")
    hands = zip(header.values(), _down_columns(rows, separator, list(header)), strict=True)
    return [WrittenHand(Line(top.number, name), words) for name, words in hands if name]


def _deck(attempt: Attempt) -> list[WrittenHand]:
    """Read the file as one deck. All its cards go to one seat, and are dealt once they have been read."""
    lines, top = attempt.lines, attempt.lines[0]
    words = joined(lines).words()
    if not attempt.named and (doubt := _may_be_hands(attempt, words)):
        raise top.error(f"{doubt}; or, if this is one deck to deal, add layout=deck.")
    return [WrittenHand(None, words)]


READERS: dict[Layout, Callable[[Attempt], list[WrittenHand]]] = {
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


def _may_be_hands(attempt: Attempt, words: Sequence[Line]) -> str | None:
    if len(attempt.lines) == 1:
        cells = Line(0, unbracketed(attempt.lines[0].text)).cells(main_separator(attempt.lines))
        if 1 < len(cells) == attempt.players and len(cells) < len(words):
            return 'the cards are in as many groups as there are players. Put "/" between hands'
    elif len({word.number for word in words}) < len(words):
        return "there are several lines of cards. Give each hand one line"
    elif may_be_counted(words):
        return "the bare numbers look like counts. Check them"
    return None


def _seats(hands: Sequence[Line]) -> list[WrittenHand]:
    """Make a seat of each hand. Either all the hands begin with a name, or none does."""
    _check_players(hands)
    separator = main_separator(hands)
    split = [split_name(hand._replace(text=unbracketed(hand.text)), separator) for hand in hands]
    names = [name for name, _ in split]
    if not any(name.endswith(":") for name in names) and not are_names(names):
        return [WrittenHand(None, hand.words()) for hand in hands]
    if "" in names:
        bare = hands[names.index("")]
        hand, name = next((hand, name) for hand, name in zip(hands, names, strict=True) if name)
        start = next(iter(bare.cells().values()), "")
        if start.strip(QUOTES).lower() in RANK_WORDS and not name.endswith(":"):
            raise bare.error(
                f"{quoted(start)} is a card, but {quoted(name)} on line {hand.number} is not. "
                "If both are names, put a colon after each."
            )
        if name.endswith(":") or names.count("") <= len(names) / 3:
            raise bare.error(
                f"{quoted(bare.text.strip(BLANK))} has no name, though line {hand.number} has one. "
                "Give every hand a name and a colon, or put # before a note."
            )
        raise hand.error(
            f"{quoted(name)} is not a card. If it is a name, give the hand on line {bare.number} one too, "
            "with a colon after it."
        )
    return [WrittenHand(Line(rest.number, name), rest.words()) for name, rest in split]


def _check_players(hands: Sequence[Line]) -> None:
    if len(hands) > MAX_PLAYERS:
        raise hands[MAX_PLAYERS].error(
            f"the file goes past the limit of {MAX_PLAYERS} players.", "bad_players"
        )


def _first_with_a_gap(lines: Sequence[Line]) -> Line | None:
    """Find the first line with an empty cell, which is a lost card or a sign that hands run down columns."""
    separator = main_separator(lines)
    rows = [list(line.cells(separator)) for line in lines]
    if all(len(row) == 1 for row in rows):
        return None
    if separator == "\t":  # inside a line, tabs may only be there to align it
        rows = [row[:1] for row in rows]
    used = sorted({column for row in rows for column in row})
    return next((line for line, row in zip(lines, rows, strict=True) if row != used[: len(row)]), None)


def _bracketed_hands(whole: Line, groups: Sequence[re.Match[str]]) -> list[Line]:
    """Each group of cards in brackets, with any name and colon just before it. Nothing else may be there."""
    has_outer_pair = not groups or whole.text[groups[-1].end() :].strip(BLANK + QUOTES)
    text = unbracketed(whole.text) if has_outer_pair else whole.text
    hands, number, end = [], whole.number, 0
    for group in groups:
        before, start = text[end : group.start()].rstrip(BLANK), group.start()
        if before.endswith(":"):
            start = end + max(map(before.rfind, "\n,;")) + 1
        _nothing_in(Line(number, text[end:start]))
        hands.append(Line(number + text.count("\n", end, start), text[start : group.end()]))
        number, end = number + text.count("\n", end, group.end()), group.end()
    _check_players(hands)
    _nothing_in(Line(number, text[end:]))
    return hands


def _nothing_in(gap: Line) -> None:
    if words := gap.words():
        raise words[0].error(f"{quoted(words[0].text)} is outside the hands. Give each one pair of brackets.")


def _indent(line: Line) -> int:
    return len(line.text) - len(line.text.lstrip(BLANK))


def _down_columns(rows: Sequence[Line], separator: str, columns: Sequence[int]) -> list[list[Line]]:
    hands: dict[int, list[Line]] = {column: [] for column in columns}
    for depth, row in enumerate(rows):
        for column, cell in row.cells(separator).items():
            words, place = Line(row.number, cell).words(), f"{quoted(cell)} in column {column + 1}"
            if column not in hands:
                raise row.error(f"{place} has nothing at the top of its column. Is it a stray cell?")
            if len(hands[column]) < depth:
                raise row.error(f"{place} has an empty cell above it. Close the gap.")
            if len(words) != 1 and len(rows) > 1:
                raise row.error(f"{place} should be one card. Is a separator missing?")
            hands[column] += words
    return list(hands.values())


def _are_numbered(rows: Sequence[Line], separator: str) -> bool:
    """Whether the first column only counts the rows, as pandas writes it."""
    numbers = [row.cells(separator).get(0, "").strip(QUOTES) for row in rows]
    return any(numbers == [str(row + start) for row in range(len(rows))] for start in (0, 1))
