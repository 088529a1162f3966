"""Works out the rules that are formulas. Only a game that has one ever compiles or calls this."""

import numpy as np

from warroom.engine.jit.compiling import inlined
from warroom.engine.jit.linking import on_demand
from warroom.engine.table import (
    BY_FORMULA,
    DISCARDING,
    FACE_DOWN,
    PAIR_BATTLES,
    SCORE,
    SHOWS,
    Table,
    copy_cards,
    count_of,
)
from warroom.setup.formulas import FACTS, LARGEST, Op
from warroom.setup.rules import MAX_FACE_DOWN

VALUE, WARS, SUIT, SEAT, HIGH, LOW, WINNER, MINE, HELD, BATTLE, FACE_UP, NTH = range(len(FACTS))
_, ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, LESS, AT_MOST, EQUAL, MIN, MAX, IF, SHOWN = map(int, Op)
_SMALL_POT = 20
_KNOWN = 4


@on_demand
def count_face_down(table: Table) -> int:
    """Give the cards that each fighter burns in the war just begun, by the highest of the tied cards."""
    highest = 0
    for place in range(table.contending):
        seat = table.contenders[place]
        if table.shown[seat] == table.lead:  # they differ only under a score, where ranks go by value
            highest = max(highest, _last_rank(table, seat))
    if not table.parts[FACE_DOWN]:
        return int(np.int64(table.face_down_after[table.strength_of_rank[highest]]))
    table.slots[VALUE], table.slots[WARS] = table.value_of_rank[highest], table.battle
    return min(max(_run(table, FACE_DOWN), 0), MAX_FACE_DOWN)


@inlined
def _rank_at(table: Table, played: int) -> int:
    return int(np.int64(table.rank[np.uint16(table.pot[played])]))


@inlined
def _last_rank(table: Table, seat: int) -> int:
    """Give the rank that a contender shows, which is that of the last card that it laid."""
    played = table.pot_size - 1
    while table.pot_seat[played] != seat:
        played -= 1
    return _rank_at(table, played)


@on_demand
def score_contenders(table: Table) -> None:
    """Set what each contender has `shown` to the number of others that its card outscores."""
    count = table.faces = table.contending
    for place in range(count):
        table.face_ranks[place] = _last_rank(table, table.contenders[place])
    # Between two players, two ranks in the same battle always score the same.
    is_pair = table.goes_by_pairs and count == 2 and table.battle < PAIR_BATTLES
    battle, first, second = table.battle, table.face_ranks[0], table.face_ranks[1]
    known = np.int64(table.scored_pairs[battle, first, second] if is_pair else 0)
    if known:
        table.shown[0], table.shown[1] = known & 1, known >> 1 & 1
        return
    _score_faces(table, count)
    if is_pair:
        table.scored_pairs[battle, first, second] = table.shown[0] | table.shown[1] << 1 | _KNOWN


@inlined
def _score_faces(table: Table, count: int) -> None:
    _note_faces(table)
    for place in range(count):
        _note_card(table, table.face_ranks[place], table.contenders[place])
        _write_key(table, SCORE, place)
    for place in range(count):
        seat = table.contenders[place]
        table.shown[seat] = 0
        for other in range(place):
            sign = _compare(table, SCORE, place, other)
            table.shown[seat] += sign > 0
            table.shown[table.contenders[other]] += sign < 0


@on_demand
def sift_pot(table: Table, winner: int) -> None:
    """Mark the cards of the pot that are `leaving`. Under a pickup by formula, put them all in `sequence`."""
    # One war in which nobody is short always lies the same way, so its order need be worked out only once.
    is_plain = table.goes_by_places and table.battle == 1 and table.pot_size == 2 * table.face_down + 4
    if is_plain and table.war_size[winner] == table.pot_size:
        copy_cards(table.war_sequence[winner], table.sequence, table.pot_size)
        return
    _sift_each_card(table, winner)
    if is_plain:
        copy_cards(table.sequence, table.war_sequence[winner], table.pot_size)
        table.war_size[winner] = table.pot_size


@inlined
def _sift_each_card(table: Table, winner: int) -> None:
    slots, is_ordered = table.slots, table.order[winner] == BY_FORMULA
    slots[WINNER], slots[HELD] = winner + 1, count_of(table, winner)
    for place in range(table.playing):
        table.laid_by[table.seats[place]] = 0
    end = first_face = 0
    for played in range(table.pot_size):
        if played == end:
            end = _note_battle(table, played)
            first_face = end - table.faces
        seat = np.int64(table.pot_seat[played])
        table.laid_by[seat] += 1
        _note_card(table, _rank_at(table, played), int(seat))
        slots[MINE], slots[FACE_UP], slots[NTH] = seat == winner, played >= first_face, table.laid_by[seat]
        table.leaving[played] = table.parts[DISCARDING] > 0 and _run(table, DISCARDING) != 0
        if is_ordered:
            _write_key(table, winner, played)
    if is_ordered and not _sort_by_counting(table, winner):
        _sort_by_insertion(table, winner)


