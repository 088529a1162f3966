"""The structure of one game: cards held, wars, the lead, low points and the top cards, in bounded memory."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from warroom.engine.chance import Word, game_key
from warroom.engine.choices import put_in_order
from warroom.engine.following.turns import Lead, follow_lead, new_holder, start_lead
from warroom.engine.jit.compiling import Struct, blank, compiled, inlined
from warroom.engine.jit.pausing import Pause, WorkMeter, count_work, metering, never_pause
from warroom.engine.play import play_turn
from warroom.engine.rows import ACTIVE
from warroom.engine.state import GameState
from warroom.engine.table import NOBODY, PerCard, PerSeat, Seating, Table, count_of, lay_table, start_game
from warroom.results.structure import Capture, CardsHeld, LeadChange, LowPoint, Structure, TopCard, WarTurn
from warroom.setup.cards import MAX_CARDS
from warroom.setup.options import MAX_PLAYERS

MAX_ITEMS = 2_000  # even, so that halving a full log keeps its spacing


class _Log(Struct):
    """Lines of numbers. When it is full, it drops every other line and from then on keeps half as many."""

    count: int
    stride: int
    kept: int
    lines: Annotated[NDArray[np.int32], MAX_ITEMS, 1 + MAX_PLAYERS]


class _Watch(Struct):
    fewest: PerSeat
    fewest_at: PerSeat
    captures: Annotated[NDArray[np.int64], MAX_CARDS]
    holder: PerCard
    is_top: PerCard


def trace_structure(dealt: GameState, turns: int, *, pause: Pause = never_pause) -> Structure:
    """Follow the first `turns` turns of a game that stands at its deal, which is not moved."""
    setup, cards = dealt.setup, [card for hand in dealt.hands for card in hand]
    seats = [seat for seat, held in enumerate(dealt.counts) for _ in range(held)]
    # Each card is known by its place in the deal, which tells even two aces of spades apart.
    table = lay_table(Seating.of(setup), [setup.order.ranks[card] for card in cards])
    start_game(table, np.arange(len(cards), dtype=np.int16), Word(game_key(setup.seed, dealt.index)))

    watch, lead = blank(_Watch), blank(Lead)
    watch.fewest[:] = table.held
    watch.holder[: len(cards)] = seats
    tops = [place for place, card in enumerate(cards) if card.value == setup.order.cards[-1].value]
    watch.is_top[tops] = True
    held, wars, leads, captures = logs = [blank(_Log) for _ in range(4)]
    for log in logs:
        log.stride = 1
    with metering(pause) as meter:
        for turn in sorted(turn for turn in dealt.choices if turn < turns):
            _follow(table, turn, watch, lead, held, wars, leads, captures, meter)
            put_in_order(table, dealt.choices[turn])
            pause()
        _follow(table, turns, watch, lead, held, wars, leads, captures, meter)

    players, last = setup.players, int(table.turn)
    counts = [CardsHeld(turn=turn, counts=counts) for turn, *counts in _lines(held, 1 + players)]
    if counts[-1].turn < last:
        counts.append(CardsHeld(turn=last, counts=(table.held + table.aside)[:players].tolist()))
    number = {place: number for number, place in enumerate(tops)}
    war_turns = [
        WarTurn(turn=turn, wars=count, cards=pot, winner=seat or None)
        for turn, count, pot, seat in _lines(wars, 4)
    ]
    changes = [LeadChange(turn=turn, from_seat=old, to_seat=new) for turn, old, new in _lines(leads, 3)]
    captured = [
        Capture(turn=turn, card=cards[card], top_card=number[card], from_seat=old, to_seat=new)
        for turn, card, old, new in _lines(captures, 4)
    ]
    by_depth = {str(depth): table.depths[depth] for depth in np.flatnonzero(table.depths)}
    series = {
        "cards_held": _series(held, counts),
        "wars": _series(wars, war_turns) | {"by_depth": by_depth},
        "lead_changes": _series(leads, changes),
        "captures": _series(captures, captured),
    }
    return Structure(
        turn=last,
        thinned=[name for name, listed in series.items() if listed["stride"] > 1],
        low_points=[
            LowPoint(seat=seat + 1, turn=watch.fewest_at[seat], cards=watch.fewest[seat])
            for seat in range(players)
        ],
        top_cards=[
            TopCard(
                card=cards[top],
                dealt_to=seats[top] + 1,
                held_by=watch.holder[top] + 1 or None,
                captures=watch.captures[top],
            )
            for top in tops
        ],
        **series,
    )


def _lines(log: _Log, width: int) -> list[list[int]]:
    lines: list[list[int]] = log.lines[: log.kept, :width].tolist()
    return lines


def _series(log: _Log, items: Sequence[object]) -> Any:
    return {"count": log.count, "stride": log.stride, "items": items}


@compiled
def _follow(
    table: Table,
    turns: int,
    watch: _Watch,
    lead: Lead,
    held: _Log,
    wars: _Log,
    leads: _Log,
    captures: _Log,
    meter: WorkMeter,
) -> None:
    if not held.count:
        start_lead(table, lead)
        _note_counts(table, watch, held)
    while table.status == ACTIVE and table.turn < turns:
        play_turn(table, meter)
        _note_counts(table, watch, held)
        leader = lead.leader
        follow_lead(table, lead)
        if lead.changes > leads.count:
            _note(leads, table.turn, leader + 1, lead.leader + 1, 0)
        if table.battle:
            _note(wars, table.turn, table.battle, table.pot_size, table.taker + 1)
        for place in range(table.pot_size):
            card, old, new = table.pot[place], table.pot_seat[place], new_holder(table, place)
            watch.holder[card] = new
            if watch.is_top[card] and new != old and new != NOBODY:
                watch.captures[card] += 1
                _note(captures, table.turn, card, old + 1, new + 1)
        count_work(meter, table.players // 4)


@inlined
def _note_counts(table: Table, watch: _Watch, held: _Log) -> None:
    """Log the seats' cards, and keep their low points."""
    line = _next_line(held)
    if line >= 0:
        held.lines[line, 0] = table.turn
    for seat in range(table.players):
        count = count_of(table, seat)
        if line >= 0:
            held.lines[line, 1 + seat] = count
        if count < watch.fewest[seat]:
            watch.fewest[seat], watch.fewest_at[seat] = count, table.turn


@inlined
def _note(log: _Log, turn: int, first: int, second: int, third: int) -> None:
    line = _next_line(log)
    if line >= 0:
        log.lines[line, 0], log.lines[line, 1] = turn, first
        log.lines[line, 2], log.lines[line, 3] = second, third


@compiled
def _next_line(log: _Log) -> int:
    """Count one more entry, and give the line to write it on, or -1 if it is not kept."""
    log.count += 1
    if (log.count - 1) & (log.stride - 1):
        return -1
    if log.kept == MAX_ITEMS:
        log.kept //= 2
        log.stride *= 2
        for line in range(log.kept):
            for column in range(1 + MAX_PLAYERS):
                log.lines[line, column] = log.lines[2 * line, column]
    log.kept += 1
    return log.kept - 1
