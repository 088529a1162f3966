"""From text to numbered lines, and from a line to its cells and words."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from app.engine.cards import MAX_CARDS
from app.engine.errors import SetupError
from app.engine.notation import INVISIBLE, QUOTES, split_cards, unbracketed

SEPARATORS = "\t;,"
BLANK = SEPARATORS + " \n"
# Room for the most cards with the most names, so that later steps never see a long file.
_MAX_WORDS = 3 * MAX_CARDS

_FULL_WIDTH = str.maketrans("，、；：／（）［］＃０１２３４５６７８９", ",,;:/()[]#0123456789")
_ODD_SPACE = re.compile(r"(?!(?<=\d)[\xa0\u202f]\d{3}\b)[^\S\t ]")  # but not one that may group thousands
_EMPTY_CELL = re.compile(r'(?<![^,;\t ])""(?![^,;\t ])')
_QUOTED = re.compile(r'"[^"]*"')
_SEPARATOR_HINT = re.compile(r'"?sep=[,;\t]?"?', re.IGNORECASE)
# "Player #1" is a name, and a spreadsheet's #N/A or #REF! stands where a card should.
_COMMENT = re.compile(r'(?:^[,;\t "]*+#|(?<=[ \t])#(?!\d)|#(?= ))(?!N/A|NAME\?|[A-Z/0]{3,5}!)')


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
        cells, column, end = {}, 0, 0
        for cell in re.finditer(
            rf'(?:"[^"]*")++[^{separators}]*|[^{separators} ][^{separators}]*', self.text
        ):
            column += sum(self.text.count(mark, end, cell.start()) for mark in separators)
            end = cell.end()
            if cell[0].strip(BLANK + QUOTES):
                cells[column] = cell[0].strip(BLANK)
        return cells


def read_lines(text: str) -> list[Line]:
    """The lines that say something, without comments and trailing separators."""
    lines, words = [], 0
    for number, raw in enumerate(INVISIBLE.sub("", text).translate(_FULL_WIDTH).splitlines(), 1):
        if not raw.strip(BLANK) or raw.startswith("# "):
            continue
        raw = _EMPTY_CELL.sub("", _ODD_SPACE.sub(" ", raw))
        raw = _COMMENT.split(raw, maxsplit=1)[0].rstrip(" ")
        line = Line(number, raw.rstrip(BLANK), padded=raw.endswith(tuple(SEPARATORS)))
        if not line.text.strip(BLANK + QUOTES) or _SEPARATOR_HINT.fullmatch(line.text):
            continue
        words += len(list(islice(split_cards(line.text), _MAX_WORDS + 1))) or 1
        if words > _MAX_WORDS:
            raise too_many_cards(line)
        lines.append(line)
    # A spreadsheet that did not know the separator saves each line as one quoted cell.
    if all(_QUOTED.fullmatch(line.text) for line in lines):
        return [line._replace(text=line.text[1:-1].rstrip(BLANK)) for line in lines]
    return lines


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
