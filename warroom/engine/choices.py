"""A player's own order for a pot. The engine puts such a pot under the hand as played, and this sorts it."""

from collections import defaultdict, deque
from collections.abc import Sequence

import numpy as np

from warroom.engine.table import HIGH_FIRST, Table
from warroom.errors import refusal
from warroom.results.games import Choice
from warroom.setup.cards import Card, written
from warroom.setup.notation import Cards, parse_card, quoted, split_cards, unbracketed, why_not_a_card
from warroom.setup.validation import check

# The choice to choose no more: this pot, and the seat's later ones, are picked up `high_first`.
HAND_OVER: Choice = []


def read_choice(order: object, pot: Sequence[Card]) -> Choice:
    """Find the choice that puts a pot in this order. Cards that are written alike stay as played."""
    given = check(order, Cards, loc := ("order",))
    places: defaultdict[Card, deque[int]] = defaultdict(deque)
    for place, card in enumerate(pot):
        places[card].append(place)
    advice = f"Give each card of the pot once: {quoted(written(pot), 200)}."
    choice = []
    for word in split_cards(unbracketed(given)) if isinstance(given, str) else given:
        if (named := parse_card(word)) is None:
            raise refusal(loc, f"cannot be read. {why_not_a_card(word)}", "bad_order")
        if not places[named]:
            fault = "too often" if named in pot else "which is not in the pot"
            raise refusal(loc, f"has {named}, {fault}. {advice}", "bad_order")
        choice.append(places[named].popleft())
    if missing := [card for card, left in places.items() if left]:
        raise refusal(loc, f"lacks {missing[0]}. {advice}", "bad_order")
    return choice


def put_in_order(table: Table, choice: Choice) -> None:
    """Apply a choice to the pot that has just been taken."""
    seat, taken = table.taker, table.taken[: table.taken_size]
    if choice == HAND_OVER:
        table.order[seat] = HIGH_FIRST
        table.pairs[:] = 0  # they were learnt under the old order
        choice = np.argsort(-table.strength[taken], kind="stable").tolist()
    end = table.top[seat] + table.held[seat]
    table.shelves[seat, end - len(taken) : end] = taken[:] = taken[choice]
