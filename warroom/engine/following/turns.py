"""What a turn did to the lead and to the cards. One game's structure and that of many both read it here."""

from warroom.engine.jit.compiling import Struct, inlined
from warroom.engine.judging import richest_seat
from warroom.engine.table import NOBODY, RETURN, Table


class Lead(Struct):
    ahead: int  # the seat that holds more cards than any other, or NOBODY
    since: int  # the turn from which `ahead` has been what it is
    leader: int  # the last seat to be ahead
    changes: int  # of the leader


@inlined
def start_lead(table: Table, lead: Lead) -> None:
    lead.ahead = lead.leader = richest_seat(table)
    lead.since = lead.changes = 0


@inlined
def follow_lead(table: Table, lead: Lead) -> None:
    ahead = richest_seat(table)
    if ahead != lead.ahead:
        lead.ahead, lead.since = ahead, table.turn
        if ahead != NOBODY and ahead != lead.leader:
            lead.changes += lead.leader != NOBODY
            lead.leader = ahead


@inlined
def new_holder(table: Table, place: int) -> int:
    """Give the seat that now has the card at this place of the last pot, or NOBODY if it is out of play."""
    if table.taker == NOBODY:
        return table.pot_seat[place] if table.ties == RETURN else NOBODY
    return NOBODY if table.leaving[place] else table.taker
