"""The structure of many games: chances by the cards held, when games are decided, captures and cycles."""

from collections import Counter

import numpy as np

from warroom.batch.batches import CARDS_PER_BATCH, GAMES_PER_TALLY, spans
from warroom.batch.details import Details, GameFollower, find_cycle_starts
from warroom.batch.estimates import share
from warroom.batch.sequence import GameSequence
from warroom.batch.summary import quantiles_of
from warroom.batch.tally import Tally
from warroom.engine.jit.pausing import Pause
from warroom.engine.rows import CYCLE, Games
from warroom.engine.table import NEVER
from warroom.results.base import Json
from warroom.results.structure import MAX_CYCLES, SHARE_BARS, SimulationStructure

# To keep memory flat, only so many distinct cycles are counted: the first that are met.
MAX_COUNTED_CYCLES, MAX_CARDS_IN_CYCLES = 20_000, 2_000_000
_SHARE_STEPS = 1000


class StructureCounter:
    """Plays the first `games` of a sequence again, and counts their structure."""

    def __init__(self, sequence: GameSequence, games: int, pause: Pause) -> None:
        self.tally = Tally()
        self._sequence, self._follower = sequence, GameFollower(sequence)
        self._decided = {name: Counter[int]() for name in ("turns", "share", "lead_changes")}
        self._by_share = np.zeros(SHARE_BARS, np.int64)
        self._cycles: dict[str, Json] = {}
        self._has_all_cycles = True
        for start, stop in spans(0, games, min(CARDS_PER_BATCH // sequence.setup.dealt, GAMES_PER_TALLY)):
            # The quick path gives the endings first, so that each moment can be counted as it passes.
            played, indexes = sequence.play(start, stop, pause=pause), np.arange(start, stop)
            self.tally += Tally.of(played)
            find_cycle_starts(sequence, indexes, played.rows, pause)
            details = self._follower.follow(indexes, played.rows, pause)
            self._count_decided(played, details)
            self._count_cycles(played, details)

    def _count_decided(self, played: Games, details: Details) -> None:
        decided = details["decided_at"] != NEVER
        at, turns = details["decided_at"][decided], played.rows["turns"][decided]
        self._decided["turns"].update(at.tolist())
        self._decided["share"].update(((at * _SHARE_STEPS + turns // 2) // turns).tolist())
        self._decided["lead_changes"].update(details["lead_changes"][decided].tolist())
        np.add.at(self._by_share, np.minimum(at * SHARE_BARS // turns, SHARE_BARS - 1), 1)

    def _count_cycles(self, played: Games, details: Details) -> None:
        most = min(MAX_COUNTED_CYCLES, MAX_CARDS_IN_CYCLES // self._sequence.setup.dealt)
        for game in np.flatnonzero(played.rows["status"] == CYCLE).tolist():
            if (position := details["cycle"][game]) in self._cycles:
                self._cycles[position]["count"] += 1
            elif len(self._cycles) < most:
                length, index = played.rows["cycle_length"][game], played.start + game
                self._cycles[position] = {"position": position, "length": length, "count": 1, "index": index}
            else:
                self._has_all_cycles = False

    def result(self, pause: Pause) -> SimulationStructure:
        follower, by_cards_held = self._follower, []
        for cards, (*bands, whole) in enumerate(follower.moments):
            pause()
            by_top_cards = [
                {"held": band * follower.band, **self._chances(cell)}
                for band, cell in enumerate(bands)
                if cell["games"]
            ]
            if by_top_cards:
                by_cards_held.append({"cards": cards, **self._chances(whole), "by_top_cards": by_top_cards})
        return SimulationStructure(
            games=self.tally.games,
            by_cards_held=by_cards_held,
            top_cards_per_row=follower.band,
            decided=self._when_decided(),
            by_rank=self._by_rank(),
            cycles=sorted(self._cycles.values(), key=lambda cycle: -cycle["count"])[:MAX_CYCLES],
            distinct_cycles=len(self._cycles) if self._has_all_cycles else None,
        )

    def _chances(self, cell: np.void) -> Json:
        return {
            "moments": cell["moments"],
            "games": cell["games"],
            "seat_1_wins": cell["won"] / cell["moments"],
            "ci95": None if self._sequence.exhaustive else _interval(cell),
            "mean_turns_to_go": cell["turns_to_go"] / cell["ended"] if cell["ended"] else None,
        }

    def _when_decided(self) -> Json | None:
        if not (games := self._decided["turns"].total()):
            return None
        decided: Json = {name: quantiles_of(counts) for name, counts in self._decided.items()}
        shares = {q: steps / _SHARE_STEPS for q, steps in decided["share"].items()}
        return decided | {"games": games, "share": shares, "by_share": self._by_share.tolist()}

    def _by_rank(self) -> list[Json]:
        dealt, captures = (
            Counter[str](),
            Counter[str](),
        )  # where suits count, the engine's ranks tell them apart
        for rank, card in enumerate(self._sequence.setup.order.cards):
            dealt[card.rank] += self._follower.dealt[rank]
            captures[card.rank] += self._follower.totals.captures[rank]
        return [{"rank": rank, "captures": captures[rank] / cards} for rank, cards in dealt.items() if cards]


def _interval(cell: np.void) -> list[float]:
    """Give Wilson's interval for the number of independent games that these moments are worth.

    That number follows from the variance between games. It is capped by Kish's, which holds even where
    too few games were won, or lost, to show a variance.
    """
    wins, squares, won_squares = cell["won"] / cell["moments"], cell["squares"], cell["won_squares"]
    if 0 < wins < 1:
        squares = max(squares, won_squares * (1 - wins) / wins + (squares - won_squares) * wins / (1 - wins))
    worth = cell["moments"] ** 2 / squares
    interval: list[float] = share(wins * worth, worth)["ci95"]
    return interval
