"""How much of a game has been revealed. The engine plays each turn whole, and this uncovers its record."""

from typing import Self

from pydantic import BaseModel

from app.rooms.schemas import LaidInView, Standing, Verdict
from warroom.game import Game
from warroom.results.base import Json
from warroom.results.games import Turn


class SecretTurn(BaseModel):
    """A turn that the engine has played, with where it leaves the game."""

    verdict: Verdict
    standing: Standing
    snapshot: Json

    @classmethod
    def play(cls, game: Game) -> Self:
        verdict = _verdict(game.play_turn())
        return cls(verdict=verdict, standing=standing_of(game), snapshot=game.snapshot())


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
    def revealed(self) -> list[list[LaidInView]]:
        if self.under_way is None:
            return []
        landed = [laid for laid in self._awaited_battle if laid.seat in self.flipped]
        return [*self.under_way.verdict.battles[: self.judged], landed]

    @property
    def _awaited_battle(self) -> list[LaidInView]:
        return self.under_way.verdict.battles[self.judged] if self.under_way else []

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


def _verdict(turn: Turn) -> Verdict:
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
    return Verdict.model_validate(turn.to_json() | {"battles": battles, "pot": pot, "tie": turn.tie})
