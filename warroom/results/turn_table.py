"""A game as a table, with a flat row for each turn."""

from warroom.results.games import Turn
from warroom.setup.cards import written


def turn_columns(players: int) -> dict[str, type]:
    seats = range(1, players + 1)
    return {
        **dict.fromkeys(("turn", "winner", "wars"), int),
        **{f"card_{seat}": str for seat in seats},
        **{f"count_{seat}": int for seat in seats},
        **dict.fromkeys(("taken", "discarded", "tie"), str),
    }


def turn_row(turn: Turn) -> list[int | str | None]:
    """Give the cells of `turn_columns`. One that does not apply is None."""
    opening = {laid.seat: str(laid.up) for laid in turn.battles[0]}
    cards = map(opening.get, range(1, len(turn.counts) + 1))
    pot = (written(turn.taken) or None, written(turn.discarded) or None, turn.tie)
    return [turn.number, turn.winner, turn.wars, *cards, *turn.counts, *pot]
