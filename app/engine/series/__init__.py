"""The games that a simulation plays, by index."""

from dataclasses import dataclass

from app.engine.outcomes import Games
from app.engine.pulse import Pause, carry_on
from app.engine.setup import Setup
from app.engine.simulate import DealSource, Room, shuffled_deals
from app.engine.structure.every_deal import every_deal
from app.engine.table import Seating
from app.engine.tally import Tally


@dataclass(frozen=True)
class Series:
    """A setup's shuffled deals or, if `exhaustive`, each of its distinct deals in turn."""

    setup: Setup
    exhaustive: bool = False

    def play(self, start: int, stop: int, *, cycle_starts: bool = False, pause: Pause = carry_on) -> Games:
        """Memory grows with the number of games."""
        room = Room(Seating.of(self.setup), self.setup.seed, cycle_starts=cycle_starts)
        return room.play(self._deals(pause), start, stop, pause=pause)

    def tally(self, start: int, stop: int, *, pause: Pause = carry_on) -> Tally:
        room = Room(Seating.of(self.setup), self.setup.seed)
        return room.tally(self._deals(pause), start, stop, pause=pause)

    def _deals(self, pause: Pause) -> DealSource:
        return every_deal(self.setup, pause=pause) if self.exhaustive else shuffled_deals(self.setup)
