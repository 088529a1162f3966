"""The games of a simulation so far. Its result, its report and its charts are all made from this."""

from dataclasses import dataclass

from warroom.batch.estimates import Moments, share
from warroom.batch.tally import Tally
from warroom.deals.listed import DealList
from warroom.results.base import Json
from warroom.setup.model import Setup


@dataclass(frozen=True)
class PlayedGames:
    """A setup's tally. If `exhaustive`, it is of a run through every deal, with `unplayed` still to go."""

    setup: Setup
    tally: Tally
    exhaustive: bool = False
    unplayed: int = 0
    listed: DealList | None = None  # the deals, if they were given

    @property
    def ended(self) -> int:
        """How many games were won or drawn. Figures of length cover only these."""
        return self.tally.lengths.total()

    def count(self, status: str) -> int:
        return sum(count for ending, count in self.tally.endings.items() if ending.status == status)

    def share(self, count: int, total: int | None = None) -> Json:
        """Give a count's share of all the games, or of `total`, with its interval."""
        return share(count, total or self.tally.games, exact=self.exhaustive, unplayed=self.unplayed)

    def wins(self, seat: int) -> Json:
        return self.share(sum(count for ending, count in self.tally.endings.items() if ending.winner == seat))

    def mean(self, values: Moments, within: tuple[int, int]) -> Json:
        """Give a mean with its interval. `within` is the least and the most that one game's value can be."""
        return values.mean(exact=self.exhaustive, unplayed=self.unplayed, within=within)

    def turns(self) -> Json:
        """Give the mean length of the games that ended, with its interval. It is empty if none did."""
        return (
            self.mean(Moments.of(self.tally.lengths), (1, self.setup.rules.max_turns)) if self.ended else {}
        )

    @property
    def mean_turns_at_least(self) -> float | None:
        """The mean length with each cut-off game counted at the limit. Proven endless games are left out."""
        lengths, cut = Moments.of(self.tally.lengths), self.count("turn_limit")
        games = lengths.size + cut
        return (lengths.total + cut * self.setup.rules.max_turns) / games if games else None
