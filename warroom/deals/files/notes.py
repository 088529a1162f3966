"""Notes on a file that was read, but may have meant something else."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from warroom.deals.files.lines import BLANK, Line
from warroom.setup.cards import Card
from warroom.setup.notation import quoted


class DealFileWarning(UserWarning):
    """A note from the library: the file was read, and the message says how to ask for another reading."""


MAY_BE_COUNTS = (
    "Some numbers match how many cards follow them, but were read as cards. "
    "If they are counts, add layout=counts."
)
READ_AS_COUNTS = "The number before each hand was read as a count of its cards, and is not played."


def may_be_lines(hands: int) -> str:
    return (
        "The first number was read as a total, and the number before each hand as a count of its cards. "
        f"If they are all cards, in {hands} hands, add layout=lines."
    )


def may_be_sizes(first: Line, players: int) -> str:
    return f"{_located(first)} was read as a hand. If it only counts the cards below, add players={players}."


def read_as_sizes(first: Line) -> str:
    return f"{_located(first)} was read as a count of the cards below, and is not played."


def several_games(hands: Sequence[Sequence[Card]]) -> str | None:
    """A note if the hands fall into equal groups, each of which looks like a deal from a deck of its own."""
    suited = [card for card in chain(*hands) if card.suit]
    repeats = len(set(suited)) < len(suited)
    for players in range(2, len(hands) // 2 + 1):
        if len(hands) % players:
            continue
        games = [Counter(chain(*hands[seat : seat + players])) for seat in range(0, len(hands), players)]
        no_repeats_within = all(game[card] == 1 for game in games for card in game if card.suit)
        if all(game == games[0] for game in games) or (repeats and no_repeats_within):
            return (
                f"This was read as one game of {len(hands)} players, but the same cards come again. "
                f"If it is {len(games)} games of {players} players, give each game a file of its own."
            )
    return None


def _located(line: Line) -> str:
    return f"{quoted(line.text.strip(BLANK))} on line {line.number}"
