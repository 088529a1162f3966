"""Telling names and titles from cards, so that a mistyped card is never taken for either."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from enum import IntEnum
from itertools import takewhile

from warroom.deals.files.lines import BLANK, SEPARATORS, Line, main_separator
from warroom.setup.notation import (
    CARDS_RUN_TOGETHER,
    PLURAL,
    QUOTES,
    RANK_WORDS,
    SUIT_SIGNS,
    SUIT_WORDS,
    parse_card,
    split_cards,
)

MAX_NAME = 100
NUMBERED_PLAYER = re.compile(r"\W*(?:player|hand|seat) ?#?\d{1,2}\W*", re.IGNORECASE)

_RANK = r"(?:10|[0-9tjqka])"
_NEARLY_A_CARD = re.compile(
    rf"{_RANK}.|\W{_RANK}|[shdc](?:10|[2-9tjqka])"  # KX, ?K, SK
    r"|(?=.*?\d[a-z])[\da-ftjqk]{5,}"  # D4A9E2
    r"|#[a-z].*|nan|null|n/a"  # what a spreadsheet leaves for a lost value
    rf"|[-+]?\d[\d.e+]*+.?|.*[{SUIT_SIGNS}].*"  # 11H, Z♠
    rf"|.*(?: |_of_)(?:{'|'.join(SUIT_WORDS)})s?",  # Kign of hearts
    re.IGNORECASE,
)
_DATE_OR_TIME = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d:\d\d(?::\d\d)?)\b")
_CAPTION = re.compile(r"\b(?:war|game|deal|deck|hands|cards|players|example|test)\b", re.IGNORECASE)
_NAME_COLUMN = re.compile(r"(?:player|name|player name|seat|hand)s?", re.IGNORECASE)


class Name(IntEnum):
    """How surely some text is a name."""

    NO = 0
    DOUBTFUL = 1  # Al, Jo, Ann K: only beside a plain one
    PLAIN = 2


def clean(name: str) -> str:
    """A name without the separators and the spreadsheet's quotes round it."""
    name = name.strip(BLANK)
    if len(name) > 1 and name[0] == name[-1] == '"':
        return name[1:-1].replace('""', '"').strip(BLANK + ":")
    if name.startswith(tuple(QUOTES)):
        name = name.strip(QUOTES)
    return name.strip(BLANK + ":")


def judge(cell: str) -> Name:
    if cell.rstrip(QUOTES).endswith(":") and clean(cell):
        return Name.PLAIN
    words = list(split_cards(re.sub(r"[\[({]", " ", cell[: 2 * MAX_NAME])))
    if not any(char.isalpha() for word in words for char in word):
        return Name.NO
    suspects = [word for word in words if _looks_like_a_card(word)]
    cards = sum(parse_card(word) is not None for word in suspects)
    if not suspects:
        misspelt = len(words) == 1 and _nearly_a_rank(words[0], cutoff=0.85)
        return Name.DOUBTFUL if misspelt else Name.PLAIN
    if len(suspects) < len(words):
        return Name.DOUBTFUL if cards < 2 else Name.NO
    return Name.DOUBTFUL if not cards and all(word.isalpha() for word in words) else Name.NO


def are_names(cells: Sequence[str]) -> bool:
    """Whether these cells, one for each player, are meant as names: one is plain, or they are numbered."""
    judged = [judge(cell) for cell in cells]
    stems = {clean(cell).rpartition(" ")[0].lower() for cell in cells}
    numbered = len(cells) > 1 and len(stems) == 1 and judge(stems.pop()) == Name.PLAIN
    return Name.PLAIN in judged or (numbered and Name.NO not in judged)


