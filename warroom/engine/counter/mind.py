"""What the counters at a table remember, and the room in which they think."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from warroom.engine.jit.compiling import Struct, dtype_of, primitive
from warroom.engine.table import Table
from warroom.setup.cards import MAX_CARDS
from warroom.setup.pickups import MAX_COUNTED_CARDS, MAX_COUNTED_PLAYERS
from warroom.setup.rules import MAX_FUTURES

S = TypeVar("S")

_PerSeat = Annotated[NDArray[np.int64], MAX_COUNTED_PLAYERS]
_PerRank = Annotated[NDArray[np.int64], MAX_CARDS + 2]  # a listed ranking may add its two ends
_PerFuture = Annotated[NDArray[np.int64], MAX_FUTURES]
_Ranks = Annotated[NDArray[np.int16], MAX_COUNTED_CARDS]


class Mind(Struct):
    # The memory, which all counters share. It has no trace of the order in which a pot went under.
    unseen: _PerSeat  # how many of the seat's cards have never been shown
    seen: _PerSeat  # how many have
    seen_ranks: Annotated[NDArray[np.int16], MAX_COUNTED_PLAYERS, MAX_COUNTED_CARDS]  # pot after pot
    taken_at: Annotated[
        NDArray[np.int64], MAX_COUNTED_PLAYERS, MAX_COUNTED_CARDS
    ]  # the turn of each one's pot

    # One decision.
    seat: int
    pot_size: int
    order: _Ranks
    never_shown: int
    never_shown_ranks: _Ranks
    shuffled: _Ranks
    copies: _PerRank
    worth: _PerRank
    total_worth: int

    # The futures that reach the pot, each stopped shortly before it.
    best: _PerFuture  # its value with the best order so far
    tried: _PerFuture
    keys: Annotated[NDArray[np.uint64], MAX_FUTURES]
    turns: _PerFuture
    above_pot: _PerFuture  # how many of the counter's cards
    counts: Annotated[NDArray[np.int16], MAX_FUTURES, MAX_COUNTED_PLAYERS, 3]  # held, piled and wars won
    cards: Annotated[NDArray[np.int16], MAX_FUTURES, MAX_COUNTED_CARDS]  # seat after seat


assert dtype_of(Mind).itemsize <= dtype_of(Table).itemsize


def _behind(places: int, struct: type[S]) -> Callable[[Callable[[Table], S]], Callable[[Table], S]]:
    """Make a primitive that finds a struct in a spare table, which `lay_table` has put behind the game's."""
    dtype = dtype_of(cast(type, struct))
    pointer = ir.ArrayType(ir.IntType(8), dtype.itemsize).as_pointer()
    return primitive(
        returns=numba.from_dtype(dtype),
        emit=lambda builder, table: builder.bitcast(builder.gep(table, [ir.IntType(64)(places)]), pointer),
    )


@_behind(1, Table)
def imagined_table(table: Table) -> Table:
    return cast(Table, cast(Any, table).base[1])


@_behind(2, Mind)
def mind_of(table: Table) -> Mind:
    return cast(Mind, np.frombuffer(cast(Any, table).base[2:], dtype_of(Mind), count=1)[0])
