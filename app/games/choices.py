"""The orders that players choose for their pots, in games and in rooms."""

import warroom
from app.errors import ConflictError
from warroom.setup.notation import Cards


def choose(game: warroom.Game, order: Cards | None) -> None:
    """Pick up the pot that awaits its order. A request must bring an order then, and only then."""
    loc = ("body", "order")
    if (pot := game.choosing) and order is None:
        message = f"Seat {pot.seat} has taken a pot. Send the cards of `choosing` as `order`, in any order."
        raise ConflictError(message, "order_needed", loc)
    if order is not None:
        if not pot:
            raise not_choosing()
        game.pick_up(order)


def not_choosing() -> ConflictError:
    message = "No pot awaits this order. It may have been given already: see `choosing`."
    return ConflictError(message, "not_choosing", ("body", "order"))
