"""A short cut for two players under formulas: what came of a pair of cards once will come of it again."""

import numpy as np

from warroom.engine.chance import Word, coins
from warroom.engine.jit.compiling import inlined
from warroom.engine.jit.linking import on_demand
from warroom.engine.rows import ACTIVE
from warroom.engine.table import AS_PLAYED, NOBODY, PAIR_RANKS, RANDOM, Table
from warroom.setup.cards import MAX_CARDS

# What came of a pair, as bits. A pair that has not been seen, or that ties, has none.
_KNOWN, _SECOND_WINS, _SWAPPED, _BY_COIN, _FIRST_LEAVES, _SECOND_LEAVES = range(6)


@on_demand
def play_known_pairs(table: Table, last_turn: int, marked_held: int, marked_rank: int) -> int:
    """Learn from the turn just played. Then play on while each pair is known and no hand would be emptied.

    These turns leave no trace. They stop where seat 1 has `marked_held` cards with `marked_rank` on top,
    which may be a repeat. Returns how many were played.
    """
    if table.status != ACTIVE:
        return 0
    if not table.battle and table.taker != NOBODY:
        _learn(table)
    first, second = table.shelves[0], table.shelves[1]
    began = turn = table.turn
    top_first, top_second, discarded = int(table.top[0]), int(table.top[1]), table.discarded
    end_first, end_second = top_first + table.held[0], top_second + table.held[1]
    # A turn adds at most two cards to a shelf, and the general engine moves a hand back from its end.
    last_turn = min(last_turn, turn + (2 * MAX_CARDS - max(end_first, end_second)) // 2)
    while turn < last_turn and min(end_first - top_first, end_second - top_second) > 1:
        a, b = first[Word(top_first)], second[Word(top_second)]
        known = int(np.int64(table.pairs[_pair(table, a, b)]))
        if not known:
            break
        coin = int(np.int64(coins(table.key, turn) & Word(1)))
        swapped = (known >> _SWAPPED | known >> _BY_COIN & coin) & 1
        a_leaves, b_leaves = known >> _FIRST_LEAVES & 1, known >> _SECOND_LEAVES
        # Both cards are written everywhere, and kept by counting them, so that nothing branches on them.
        table.discards[Word(discarded)] = a
        table.discards[Word(discarded + a_leaves)] = b
        a, b = (b, a) if swapped else (a, b)
        first[Word(end_first)], first[Word(end_first + 1)] = a, b
        second[Word(end_second)], second[Word(end_second + 1)] = a, b
        kept = 2 - a_leaves - b_leaves
        to_second = kept * (known >> _SECOND_WINS & 1)
        top_first, top_second, turn, discarded = top_first + 1, top_second + 1, turn + 1, discarded + 2 - kept
        end_first, end_second = end_first + kept - to_second, end_second + to_second
        if (end_first - top_first == marked_held) & (table.rank[first[Word(top_first)]] == marked_rank):
            break
    table.top[0], table.top[1], table.turn, table.discarded = top_first, top_second, turn, discarded
    table.held[0], table.held[1] = end_first - top_first, end_second - top_second
    return int(turn - began)


@inlined
def _pair(table: Table, first: int, second: int) -> Word:
    return Word(table.rank[np.uint16(first)]) * Word(PAIR_RANKS) + Word(table.rank[np.uint16(second)])


@inlined
def _learn(table: Table) -> None:
    order, first_leaves, second_leaves = table.order[table.taker], table.leaving[0], table.leaving[1]
    both_stay = table.taken_size == 2
    # A card that stays alone goes first.
    swapped = order not in (RANDOM, AS_PLAYED) and table.sequence[0] == 1 if both_stay else first_leaves > 0
    table.pairs[_pair(table, table.pot[0], table.pot[1])] = (
        1 << _KNOWN
        | table.taker << _SECOND_WINS
        | swapped << _SWAPPED
        | (both_stay and order == RANDOM) << _BY_COIN
        | first_leaves << _FIRST_LEAVES
        | second_leaves << _SECOND_LEAVES
    )
