"""How a game ends. Why it ended is kept apart from who won."""

from typing import Literal, NamedTuple

Status = Literal["active", "won", "draw", "cycle", "turn_limit"]
WonBy = Literal["last_player", "most_cards", "wars"]

# The statuses of a game that came to an end by its rules. Only such games have a length.
ENDED: tuple[Status, ...] = ("won", "draw")


class Cycle(NamedTuple):
    """The position after turn `start` (0 is the deal) is back `length` turns later."""

    start: int
    length: int


class Outcome(NamedTuple):
    """Where a game stands. A won game has a `winner`, which is a seat from 1, and says how in `won_by`."""

    status: Status
    winner: int | None = None
    won_by: WonBy | None = None
    cycle: Cycle | None = None
