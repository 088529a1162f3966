"""Results for a person to read: as text, and as HTML in a notebook."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from html import escape
from itertools import zip_longest

from pydantic import Field

from warroom.batch.played import PlayedGames
from warroom.batch.sequence import GameSequence
from warroom.batch.tally import RECORDS
from warroom.render.html import draw_table
from warroom.render.table import table_rows
from warroom.render.wording import UNWON, at_least, counted, percent, played_facts, setup_facts
from warroom.results.analyses import AnalysisResult
from warroom.results.base import Json
from warroom.results.comparisons import Difference
from warroom.results.odds import Chance, Odds
from warroom.results.simulations import Mean, Share, SimulationResult
from warroom.setup.cards import written
from warroom.setup.model import Setup

Row = list[str]
# A heading, and tables whose rows each begin with a label.
Tables = tuple[str, list[list[Row]]]

_WON_BY = {"last_player": "Won as last player", "most_cards": "Won by most cards", "wars": "Won by wars"}


class Report(ABC):
    """Gives a result its text and its HTML."""

    @abstractmethod
    def _report(self) -> Tables: ...

    def __repr__(self) -> str:
        heading, tables = self._report()
        label_width = max(len(row[0]) for table in tables for row in table)
        lines = [heading]
        for table in filter(None, tables):
            widths = [max(map(len, column)) for column in zip_longest(*table, fillvalue="")][1:]
            lines.append("")
            for label, *cells in table:
                aligned = (
                    cell.rjust(width) if len(widths) > 1 else cell
                    for cell, width in zip(cells, widths, strict=False)
                )
                lines.append("  ".join([label.ljust(label_width), *aligned]).rstrip())
        return "\n".join(lines)

    __str__ = __repr__

    def _repr_html_(self) -> str:
        heading, tables = self._report()
        escaped = ([[label, *map(escape, cells)] for label, *cells in table] for table in tables if table)
        return "".join(draw_table("" if place else heading, table) for place, table in enumerate(escaped))


class GameOdds(Report, Odds):
    """The API's odds, with the players' names to print them by."""

    names: tuple[str, ...] = Field(exclude=True)

    def _report(self) -> Tables:
        chances: list[tuple[str, Chance]] = [(f"{self.names[won.seat - 1]} wins", won) for won in self.wins]
        for status, label in {"draw": "Draw", "cycle": "Never ends", "unfinished": "Unfinished"}.items():
            if (chance := getattr(self.outcomes, status)) and chance.probability:
                chances.append((label, chance))
        endings = [
            [
                label,
                percent(chance.probability),
                *(["(95%: {} to {})".format(*map(percent, chance.ci95))] if chance.ci95 else []),
            ]
            for label, chance in chances
        ]
        lengths = (
            [["Turns to go", f"mean {self.turns.mean:,.1f}, sd {self.turns.sd:,.1f}"]] if self.turns else []
        )
        tables = [endings, lengths, [[self.assumes]] if self.assumes else []]
        method = "exact" if self.exact else f"from {counted(self.samples or 0, 'sample')}"
        return f"The odds after turn {self.turn:,}, knowing the {self.know}: {method}", tables


def simulation_report(result: SimulationResult, played: PlayedGames, seconds_per_turn: float) -> Tables:
    lengths, bounds = _lengths(result, played, seconds_per_turn), _bounds(played, seconds_per_turn)
    return _heading(played), list(
        map(list, [_endings(result, played), lengths, _records(result, played), bounds])
    )


def _heading(*runs: PlayedGames) -> str:
    games, *facts = played_facts(*runs)
    return f"{games}: {', '.join([*facts, f'seed {runs[0].setup.seed}'])}"


def _endings(result: SimulationResult, played: PlayedGames) -> Iterator[Row]:
    shares: list[tuple[str, Share]] = [
        (f"{played.setup.names[won.seat - 1]} wins", won) for won in result.wins
    ]
    shares += [
        (label, share) for status, label in UNWON.items() if (share := getattr(result.outcomes, status)).count
    ]
    if result.won_by.last_player.count < result.outcomes.won.count:
        shares += [
            (label, share) for way, label in _WON_BY.items() if (share := getattr(result.won_by, way)).count
        ]
    for label, share in shares:
        doubt = [] if played.exhaustive else ["(95%: {} to {})".format(*map(percent, share.ci95))]
        yield [label, f"{share.count:,}", percent(share.share), *doubt]


def _lengths(result: SimulationResult, played: PlayedGames, seconds_per_turn: float) -> Iterator[Row]:
    turns, wars, minutes = result.turns, result.wars, result.minutes
    if not (turns and wars and minutes):
        return

    def mean(of: Mean) -> str:
        return f"mean {of.mean:,.2f}" + (
            "" if played.exhaustive else " (95%: {:,.2f} to {:,.2f})".format(*of.ci95)
        )

    if (ended := played.ended) < played.tally.games:
        share = percent(ended / played.tally.games)
        yield ["Ended", f"{counted(ended, 'game')} ({share}). The figures below cover only these"]
    yield ["Turns", f"{mean(turns)}, median {turns.median:,}, sd {turns.sd:,.1f}"]
    yield ["Wars", mean(wars)]
    pace = f"at {seconds_per_turn:g} s a turn"
    yield ["Minutes", f"mean {minutes.mean:,.1f}, median {minutes.median:,.1f}, {pace}"]


def _bounds(played: PlayedGames, seconds_per_turn: float) -> Iterator[Row]:
    if played.count("turn_limit") and (turns := played.mean_turns_at_least):
        label = "All but the endless" if played.count("cycle") else "All games"
        yield [label, f"mean {at_least(turns)} turns, and {at_least(turns * seconds_per_turn / 60)} minutes"]


def _records(result: SimulationResult, played: PlayedGames) -> Iterator[Row]:
    for name, contest in RECORDS.items():
        if (record := getattr(result.records, name)) and record.value:
            game = _deal(played, record.index) if played.exhaustive else f"--index {record.index}"
            yield [contest.label, f"{counted(record.value, contest.unit)} ({game})"]


def _deal(played: PlayedGames, index: int) -> str:
    """Write a game of a run through every deal as a deal file, since `--index` counts shuffled deals."""
    setup = played.setup
    dealt = GameSequence(setup, True, played.listed).setup_of(index)
    hands = " / ".join(written(share.named) or "[]" for share in dealt.shares)
    if played.listed and setup.rules.uses_chance:
        return f"{hands}, with --index {index}"
    same_rules = dealt.rules.lowest_beats_highest == setup.rules.lowest_beats_highest
    return hands if same_rules else f"{hands}, with --no-lowest-beats-highest"


def comparison_report(variants: Sequence[tuple[str, PlayedGames, Difference | None]]) -> Tables:
    runs = [played for _, played, _ in variants]
    seats = range(1, max(run.setup.players for run in runs) + 1)
    header = ["Variant", "Mean turns", "Against the first", "Median", *(f"Seat {n} wins" for n in seats)]
    rows = [[*header, *UNWON.values(), "Mean with those"]]
    for row, (_, run, difference) in zip(table_rows([each[:2] for each in variants]), variants, strict=True):
        rows.append(_variant_row(row, seats, run, difference))
    if not any(run.count("turn_limit") for run in runs):
        rows = [row[:-1] for row in rows]
    notes = [["Note", "Mean turns and Median cover only the games that ended."]]
    return _heading(*runs), [rows, notes if any(run.ended < run.tally.games for run in runs) else []]


def _variant_row(row: Json, seats: range, played: PlayedGames, difference: Difference | None) -> Row:
    gap = difference and difference.mean_turns
    margin = f" ± {(gap.ci95[1] - gap.ci95[0]) / 2:,.2f}" if gap and not played.exhaustive else ""
    return [
        row["name"],
        f"{row['mean_turns']:,.2f}" if played.ended else "–",
        f"{gap.value:+,.2f}{margin}" if gap else "–",
        f"{row['median_turns']:,}" if played.ended else "–",
        *(percent(row[f"seat_{n}_wins"]) if n <= played.setup.players else "–" for n in seats),
        *(percent(row[f"{status}_share"]) for status in UNWON),
        at_least(row["mean_turns_at_least"]) if played.count("turn_limit") else "–",
    ]


def analysis_report(result: AnalysisResult, setup: Setup) -> Tables:
    chances = [(f"{setup.names[won.seat - 1]} wins", won.probability) for won in result.wins]
    chances += [(UNWON[status], getattr(result.outcomes, status).probability) for status in ("draw", "cycle")]
    if result.error_estimate is None:
        digits, accuracy = (
            ",.10g",
            f"{counted(result.states, 'state')}, exact to within {result.error_bound:.1g}",
        )
    else:
        places = max(0, math.floor(-math.log10(result.error_estimate)))
        digits, accuracy = f",.{places}f", f"projected, and solved to {counted(places, 'decimal place')}"
    endings = [
        [label, f"{chance:{digits}}"] for label, chance in chances if chance or label.endswith(" wins")
    ]
    turns = result.turns
    lengths = [["Turns", f"mean {turns.mean:{digits}}, sd {turns.sd:{digits}}"]] if turns else []
    method = [["Chain", accuracy]]
    return f"Solved: {', '.join(setup_facts(setup))}", [endings, lengths, method]
