"""A game in words, and as HTML for a notebook."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from warroom.render.html import draw_cards, draw_table
from warroom.render.wording import counted, describe
from warroom.setup.cards import written

if TYPE_CHECKING:
    from warroom.game import Game


def tell_game(game: "Game") -> str:
    """Tell the setup, who holds what, and how the game stands."""
    return "\n".join([tell_setup(game), "", *tell_hands(game), "", tell_status(game)])


def tell_setup(game: "Game") -> str:
    return describe(game.setup) + (f", index {game.index}" if game.index else "")


def tell_hands(game: "Game") -> Iterator[str]:
    for player in game.players:
        pile = f" (pile: {written(player.pile)})" if player.pile else ""
        yield f"{player.name}: {written(player.hand)}{pile}"


def tell_status(game: "Game") -> str:
    """Tell in a sentence how the game has ended, or how far it has come."""
    played = f"{counted(game.turn, 'turn')} and {counted(game.wars, 'war')}"
    if game.winner:
        winner = game.players[game.winner - 1]
        how = {
            "most_cards": f" with the most cards ({'-'.join(map(str, game.counts))})",
            "wars": f" by taking {counted(winner.wars_won or 0, 'war')}",
        }
        return f"{winner.name} wins{how.get(game.won_by or '', '')} after {played}."
    if game.cycle:
        since = f"turn {game.cycle.start:,}" if game.cycle.start else "the deal"
        return (
            f"This game never ends: from {since} on, it repeats every {counted(game.cycle.length, 'turn')}."
        )
    return {
        "active": f"Still going after {played}." if game.turn else "No turn has been played yet.",
        "draw": f"A draw after {played}.",
        "turn_limit": f"Cut off after {played}, with nothing proven.",
    }[game.status]


def draw_game(game: "Game") -> str:
    rows = [
        [
            player.name,
            f"{player.count:,}",
            draw_cards(player.hand) + " " + draw_cards(player.pile, face_down=True),
        ]
        for player in game.players
    ]
    loose = {"On the table": game.table, "Thrown away": game.discarded}
    rows += [[label, f"{len(cards):,}", draw_cards(cards)] for label, cards in loose.items() if cards]
    return draw_table(tell_setup(game), rows, tell_status(game))
