"""Playing one turn of a game."""

from warroom.engine.counter.choosing import count_cards
from warroom.engine.jit.linking import on_demand
from warroom.engine.jit.pausing import WorkMeter, count_work
from warroom.engine.table import Table
from warroom.engine.turn import fight_and_pick_up


@on_demand
def play_turn(table: Table, meter: WorkMeter) -> None:
    """Play one turn, with a card counter's choice if it takes the pot. It leaves its trace on the table."""
    work = fight_and_pick_up(table)
    if table.futures:
        count_cards(table, meter)
    count_work(meter, work)  # last, so that a pause finds the turn whole