@inlined
def _note_battle(table: Table, start: int) -> int:
    """Note the battle whose cards begin at `start` in the pot, and give their end. Those face up lie last."""
    battle = table.slots[BATTLE] = table.pot_battle[start]
    end, table.faces = start, 0
    while end < table.pot_size and table.pot_battle[end] == battle:
        end += 1
    for place in range(table.playing):
        table.faces += battle == 0 or table.moves[battle, table.seats[place]] == SHOWS
    for place in range(table.faces):
        table.face_ranks[place] = _rank_at(table, end - table.faces + place)
    _note_faces(table)
    return end


@inlined
def _note_faces(table: Table) -> None:
    high = low = table.value_of_rank[table.face_ranks[0]] if table.faces else 0
    for place in range(1, table.faces):
        value = table.value_of_rank[table.face_ranks[place]]
        high, low = max(high, value), min(low, value)
    table.slots[HIGH], table.slots[LOW], table.slots[WARS] = high, low, table.battle


@inlined
def _note_card(table: Table, rank: int, seat: int) -> None:
    slots = table.slots
    slots[VALUE], slots[SUIT], slots[SEAT] = table.value_of_rank[rank], table.suit_of_rank[rank], seat + 1


@inlined
def _write_key(table: Table, formula: int, place: int) -> None:
    _run(table, formula)
    for part in range(table.parts[formula]):
        table.keys[place, part] = table.slots[table.results[formula, part]]


@inlined
def _compare(table: Table, formula: int, one: int, other: int) -> int:
    """Compare two keys as Python compares tuples: -1, 0 or 1."""
    sign = 0
    for part in range(table.parts[formula] - 1, -1, -1):
        a, b = table.keys[one, part], table.keys[other, part]
        sign = sign if a == b else 1 if a > b else -1
    return sign


@inlined
def _sort_by_counting(table: Table, formula: int) -> bool:
    """Sort a small pot with no branch, by packing each key into a word. Fails if a part takes over a byte."""
    if table.pot_size > _SMALL_POT:
        return False
    packed, spilt = table.sort_keys, 0
    for played in range(_SMALL_POT):
        packed[played] = LARGEST
    for played in range(table.pot_size):
        word = 0
        for part in range(table.parts[formula]):
            byte = table.keys[played, part] + 128
            word, spilt = word << 8 | byte, spilt | byte >> 8
        packed[played] = word << 8 | played
    for played in range(table.pot_size):
        before = 0
        for other in range(_SMALL_POT):
            before += packed[other] < packed[played]
        table.sequence[np.uint64(before)] = played
    return not spilt


@inlined
def _sort_by_insertion(table: Table, formula: int) -> None:
    """Sort the pot's places by binary insertion, which keeps those with equal keys as played."""
    sequence = table.sequence
    for played in range(table.pot_size):
        low, high = 0, played
        while low < high:
            middle = (low + high) >> 1
            is_before = _compare(table, formula, played, sequence[middle]) < 0
            low, high = low if is_before else middle + 1, middle if is_before else high
        for place in range(played, low, -1):
            sequence[np.uint64(place)] = sequence[np.uint64(place - 1)]
        sequence[low] = played


@inlined
def _run(table: Table, formula: int) -> int:
    """Take a formula's steps, on the facts that are in the slots. Gives its first part."""
    slots = table.slots
    for step in range(table.first_step[formula], table.last_step[formula]):
        line = table.steps[np.uint64(step)]
        slots[line[1]] = _apply(table, line[0], slots[line[2]], slots[line[3]], slots[line[4]])
    return int(slots[table.results[formula, 0]])


@inlined
def _apply(table: Table, op: int, a: int, b: int, c: int) -> int:
    if op in (ADD, SUBTRACT):
        return a + b if op == ADD else a - b
    if op in (LESS, AT_MOST, EQUAL):
        return int(a < b if op == LESS else a <= b if op == AT_MOST else a == b)
    if op in (MIN, MAX):
        return min(a, b) if op == MIN else max(a, b)
    if op == IF:
        return b if a else c
    if op == SHOWN:
        count = 0
        for place in range(table.faces):
            count += table.value_of_rank[table.face_ranks[place]] == a
        return count
    return a * b if op == MULTIPLY else a // b if op == DIVIDE else a % b
