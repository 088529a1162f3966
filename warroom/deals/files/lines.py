"""From text to numbered lines, and from a line to its cells and words."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from warroom.errors import SetupError
from warroom.setup.cards import MAX_CARDS
from warroom.setup.notation import INVISIBLE, QUOTES, parse_card, quoted, split_cards, unbracketed

# The engine's type, which is not imported because that would load Numba for every command.
Pause = Callable[[], None]

SEPARATORS = "\t;,"
BLANK = SEPARATORS + " \n"
# Room for the most cards with the most names, so that later steps never see a long file.
_MAX_WORDS = 3 * MAX_CARDS
_LONGEST_WORD = 1000
_MAX_CHARACTERS = 200_000

_FULL_WIDTH = str.maketrans("，、；：／（）［］＃０１２３４５６７８９", ",,;:/()[]#0123456789")
_ODD_SPACE = re.compile(r"(?!(?<=\d)[\xa0\u202f]\d{3}\b)[^\S\t ]")  # but not one that may group thousands
_EMPTY_CELL = re.compile(r'(?<![^,;\t ])""(?![^,;\t ])')
_QUOTED = re.compile(r'"[^"]*"')
_SEPARATOR_HINT = re.compile(r'"?sep=[,;\t]?"?', re.IGNORECASE)
# "Player #1" is a name, and a spreadsheet's #N/A or #REF! stands where a card should.
_COMMENT = re.compile(r'(?:^[,;\t "]*+#|(?<=[ \t])#(?!\d)|#(?= ))(?!N/A|NAME\?|[A-Z/0]{3,5}!)')
_RULED = re.compile(r'[|+,;\t "]*+[-_=*~─━═–—]{3}[-_=*~─━═–—|+,;\t "]*+')
_ASSIGNED = re.compile(r"(?<=\w) *+=(?!=)")
_ASSIGNED_LIST = re.compile(r"(?<=\w) *+=(?= *+[\[({])")
_DECLARED = re.compile(r"^[\t ]*+(?:const|let|var) ++(?=\w++ *+=)")
_PACKED = re.compile(r"\b(?:(?:10|[2-9TJQKA]){5,}+|(?:10|[2-9tjqka]){5,}+)\b(?![\"' ]*+:)")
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
        """Split the line into the words that should each be a card, less any brackets round them all."""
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


def read_lines(text: str, pause: Pause) -> list[Line]:
    """Give the lines that have content, without comments, ruled lines and trailing separators."""
    lines, count = [], 0
    for number, raw in list(_filled_lines(text)):
        pause()
        if _COMMENT.match(raw):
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
        lines = [line._replace(text=line.text[1:-1].rstrip(BLANK)) for line in lines]
    return _assignments_as_names(_without_ruled_lines(lines))


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """Number the lines that are not blank. Their size is limited before a costly pattern sees them."""
    size = 0
    for number, raw in enumerate(text.splitlines(), 1):
        if raw and raw.strip(BLANK + QUOTES):
            kept = raw.rstrip(BLANK)
            if (size := size + len(kept) + 1) > _MAX_CHARACTERS:
                limit = f"{_MAX_CHARACTERS:,} characters, blank lines and trailing separators aside"
                raise Line(number, raw).error(f"the file goes past the limit of {limit}.")
            padding = raw[len(kept) :].strip(" ")[:1]
            yield number, INVISIBLE.sub("", kept + padding).translate(_FULL_WIDTH)


def _without_ruled_lines(lines: list[Line]) -> list[Line]:
    """Drop ruled lines. One amid bare cards is refused, since it may part two hands or two games."""
    kept: list[Line] = []
    amid_cards: list[Line] = []
    ruled = None
    for line in lines:
        if _RULED.fullmatch(line.text):
            ruled = line
            continue
        if ruled and kept and _starts_with_a_card(kept[-1]) and _starts_with_a_card(line):
            amid_cards.append(ruled)
        kept.append(line)
        ruled = None
    if amid_cards and len(amid_cards) < sum(map(_starts_with_a_card, kept)) - 1:
        raise amid_cards[0].error(
            'a ruled line divides the cards. If it parts two hands, put a heading such as "Player 1:" above '
            "each; if it parts two games, give each a file."
        )
    return kept


def _starts_with_a_card(line: Line) -> bool:
    return ":" not in line.text and parse_card(next(split_cards(unbracketed(line.text)), "")) is not None


def _assignments_as_names(lines: list[Line]) -> list[Line]:
    """Rewrite `left = [6, 5]` as `left: [6, 5]`, if there are two: a lone `seed = 5` may be a title."""
    sign = _ASSIGNED if all(_ASSIGNED.search(line.text) for line in lines) else _ASSIGNED_LIST
    found = [0 if ":" in line.text else len(sign.findall(line.text)) for line in lines]
    if sum(found) < 2:
        return lines
    return [
        line._replace(text=sign.sub(":", _DECLARED.sub("", line.text))) if count else line
        for line, count in zip(lines, found, strict=True)
    ]


def check_numbers(lines: Sequence[Line]) -> None:
    for line in lines:
        for grouped, other_separator in _GROUPED_NUMBERS:
            if (number := grouped.search(line.text)) and other_separator.search(line.text.strip(BLANK)):
                raise line.error(
                    f"{quoted(number[0])} could be one number or several. "
                    "Write integers in plain digits, with one kind of separator between them."
                )


def unpacked(lines: list[Line]) -> list[Line]:
    """Rewrite `K4T9A2` as `[K 4 T 9 A 2]`, if every hand is five or more ranks run together."""
    hands = [hand for line in lines for hand in _PACKED.findall(line.text)]
    others = (word for line in lines for word in split_cards(_PACKED.sub(" ", line.text.rpartition(":")[2])))
    if all(map(str.isdigit, hands)) or any(map(parse_card, others)):
        return lines
    if sum(len(hand.replace("10", "T")) for hand in hands) > MAX_CARDS:
        raise too_many_cards(lines[-1])

    def spaced(hand: re.Match[str]) -> str:
        return f"[{' '.join(hand[0].replace('10', 'T'))}]"

    return [line._replace(text=_PACKED.sub(spaced, line.text)) for line in lines]


def joined(lines: Sequence[Line]) -> Line:
    """Join lines into one text. It keeps every line break, so that each word's line can be found."""
    number = first = lines[0].number
    parts = []
    for line in lines:
        parts.append("\n" * (line.number - number) + line.text)
        number = line.number
    return Line(first, "".join(parts))


def main_separator(lines: Sequence[Line]) -> str:
    """Find the separator that most lines have. If it is a semicolon or a tab, a name may hold a comma."""
    texts = [_QUOTED.sub("_", line.text).strip(BLANK) for line in lines]
    return max(SEPARATORS, key=lambda mark: sum(mark in text for text in texts))


def too_many_cards(line: Line) -> SetupError:
    return line.error(f"the file goes past the limit of {MAX_CARDS:,} cards.", "too_many_cards")
