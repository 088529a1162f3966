"""Who leads, who fights on, and how many cards each lays.

These look only at the cards shown and at how many cards each seat holds, and move no card. So they serve
a game that knows its cards and a Markov chain that does not.
"""

from warroom.engine.formulas import count_face_down, score_contenders
from warroom.engine.jit.compiling import compiled, inlined
from warroom.engine.table import (
    CALL_A_DRAW,
    CARD_STANDS,
    DROPS_OUT,
    LOSE,
    NOBODY,
    SHORTEN,
    SHOWS,
    STANDS,
    WATCHES,
    Table,
)
from warroom.setup.cards import MAX_CARDS
from warroom.setup.options import MAX_PLAYERS

_SEAT_BITS = (MAX_PLAYERS - 1).bit_length()


@inlined
def find_leader(table: Table) -> int:
    """Find the one contender who leads, or NOBODY on a tie, and note the strength that leads."""
    if table.scores:
        score_contenders(table)
    best, leader = _find_highest(table, 1)
    table.lead = best
    if table.lowest != NOBODY and best == table.highest:
        negated_worst, trailer = _find_highest(table, -1)
        if -negated_worst == table.lowest:
            table.lead, leader = table.lowest, trailer
    return leader


@inlined
def _find_highest(table: Table, sign: int) -> tuple[int, int]:
    """Find the highest strength shown, each times `sign`, and the seat that alone shows it, or NOBODY."""
    # A key has the strength above the seat. So nothing branches on who leads, which no CPU could predict.
    first = second = -MAX_CARDS * MAX_PLAYERS
    for place in range(table.contending):
        seat = table.contenders[place]
        key = sign * table.shown[seat] * MAX_PLAYERS + seat
        first, second = max(first, key), max(second, min(first, key))
    return first >> _SEAT_BITS, first % MAX_PLAYERS if (first ^ second) >> _SEAT_BITS else NOBODY


@compiled
def plan_war(table: Table) -> None:
    """After a tie, open the next battle: its `moves` and `burns`, and who contends once they are laid.

    No contender left means a draw.
    """
    table.battle += 1
    table.face_down = count_face_down(table) if table.counts_face_down else table.face_down_after[table.lead]
    for place in range(table.playing):
        seat = table.seats[place]
        table.moves[table.battle, seat] = WATCHES
        table.burns[seat] = 0
        if table.battle == 1:
            table.beaten_in[seat] = 0
    _keep_fighters(table)

    if _fewest_held(table) <= table.face_down:
        table.short_wars += 1
        if table.short_hand == CALL_A_DRAW:
            table.contending = 0
            return
    _drop_out(table)
    if table.contending > 1:
        _plan_burns(table)
    elif table.contending == 0:
        _recall_beaten(table)


@inlined
def _keep_fighters(table: Table) -> None:
    fighters = 0
    for place in range(table.contending):
        seat = table.contenders[place]
        fights = table.all_fight | (table.shown[seat] == table.lead)  # no branch: who tied is anyone's guess
        table.contenders[fighters] = seat
        fighters += fights
        table.beaten_in[seat] = max(table.beaten_in[seat], table.battle * (1 - fights))
    table.contending = fighters


@inlined
def _fewest_held(table: Table) -> int:
    fewest = MAX_CARDS
    for place in range(table.contending):
        fewest = min(fewest, table.held[table.contenders[place]])
    return fewest


@inlined
def _cards_needed(table: Table) -> int:
    """Work out the fewest cards with which a fighter goes on."""
    if table.short_hand == CARD_STANDS:
        for place in range(table.contending):
            seat = table.contenders[place]
            if table.held[seat] and table.shown[seat] == table.lead:
                return 0
    elif table.short_hand == LOSE:
        runner_up = most = 0
        for place in range(table.contending):
            held = table.held[table.contenders[place]]
            runner_up, most = max(runner_up, min(most, held)), max(most, held)
        # Enough for a full war; or, if all are short, more than each other has.
        return min(table.face_down, runner_up) + 1 if most <= table.face_down else table.face_down + 1
    return 1


@inlined
def _drop_out(table: Table) -> None:
    needed = _cards_needed(table)
    going_on = 0
    for place in range(table.contending):
        seat = table.contenders[place]
        if table.held[seat] >= needed:
            table.contenders[going_on] = seat
            going_on += 1
        else:
            table.moves[table.battle, seat] = DROPS_OUT
            table.burns[seat] = table.held[seat]
    table.contending = going_on


@inlined
def _plan_burns(table: Table) -> None:
    face_down = table.face_down
    if table.short_hand == SHORTEN:
        face_down = min(face_down, _fewest_held(table) - 1)
    for place in range(table.contending):
        seat = table.contenders[place]
        table.moves[table.battle, seat] = SHOWS if table.held[seat] else STANDS
        table.burns[seat] = max(0, min(face_down, table.held[seat] - 1))


@inlined
def _recall_beaten(table: Table) -> None:
    """Those who were beaten last contend again, with the cards that they last showed."""
    latest = 1
    for place in range(table.playing):
        latest = max(latest, table.beaten_in[table.seats[place]])
    for place in range(table.playing):
        seat = table.seats[place]
        if table.beaten_in[seat] == latest:
            table.beaten_in[seat] = 0
            table.contenders[table.contending] = seat
            table.contending += 1
