"""Games and turns in words, and as HTML for a notebook."""

from collections.abc import Iterator

from pydantic import Field

from warroom.engine.state import GameState
from warroom.render.html import draw_cards, draw_table
from warroom.render.wording import counted, describe
from warroom.results.games import Laid, Turn
from warroom.setup.cards import written

_UNTAKEN = {
    "discarded": "A tie: the cards are thrown away",
    "returned": "A tie: the cards are taken back",
    None: "Nobody can take the pot",
}


class NamedTurn(Turn):
    """A turn that prints itself with the players' names."""

    names: tuple[str, ...] = Field(exclude=True, repr=False)

    def __str__(self) -> str:
        battles = (
            ", ".join(f"{self._name(laid.seat)}: {_write_laid(laid)}" for laid in battle)
            for battle in self.battles
        )
        return f"{self.number:>4}  {'. War! '.join(filter(None, battles))}. {self._verdict()}"

    def _repr_html_(self) -> str:
        cells = {laid.seat: [""] * len(self.battles) for laid in self.battles[0]}
        for place, battle in enumerate(self.battles):
            for laid in battle:
                shown = draw_cards([laid.up]) + " stands" * laid.stands if laid.up else " drops out"
                cells[laid.seat][place] = draw_cards(laid.down, face_down=True) + shown
        rows = ([self._name(seat), *laid] for seat, laid in cells.items())
        return draw_table(f"Turn {self.number:,}", rows, self._verdict())

    def _name(self, seat: int) -> str:
        return self.names[seat - 1] if self.names else f"Player {seat}"

    def _verdict(self) -> str:
        sentences = [
            f"{self._name(self.winner)} takes {len(self.taken)}" if self.winner else _UNTAKEN[self.tie],
            *[f"{written(self.discarded)} left the game"] * bool(self.discarded),
            *(f"{self._name(seat)} is out" for seat in self.eliminated if self.winner or self.tie),
        ]
        return f"{'. '.join(sentences)}. ({'-'.join(map(str, self.counts))})"


def _write_laid(laid: Laid) -> str:
    shown = "drops out" if laid.up is None else f"{laid.up} stands" if laid.stands else str(laid.up)
    return f"[{written(laid.down)}] {shown}" if laid.down else shown


def write_game(game: GameState) -> str:
    """Write the setup, who holds what, and how the game stands."""
    return "\n".join([write_setup(game), "", *write_hands(game), "", write_status(game)])


def write_setup(game: GameState) -> str:
    return describe(game.setup) + (f", index {game.index}" if game.index else "")


def write_hands(game: GameState) -> Iterator[str]:
    for player in game.players:
        pile = f" (pile: {written(player.pile)})" if player.pile else ""
        yield f"{player.name}: {written(player.hand)}{pile}"


def write_status(game: GameState) -> str:
    """Say in a sentence how the game has ended, or how far it has come."""
    played = f"{counted(game.turn, 'turn')} and {counted(game.wars, 'war')}"
    if game.winner:
        winner = game.players[game.winner - 1]
        how = {
            "most_cards": f" with the most cards ({'-'.join(map(str, game.counts))})",
            "wars": f" by taking {counted(winner.wars_won or 0, 'war')}",
        }
        return f"{winner.name} wins{how.get(game.won_by or '', '')} after {played}."
    if pot := game.choosing:
        return f"After {played}, {game.setup.names[pot.seat - 1]} is to put {written(pot.cards)} in order."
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


def draw_game(game: GameState) -> str:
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
    return draw_table(write_setup(game), rows, write_status(game))
