"""How much of a game has been revealed. The engine plays each turn whole, and this uncovers its record."""

from typing import Self

from pydantic import BaseModel, Field

from app.rooms.schemas import LaidInView, Standing, Verdict
from warroom.game import Game
from warroom.results.base import Json
from warroom.results.games import Choice, Turn


class SecretTurn(BaseModel):
    """A turn that the engine has played, with where it leaves the game."""

    verdict: Verdict
    standing: Standing
    snapshot: Json

    @classmethod
    def last_of(cls, game: Game) -> Self:
        return cls(verdict=_verdict(game), standing=standing_of(game), snapshot=game.snapshot())


class Progress(BaseModel):
    """All that changes in a room. This is a stored format."""

    robots: list[int]
    standing: Standing
    last_turn: Verdict | None = None
    # None once the game has ended.
    under_way: SecretTurn | None = None
    # How many battles of that turn have been judged, and who has flipped for the next.
    judged: int = 0
    flipped: list[int] = []
    # While a seat is choosing: the game before that turn, which is played anew once the order has come.
    before_choice: Json | None = None
    # Those made since this was read. They are stored in a table of their own.
    choices: dict[int, Choice] = Field(default={}, exclude=True)

    @property
    def battle(self) -> int:
        return self.standing.turn + self.standing.wars + self.judged

    @property
    def in_battle(self) -> list[int]:
        """This is no secret: it follows from the cards that were shown, and how many each player holds."""
        return [laid.seat for laid in self._awaited_battle]

    @property
    def waiting_for(self) -> list[int]:
        """A player with no card left to lay has nothing to flip, and a robot flips with the last player."""
        seats = [laid.seat for laid in self._awaited_battle if cards_in(laid)]
        return [seat for seat in seats if seat not in self.robots and seat not in self.flipped]

    @property
    def awaits_robots(self) -> bool:
        """Whether only robots are left, and have been stopped before the end."""
        return self.under_way is not None and not self.waiting_for

    @property
    def revealed(self) -> list[list[LaidInView]]:
        if self.under_way is None:
            return []
        landed = [laid for laid in self._awaited_battle if laid.seat in self.flipped]
        return [*self.under_way.verdict.battles[: self.judged], landed]

    @property
    def _awaited_battle(self) -> list[LaidInView]:
        return self.under_way.verdict.battles[self.judged] if self.under_way else []

    def begin_turn(self, game: Game) -> None:
        """Have the engine play the game's next turn.

        Others need not wait for a seat that is choosing, since no order changes their opening cards.
        """
        if game.choosing and game.choosing.seat in self.robots:
            game.hand_over()
        self.choices |= game.choices
        self.standing.choosing = pot = game.choosing
        self.before_choice = game.snapshot() if pot else None
        if pot:
            game.pick_up(pot.cards)
        game.advance(1)
        self.under_way = SecretTurn.last_of(game)

    def judge(self) -> SecretTurn | None:
        """Go past each battle that awaits nobody. Gives the turn under way, if that ends it."""
        while (turn := self.under_way) and not self.waiting_for:
            self.judged, self.flipped = self.judged + 1, []
            if self.judged == len(turn.verdict.battles):
                self.settle(turn)
                return turn
        return None

    def settle(self, turn: SecretTurn) -> None:
        """Show the whole of a turn, and clear the table."""
        self.standing, self.last_turn = turn.standing, turn.verdict
        self.under_way, self.judged, self.flipped = None, 0, []


def cards_in(laid: LaidInView) -> int:
    return laid.down + (laid.up is not None and not laid.stands)


def standing_of(game: Game) -> Standing:
    position = game.to_json()
    if "aside" in game.setup.rules.pickups(1):
        position["players"] = [player | {"aside": len(player["pile"])} for player in position["players"]]
    return Standing.model_validate(position)


def _verdict(game: Game) -> Verdict:
    turn = Turn(**(fields := game.read_last_turn()))
    battles = [
        [
            LaidInView(
                seat=laid.seat, down=len(laid.down), up=str(laid.up) if laid.up else None, stands=laid.stands
            )
            for laid in battle
        ]
        for battle in turn.battles
    ]
    pot = sum(cards_in(laid) for battle in battles for laid in battle)
    whole = turn.to_json()
    turned_up = whole["battles"] if turn.winner and game.setup.rules.turns_pots_up else None
    seen = [str(card) for card in fields["discarded" if turned_up else "discarded_up"]]
    shown = {"turned_up": turned_up, "discarded": seen, "discarded_down": len(turn.discarded) - len(seen)}
    return Verdict.model_validate(whole | shown | {"battles": battles, "pot": pot, "tie": turn.tie})
