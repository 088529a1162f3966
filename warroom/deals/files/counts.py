"""Numbers that count the cards, as in the input of a programming contest."""

from collections.abc import Sequence

from warroom.deals.files.lines import Line
from warroom.setup.notation import parse_card


def as_count(text: str) -> int | None:
    """Read text as a plain number, or give None if it is anything else."""
    card = parse_card(text)
    return card.value if card and str(card).isdigit() else None


def numbers_in(line: Line) -> list[int]:
    """The numbers on a line, or none if it holds anything besides."""
    counts = [as_count(word.text) for word in line.words()]
    return [] if None in counts else [count for count in counts if count is not None]


def counted_hands(lines: Sequence[Line]) -> list[list[Line]] | None:
    """Read hands that each begin a line with their count and finish at a line's end, or give None."""
    hands, rows = [], (line.words() for line in lines)
    for row in rows:
        count, words = as_count(row[0].text) if row else None, row[1:]
        if count is None:
            return None
        while len(words) < count and (more := next(rows, None)):
            words += more
        if len(words) != count:
            return None
        hands.append(words)
    return hands


def after_a_total(lines: Sequence[Line]) -> list[list[Line]] | None:
    """The counted hands below the first line, if that line is the number of cards in all."""
    hands = counted_hands(lines[1:])
    return hands if hands and numbers_in(lines[0]) == [sum(map(len, hands))] else None


def states_sizes(line: Line, sizes: list[int]) -> bool:
    """Whether a line gives the total of these hand sizes, or each of them, or the one that they share."""
    numbers = numbers_in(line)
    return numbers in ([sum(sizes)], sizes) or numbers * len(sizes) == sizes
