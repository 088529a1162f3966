"""The games that a simulation plays, by index."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, Self

import numpy as np

from warroom.batch.batches import CARDS_PER_BATCH, GAMES_PER_TALLY, BatchPlayer, shuffled_deals, spans
from warroom.batch.played import PlayedGames
from warroom.batch.tally import Tally
from warroom.deals.every_deal import count_deals, equally_likely, every_deal, refuse_chance, setup_of_deal
from warroom.deals.listed import Counts, DealList, grouped
from warroom.engine.dealing import DealSource
from warroom.engine.jit.compiling import dtype_of
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.engine.rows import Games, Row
from warroom.engine.table import MAX_BATTLES, Cards, Seating
from warroom.errors import SetupError
from warroom.setup.model import Setup
from warroom.setup.requests import SimulationRequest

TURNS_IN_FIRST_CHUNK = 30_000_000


@dataclass(frozen=True)
class GameSequence:
    """A setup's shuffled deals or, if `exhaustive`, each of its distinct deals or of those `listed`."""

    setup: Setup
    exhaustive: bool = False
    listed: DealList | None = None

    @classmethod
    def of(cls, asked: SimulationRequest, setup: Setup, listed: DealList | None) -> Self:
        return cls(setup, asked.games == "all" or bool(listed), listed)

    def play(self, start: int, stop: int, *, cycle_starts: bool = False, pause: Pause = never_pause) -> Games:
        """Play the games with these indexes, and give a row for each."""
        if self.listed:
            rows, depths = np.zeros(stop - start, dtype_of(Row)), np.zeros(MAX_BATTLES, np.int64)
            for places, seating, deals in self.listed_at(np.arange(start, stop)):
                player, part = BatchPlayer(seating, self.setup.seed, cycle_starts=cycle_starts), rows[places]
                player.play_deals(deals, start + places, part, depths, pause)
                rows[places] = part
            return Games(start, rows, depths)
        player = BatchPlayer(Seating.of(self.setup), self.setup.seed, cycle_starts=cycle_starts)
        return player.play(self.deals(pause), start, stop, pause=pause)

    def tally(self, start: int, stop: int, *, pause: Pause = never_pause) -> Tally:
        """Play the games with these indexes, and count them in constant memory."""
        if self.listed:
            parts = (self.play(*span, pause=pause) for span in spans(start, stop, GAMES_PER_TALLY))
            return sum(map(Tally.of, parts), Tally())
        player = BatchPlayer(Seating.of(self.setup), self.setup.seed)
        return player.tally(self.deals(pause), start, stop, pause=pause)

    def deals(self, pause: Pause = never_pause) -> DealSource:
        return every_deal(self.setup, pause=pause) if self.exhaustive else shuffled_deals(self.setup)

    def listed_at(self, indexes: Counts) -> Iterator[tuple[Counts, Seating, Cards]]:
        """Deal these listed games in batches. Yields each one's places in `indexes`, seating and deals."""
        assert self.listed
        seating, rules = Seating.of(self.setup), self.setup.rules
        ranks = np.array([self.setup.order.ranks[card] for card in self.listed.cards], np.int16)
        strengths = np.array(seating.strengths)
        for places, numbers in self.listed.alike(indexes, CARDS_PER_BATCH):
            deals = ranks[numbers]
            seating = replace(seating, held=tuple(self.listed.sizes[indexes[places[0]]].tolist()))
            if not (rules.lowest_beats_highest and isinstance(rules.ranking, str)):
                yield places, seating, deals
                continue
            # Given hands are their own deck, with their own lowest and highest card.
            ends = strengths[np.column_stack([deals.min(axis=1), deals.max(axis=1)])]
            for part in grouped(ends):
                own = tuple(ends[part[0]].tolist())
                yield (
                    places[part],
                    replace(seating, ends=None if own == (0, strengths[-1]) else own),
                    deals[part],
                )

    def setup_of(self, index: int, *, pause: Pause = never_pause) -> Setup:
        """Give the setup whose game at this index is this sequence's game."""
        if self.listed:
            rules = replace(
                self.setup.rules, max_turns=int(self.setup.rules.max_turns)
            )  # that of the whole list
            return replace(self.setup, hands=self.listed.hands(index), rules=rules)
        return setup_of_deal(self.setup, index, pause=pause) if self.exhaustive else self.setup

    def first_chunk(self) -> int:
        """Give a number of games that are sure to be played quickly, by a high guess at their length."""
        rules, cards = self.setup.rules, self.setup.dealt
        # Where chance mixes the cards and ties are settled, a game seldom lasts the square of their number.
        is_brisk = rules.uses_chance and rules.ties != "return" and not rules.score
        turns = min(rules.max_turns, cards**2) if is_brisk else rules.max_turns
        if rules.has_counter:
            turns *= rules.futures * cards  # those that it imagines
        return TURNS_IN_FIRST_CHUNK // (turns + cards)

    def played(self, tally: Tally, games: int) -> PlayedGames:
        """Describe a tally of its first games, out of this many that are to be played."""
        return PlayedGames(self.setup, tally, self.exhaustive, games - tally.games, self.listed)


def count_games(games: int | Literal["all"], setup: Setup, limit: int, *, pause: Pause = never_pause) -> int:
    """Count the games that a simulation is to play. Refuse more than `limit`, or deals of unequal weight."""
    count = count_listed(games, setup, limit, pause=pause)
    if games == "all" and not equally_likely(setup):
        raise SetupError(
            "These deals are not equally likely, since cards are left out or drawn into a holding, so "
            "playing each once would give wrong chances. Ask for an analysis (solve, or /v1/analyses) to get "
            "the exact ones, or give a number of games to play a sample.",
            "unlikely_deals",
            ("games",),
        )
    return count


def count_listed(games: int | Literal["all"], setup: Setup, limit: int, *, pause: Pause = never_pause) -> int:
    """Count the games to list, for which their weights do not matter. Refuse more than `limit`."""
    setup.rules.refuse_chooser("A simulation")
    if games != "all":
        if games > limit:
            message = f"That is {games:,} games, and the limit is {limit:,}."
            raise SetupError(message, "too_many_games", ("games",))
        return games
    refuse_chance(setup)
    if (deals := count_deals(setup, pause=pause)) > limit:
        # The count may have thousands of digits.
        count = f"{deals:,}" if deals < 10**18 else f"about {Decimal(deals):.2e}".replace("e+", " × 10^")
        raise SetupError(
            f"This setup has {count} distinct deals, and the limit is {limit:,} games. "
            "Use fewer cards, or give a number of games to play a sample.",
            "too_many_deals",
            ("games",),
        )
    return deals
