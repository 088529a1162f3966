"""A tally with what is needed to tell it, and its few main figures. Charts and tables are made from these."""

import re
from dataclasses import dataclass

from warroom.batch.estimates import Moments, share
from warroom.batch.summary import quantiles_of, summarise
from warroom.batch.tally import Tally
from warroom.deals.every_deal import equally_likely
from warroom.render.wording import counted, setup_facts
from warroom.results.base import Json
from warroom.setup.model import Setup

# What a spreadsheet would take for a formula, or change into a date, a fraction or another number.
_NOT_TEXT = re.compile(
    r"\s*[-=+@－＝＋＠].*|(?![1-9]\d{0,14}$|0$)[\d\s.,:/%$€£()+-]*\d(e[-+]?\d+|[\s%)]*)", re.I | re.S
)


@dataclass(frozen=True)
class Tallied:
    """A setup's tally. `exact` says that it is of a run through every deal, with `unplayed` still to go."""

    setup: Setup
    tally: Tally
    exact: bool = False
    unplayed: int = 0

    @property
    def result(self) -> Json:
        """The result, where intervals have a width only if the games are a random sample."""
        players, limit = self.setup.players, self.setup.rules.max_turns
        return summarise(
            self.tally, players=players, seconds_per_turn=1, final=True, exact=self.exact, max_turns=limit
        )

    @property
    def played(self) -> str:
        """Which games these are, in words."""
        games = counted(self.tally.games, "game")
        if not self.exact:
            return games
        if not equally_likely(self.setup):
            return f"{games} from deals that are not equally likely, so no true chances"
        return f"The first {games} in order, no random sample" if self.unplayed else f"Every deal: {games}"

    @property
    def facts(self) -> list[str]:
        limit = f"cut off at turn {self.setup.rules.max_turns:,}"
        return [self.played, *setup_facts(self.setup), *[limit] * bool(self.count("turn_limit"))]

    @property
    def ended(self) -> int:
        """How many games were won or drawn. Figures of length cover only these."""
        return self.tally.lengths.total()

    @property
    def mean_turns_at_least(self) -> float | None:
        """The mean length with each cut-off game counted at the limit. Proven endless games are left out."""
        lengths, cut = Moments.of(self.tally.lengths), self.count("turn_limit")
        games = lengths.size + cut
        return (lengths.total + cut * self.setup.rules.max_turns) / games if games else None

    def count(self, status: str) -> int:
        return sum(count for ending, count in self.tally.endings.items() if ending.status == status)

    def seat_1_wins(self) -> Json:
        wins = sum(count for ending, count in self.tally.endings.items() if ending.winner == 1)
        return share(wins, self.tally.games, exact=self.exact, unplayed=self.unplayed)

    def turns(self) -> Json | None:
        """The mean length of the games that ended, with its interval, or None if none did."""
        lengths, within = Moments.of(self.tally.lengths), (1, self.setup.rules.max_turns)
        return lengths.mean(exact=self.exact, unplayed=self.unplayed, within=within) if lengths.size else None


def overview(name: str, tallied: Tallied) -> Json:
    """Give one variant's row in a comparison's table. A figure that there is none of is None."""
    games, turns = tallied.tally.games, tallied.turns()
    low, high = turns["ci95"] if turns else (None, None)
    unwon = {"draw": "draw_share", "cycle": "cycle_share", "turn_limit": "turn_limit_share"}
    return {
        "name": name,
        "games": games,
        "mean_turns": turns and turns["mean"],
        "mean_turns_low": low,
        "mean_turns_high": high,
        "median_turns": turns and quantiles_of(tallied.tally)["0.5"],
        "seat_1_wins": tallied.seat_1_wins()["share"] if games else None,
        **{column: tallied.count(status) / games if games else None for status, column in unwon.items()},
        "games_ended": tallied.ended,
        "mean_turns_at_least": tallied.mean_turns_at_least,
        "played": tallied.played,
    }


def to_csv(rows: list[Json]) -> str:
    """Write overviews as CSV. An apostrophe goes before a name that a spreadsheet would change."""
    lines = [",".join(rows[0]), *(",".join(map(_cell, row.values())) for row in rows)]
    return "".join(line + "\r\n" for line in lines)


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else repr(value)
    return '"' + "'" * bool(_NOT_TEXT.fullmatch(value)) + value.replace('"', '""') + '"'