def split_name(line: Line, separator: str) -> tuple[str, Line]:
    """What may be a name at the start of a line (with its colon, if it has one), and the rest."""
    name, colon, rest = line.text.partition(":")
    if colon:
        return name + colon, Line(line.number, rest)
    for marks in (separator, SEPARATORS):
        cells = list(line.cells(marks).values())
        if len(cells) > 1 or (cells and line.padded):
            name = cells[0]
            # Smith, Ann;K;5 has a comma in its name, but Ann,Z;5 has a mistyped card.
            if judge(name) != Name.NO and (marks == SEPARATORS or all(map(_is_prose, split_cards(name)))):
                return name, Line(line.number, line.text.partition(name)[2])
    return "", line


def has_title(lines: Sequence[Line]) -> bool:
    if len(lines) < 2 or NUMBERED_PLAYER.fullmatch(lines[0].text) or lines[0].text.count('"') % 2:
        return False
    first, below = Line(lines[0].number, _DATE_OR_TIME.sub("date", lines[0].text)), lines[1:]
    separator = main_separator(below)
    colon_below = ":" in below[0].text or bool(NUMBERED_PLAYER.fullmatch(below[0].text))
    if ":" in first.text:
        # "Hands:" right above a name is no player without cards.
        caption = _CAPTION.search(first.text) and not _CAPTION.search(below[0].text)
        return bool(caption) and colon_below and first.text.rstrip(QUOTES).endswith(":")

    words = [word for word in split_cards(first.text) if any(char.isalnum() for char in word)]
    if not any(map(_is_prose, words[:MAX_NAME])):
        return False
    cards = sum(map(_looks_like_a_card, words))
    if not colon_below and not split_name(below[0], separator)[0]:
        return not cards and not _is_header(first, below)

    cells = list(first.cells(SEPARATORS if colon_below else separator).values())
    if len(cells) > 1 and _NAME_COLUMN.fullmatch(clean(cells[0])):
        return True  # Player, Card 1, Card 2
    if len(cells) > 1 and not (colon_below and all(any(map(_is_prose, split_cards(c))) for c in cells)):
        return False
    # "Game 7" is a title, but "Ann K" and "Mary Ann 7 9" are hands that lack their colon.
    ending = list(takewhile(_looks_like_a_card, reversed(words)))
    captioned = all(word.isdigit() for word in ending) or _CAPTION.search(first.text)
    return cards <= len(words) / 2 and len(ending) < 2 and bool(captioned)


def may_be_spaced_names(title: Line, columns: int) -> bool:
    """Whether a title could as well be `Ann Bob`, above columns that only spaces keep apart."""
    words = list(split_cards(title.text))
    return len(words) == columns and all(map(str.istitle, words)) and not _CAPTION.search(title.text)


def _is_header(first: Line, below: Sequence[Line]) -> bool:
    """Whether the first line has names above the columns of cards.

    One row that fits under the names is enough: a stray cell must not turn them into a title.
    """
    names = first.cells()
    rows = (line for line in below if line.padded or any(mark in line.text for mark in SEPARATORS))
    return len(names) > 1 and any(max(row.cells(), default=0) <= max(names) for row in rows)


def _looks_like_a_card(word: str) -> bool:
    word = word.strip("[](){}") or word
    return parse_card(word) is not None or bool(_NEARLY_A_CARD.fullmatch(word) or PLURAL.fullmatch(word))


def _is_prose(word: str) -> bool:
    """Whether this is a real word, and not a card with a typing mistake."""
    letters = sum(1 if char.isascii() else 2 for char in word[:MAX_NAME] if char.isalpha())
    return (
        letters >= 3
        and not _looks_like_a_card(word)
        and not CARDS_RUN_TOGETHER.fullmatch(word)
        and not _nearly_a_rank(word, cutoff=0.75)
    )


def _nearly_a_rank(word: str, cutoff: float) -> bool:
    """Whether a word is a misspelt rank, by a `cutoff` of likeness.

    0.85 finds Kng and Qeen. 0.75 finds Kign too, and with it names such as Nina.
    """
    return bool(get_close_matches(word[:MAX_NAME].lower(), [*RANK_WORDS, "joker"], n=1, cutoff=cutoff))
