"""Names that people typed, made fit to draw."""

import functools
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

# matplotlib brings the first. The rest have Chinese, Japanese or Korean, and serve where they are installed.
_FAMILIES = (
    "DejaVu Sans",
    "Noto Sans CJK JP",
    "Noto Sans CJK SC",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
)
_WIDEST = 30  # in narrow letters


@functools.cache
def font_families() -> list[str]:
    from matplotlib.font_manager import get_font_names

    installed = set(get_font_names())
    return [family for family in _FAMILIES if family in installed]


@functools.cache
def _drawable() -> frozenset[int]:
    from matplotlib.font_manager import FontProperties, findfont, get_font

    fonts = (get_font(findfont(FontProperties(family=[family]))) for family in font_families())
    return frozenset(code for font in fonts for code in font.get_charmap())


def legible(name: str) -> str:
    """Fit a name on one line: shorten it in the middle if it is long, and put � for what no font has."""
    spaced = " ".join(unicodedata.normalize("NFC", name).split())
    letters = "".join(
        letter if ord(letter) in _drawable() else "�"
        for letter in spaced
        if unicodedata.category(letter) not in ("Cc", "Cf")
    )
    if _fitting(letters, _WIDEST) == letters:
        return letters
    return f"{_fitting(letters, _WIDEST * 2 // 3)}…{_fitting(letters[::-1], _WIDEST // 3)[::-1]}"


def _fitting(letters: str, width: int) -> str:
    ends = accumulate(1 + _is_wide(letter) for letter in letters)
    return letters[: sum(end <= width for end in ends)]


def _is_wide(letter: str) -> bool:
    return letter in "MW@�" or unicodedata.east_asian_width(letter) in ("W", "F")


def seat_labels(names: Sequence[str] | None, players: int) -> list[str]:
    return [
        f"Seat {seat}" if name in ("", f"Player {seat}") else f"{legible(name)} (seat {seat})"
        for seat, name in enumerate(names or [""] * players, 1)
    ]


def variant_labels(names: Sequence[str]) -> list[str]:
    """Make the variants' names legible, and number them if they could not otherwise be told apart."""
    labels = [legible(name) for name in names]
    if all(labels) and len(set(labels)) == len(labels):
        return labels
    return [f"{number}. {label}" for number, label in enumerate(labels, 1)]
