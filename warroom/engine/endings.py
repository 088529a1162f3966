"""Playing a game to its end, which may be the proof that it has none."""

from warroom.engine.jit.compiling import compiled, pasted
from warroom.engine.jit.linking import on_demand
from warroom.engine.jit.pausing import WorkMeter, count_work
from warroom.engine.pairs import play_known_pairs
from warroom.engine.play import play_turn
from warroom.engine.rows import ACTIVE, CYCLE, TURN_LIMIT
from warroom.engine.table import NEVER, Cards, Table, copy_position, same_position, start_game


@compiled
def play_until(table: Table, last_turn: int, meter: WorkMeter) -> None:
    while table.status == ACTIVE and table.turn < last_turn:
        play_turn(table, meter)
        if table.goes_by_pairs:  # the last turn is left to play_turn, for its trace and its verdict
            count_work(meter, play_known_pairs(table, last_turn - 1, NEVER, NEVER))


@on_demand
def play_out(table: Table, mark: Table, deal: Cards, want_start: bool, meter: WorkMeter) -> None:
    """Finish the game that began with `deal`. It must not be past its horizon. `mark` is a spare table.

    A cycle's start takes a second pass, so without `want_start` the game may stop past its first repeat.
    """
    if not table.may_cycle:
        play_until(table, table.horizon, meter)
    else:
        length = seek_cycle(table, mark, 0, 2 * table.horizon, meter)
        if table.turn > table.horizon or (length and want_start):
            _play_to_first_repeat(table, mark, deal, length, meter)
        elif length:
            table.status, table.cycle_length = CYCLE, length
    if table.status == ACTIVE:
        table.status = TURN_LIMIT


@compiled
def seek_cycle(table: Table, mark: Table, fewest_players: int, last_turn: int, meter: WorkMeter) -> int:
    """Play on until a position comes back, and return the cycle's length; or else 0.

    Brent's method: compare with one marked position, and move the mark at ever longer intervals. If the
    first repeat is within the horizon then the position there is on the cycle, so the last
    mark is put there, and a `last_turn` of twice the horizon gives it time to come back.
    """
    marked_at = next_mark = table.turn
    while table.status == ACTIVE and table.playing > fewest_players and table.turn < last_turn:
        if table.turn == next_mark:
            copy_position(table, mark)
            marked_at = table.turn
            next_mark = min(2 * marked_at + 16, table.horizon)
        play_turn(table, meter)
        if table.status == ACTIVE and same_position(table, mark):
            return table.turn - marked_at
        if table.goes_by_pairs:
            stop = min(next_mark, last_turn) if next_mark >= table.turn else last_turn
            played = play_known_pairs(table, stop, mark.held[0], mark.rank[mark.shelves[0, 0]])
            count_work(meter, played)
            if played and same_position(table, mark):
                return table.turn - marked_at
    return 0


@pasted
def _play_to_first_repeat(table: Table, mark: Table, deal: Cards, length: int, meter: WorkMeter) -> None:
    """Start again, with `mark` trailing by the cycle's `length` (0 for none). Stops at the horizon."""
    start_game(table, deal, table.key)
    start_game(mark, deal, table.key)
    play_until(table, min(length or table.horizon, table.horizon), meter)
    while table.turn - mark.turn == length:
        if same_position(table, mark):
            table.status, table.cycle_start, table.cycle_length = CYCLE, mark.turn, length
            return
        play_until(table, min(table.turn + 1, table.horizon), meter)
        play_turn(mark, meter)
