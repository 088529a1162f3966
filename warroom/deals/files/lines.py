"""From text to numbered lines, and from a line to its cells and words."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from warroom.cards import MAX_CARDS
from warroom.errors import SetupError
from warroom.notation import INVISIBLE, QUOTES, quoted, split_cards, unbracketed

SEPARATORS = "\t;,"
BLANK = SEPARATORS + " \n"
# BatchPlayer for the most cards with the most names, so that later steps never see a long file.
_MAX_WORDS = 3 * MAX_CARDS
_LONGEST_WORD = 1000

_FULL_WIDTH = str.maketrans("，、；：／（）［］＃０１２３４５６７８９", ",,;:/()[]#0123456789")
_ODD_SPACE = re.compile(r"(?!(?<=\d)[\xa0\u202f]\d{3}\b)[^\S\t ]")  # but not one that may group thousands
_EMPTY_CELL = re.compile(r'(?<![^,;\t ])""(?![^,;\t ])')
_QUOTED = re.compile(r'"[^"]*"')
_SEPARATOR_HINT = re.compile(r'"?sep=[,;\t]?"?', re.IGNORECASE)
# "Player #1" is a name, and a spreadsheet's #N/A or #REF! stands where a card should.
_COMMENT = re.compile(r'(?:^[,;\t "]*+#|(?<=[ \t])#(?!\d)|#(?= ))(?!N/A|NAME\?|[A-Z/0]{3,5}!)')
# 1,200 and 5,0 and 1 200 may be one number each, on a line where something else separates the cards.
_GROUPED_NUMBERS = [
    (re.compile(r"(?<![\w,.])(?:\d{1,3}(?:,\d{3})++|\d++,0++)(?!\w|,\d)"), re.compile(r'[;\t"]|\d,? ++\d')),
    (re.compile(r"\b\d{1,3}[\xa0\u202f]\d{3}\b"), re.compile(r'[;\t",]|\d ++\d')),
]


class Line(NamedTuple):
    """A line, or any piece of the file that starts on line `number`."""

    number: int
    text: str
    padded: bool = False  # separators were trimmed from its end

    def error(self, message: str, code: str = "bad_deal_file") -> SetupError:
        return SetupError(f"On line {self.number}, {message}", code)

    def words(self) -> list["Line"]:
        """What should each be a card, without any brackets round them all."""
        parts = enumerate(unbracketed(self.text).split("\n"), self.number)
        return [Line(number, word) for number, part in parts if part for word in split_cards(part)]

    def cells(self, separators: str = SEPARATORS) -> dict[int, str]:
        """The cells that hold something, by column."""
        cells, column = {}, 0
        for gap, cell in re.findall(rf'([{separators} ]*+)((?:"[^"]*")*+[^{separators}]*+)', self.text):
            column += sum(map(gap.count, separators))
            if cell.strip(BLANK + QUOTES):
                cells[column] = cell.strip(BLANK)
        return cells


def read_lines(text: str) -> list[Line]:
    """The lines that say something, without comments and trailing separators."""
    lines, count = [], 0
    for number, raw in enumerate(INVISIBLE.sub("", text).translate(_FULL_WIDTH).splitlines(), 1):
        if not raw.strip(BLANK + QUOTES) or _COMMENT.match(raw):
            continue
        raw = _EMPTY_CELL.sub("", _ODD_SPACE.sub(" ", raw))
        raw = _COMMENT.split(raw, maxsplit=1)[0].rstrip(" ")
        line = Line(number, raw.rstrip(BLANK), padded=raw.endswith(tuple(SEPARATORS)))
        if not line.text.strip(BLANK + QUOTES) or _SEPARATOR_HINT.fullmatch(line.text):
            continue
        words = list(islice(split_cards(line.text), _MAX_WORDS + 1))
        if len(longest := max(words, key=len, default="")) > _LONGEST_WORD:
            raise line.error(f"{quoted(longest)} is too long to be a card or a name.")
        count += len(words) or 1
        if count > _MAX_WORDS:
            raise too_many_cards(line)
        lines.append(line)
    # A spreadsheet that did not know the separator saves each line as one quoted cell.
    if all(_QUOTED.fullmatch(line.text) for line in lines):
        return [line._replace(text=line.text[1:-1].rstrip(BLANK)) for line in lines]
    return lines


def check_numbers(lines: Sequence[Line]) -> None:
    for line in lines:
        for grouped, other_separator in _GROUPED_NUMBERS:
            if (number := grouped.search(line.text)) and other_separator.search(line.text.strip(BLANK)):
                raise line.error(
                    f"{quoted(number[0])} could be one number or several. "
                    "Write integers in plain digits, with one kind of separator between them."
                )


def joined(lines: Sequence[Line]) -> Line:
    """Several lines as one piece, in which every word still knows its line."""
    number = first = lines[0].number
    parts = []
    for line in lines:
        parts.append("\n" * (line.number - number) + line.text)
        number = line.number
    return Line(first, "".join(parts))


def main_separator(lines: Sequence[Line]) -> str:
    """The one on most lines. Where that is a semicolon or a tab, a name may have a comma in it."""
    texts = [_QUOTED.sub("_", line.text).strip(BLANK) for line in lines]
    return max(SEPARATORS, key=lambda mark: sum(mark in text for text in texts))


def too_many_cards(line: Line) -> SetupError:
    return line.error(f"the file goes past the limit of {MAX_CARDS:,} cards.", "too_many_cards")
