"""The games that a simulation plays, by index."""

from dataclasses import dataclass

from warroom.compiling.pausing import Pause, never_pause
from warroom.core.rows import Games
from warroom.core.table import Seating
from warroom.deals.every_deal import every_deal
from warroom.series.batches import BatchPlayer, DealSource, shuffled_deals
from warroom.setup import Setup
from warroom.stats.tally import Tally


@dataclass(frozen=True)
class Series:
    """A setup's shuffled deals or, if `exhaustive`, each of its distinct deals in turn."""

    setup: Setup
    exhaustive: bool = False

    def play(self, start: int, stop: int, *, cycle_starts: bool = False, pause: Pause = never_pause) -> Games:
        """Memory grows with the number of games."""
        player = BatchPlayer(Seating.of(self.setup), self.setup.seed, cycle_starts=cycle_starts)
        return player.play(self._deals(pause), start, stop, pause=pause)

    def tally(self, start: int, stop: int, *, pause: Pause = never_pause) -> Tally:
        player = BatchPlayer(Seating.of(self.setup), self.setup.seed)
        return player.tally(self._deals(pause), start, stop, pause=pause)

    def _deals(self, pause: Pause) -> DealSource:
        return every_deal(self.setup, pause=pause) if self.exhaustive else shuffled_deals(self.setup)
