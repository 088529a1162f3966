"""A file of many deals: one on each line, in a table's `deal` column, or with blank lines between them."""

import csv
import re
from collections.abc import Iterator
from itertools import groupby

from warroom.deals.files.choosing import read_deal
from warroom.deals.files.decoding import decode
from warroom.deals.listed import BETWEEN_HANDS, DealList
from warroom.errors import SetupError
from warroom.setup.cards import written

Lines = list[tuple[int, str]]  # each with its number

_PADDING = ' \t\xa0,;"'
_COMMENT = re.compile("(?<![,;])#.*")  # but not a spreadsheet's #DIV/0!
_HEADER = re.compile(r'(?:^|[,;\t])[ "]*deals?[ "]*(?:$|[,;\t])', re.IGNORECASE)


def read_deal_list(data: bytes) -> DealList:
    numbered = enumerate(decode(data).splitlines(), 1)
    lines = [(n, text) for n, text in numbered if not text.lstrip().startswith(("#", "sep="))]
    filled = [line for line in lines if _is_filled(line)]
    first = next((n for n, (_, text) in enumerate(filled) if BETWEEN_HANDS.search(_bare(text))), None)
    if first is None:
        deals = list(_blocks(lines))
    elif headers := [place for place in range(first) if _HEADER.search(filled[place][1])]:
        deals = list(_deal_column(filled[headers[-1] :]))  # above it are only titles
    else:
        deals = filled
    if not deals:
        raise SetupError("The file has no deals. Write one on each line, like K 5 / 2 9 3.", "bad_deal_file")
    return DealList.read([_bare(text) for _, text in deals], place=lambda index: f"line {deals[index][0]:,}")


def _bare(text: str) -> str:
    return _COMMENT.sub("", text) if "#" in text else text


def _is_filled(line: tuple[int, str]) -> bool:
    return bool(line[1].strip(_PADDING))


def _deal_column(lines: Lines) -> Iterator[tuple[int, str]]:
    (_, header), *rows = lines
    delimiter = max(",;\t", key=header.count)
    names = [name.strip(_PADDING).lower().removesuffix("s") for name in header.split(delimiter)]
    for number, text in rows:
        cells = text.split(delimiter) if '"' not in text else next(csv.reader([text], delimiter=delimiter))
        if (
            "deal" not in names
            or len(cells) <= names.index("deal")
            or any(map(str.strip, cells[len(names) :]))
        ):
            raise SetupError(f"In line {number:,}: The cells do not fit the header.", "bad_deal_file")
        yield number, cells[names.index("deal")]


def _blocks(lines: Lines) -> Iterator[tuple[int, str]]:
    """Read each run of lines as a deal file of its own."""
    seated = None
    for block in (list(run) for is_filled, run in groupby(lines, _is_filled) if is_filled):
        try:
            deal = read_deal("\n".join(text for _, text in block).encode())
            seated = seated or deal.names
            if deal.names not in (None, seated):
                raise SetupError("The players are not those of the first game, in the same order.")
        except SetupError as error:
            message = f"In the game that starts at line {block[0][0]:,}, counting from there: {error}"
            raise SetupError(message, error.code) from None
        yield block[0][0], " / ".join(written(hand) or "[]" for hand in deal.hands)
