"""Results for a person to read: as text, and as HTML in a notebook."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from html import escape
from itertools import zip_longest
from typing import TYPE_CHECKING

from pydantic import Field

from warroom.batch.tally import RECORDS
from warroom.render.html import draw_table
from warroom.render.wording import at_least, counted, percent, setup_facts
from warroom.results.odds import Chance, Odds
from warroom.results.simulations import Mean, Share
from warroom.setup.cards import written

if TYPE_CHECKING:
    from warroom.analysis import Analysis
    from warroom.comparison import Comparison
    from warroom.simulation import Simulation

Row = list[str]
# A heading, and tables whose rows each begin with a label.
Tables = tuple[str, list[list[Row]]]

_UNWON = {"draw": "Draw", "cycle": "Never ends", "turn_limit": "Cut off"}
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
        method = "exact" if self.exact else f"from {counted(self.samples or 0, 'sample')}"
        return f"The odds after turn {self.turn:,}, knowing the {self.know}: {method}", [endings, lengths]


def simulation_report(result: "Simulation") -> Tables:
    played, *facts = result.tallied.facts
    tables = [_endings(result), _lengths(result), _records(result), _bounds(result)]
    heading = f"{played.replace(':', ',')}: {', '.join(facts)}, seed {result.setup.seed}"
    return heading, list(map(list, tables))


def _endings(result: "Simulation") -> Iterator[Row]:
    shares: list[tuple[str, Share]] = [
        (f"{result.setup.names[won.seat - 1]} wins", won) for won in result.wins
    ]
    shares += [
        (label, share)
        for status, label in _UNWON.items()
        if (share := getattr(result.outcomes, status)).count
    ]
    if result.won_by.last_player.count < result.outcomes.won.count:
        shares += [
            (label, share) for way, label in _WON_BY.items() if (share := getattr(result.won_by, way)).count
        ]
    for label, share in shares:
        doubt = [] if result.exhaustive else ["(95%: {} to {})".format(*map(percent, share.ci95))]
        yield [label, f"{share.count:,}", percent(share.share), *doubt]


def _lengths(result: "Simulation") -> Iterator[Row]:
    turns, wars, minutes = result.turns, result.wars, result.minutes
    if not (turns and wars and minutes):
        return

    def mean(of: Mean) -> str:
        return f"mean {of.mean:,.2f}" + (
            "" if result.exhaustive else " (95%: {:,.2f} to {:,.2f})".format(*of.ci95)
        )

    if (ended := result.tallied.ended) < result.completed:
        share = percent(ended / result.completed)
        yield ["Ended", f"{counted(ended, 'game')} ({share}). The figures below cover only these"]
    yield ["Turns", f"{mean(turns)}, median {turns.median:,}, sd {turns.sd:,.1f}"]
    yield ["Wars", mean(wars)]
    pace = f"at {result.seconds_per_turn:g} s a turn"
    yield ["Minutes", f"mean {minutes.mean:,.1f}, median {minutes.median:,.1f}, {pace}"]


def _bounds(result: "Simulation") -> Iterator[Row]:
    if result.outcomes.turn_limit.count and (turns := result.tallied.mean_turns_at_least):
        minutes = at_least(turns * result.seconds_per_turn / 60)
        label = "All but the endless" if result.outcomes.cycle.count else "All games"
        yield [label, f"mean {at_least(turns)} turns, and {minutes} minutes"]


def _records(result: "Simulation") -> Iterator[Row]:
    for name, contest in RECORDS.items():
        if (record := getattr(result.records, name)) and record.value:
            game = _deal(result, record.index) if result.exhaustive else f"--index {record.index}"
            yield [contest.label, f"{counted(record.value, contest.unit)} ({game})"]


def _deal(result: "Simulation", index: int) -> str:
    """Write a game of a run through every deal as a deal file, since `--index` counts shuffled deals."""
    game = result.replay(index)
    hands = " / ".join(written(hand) or "[]" for hand in game.hands)
    return hands if game.setup.rules == result.setup.rules else f"{hands}, with --no-lowest-beats-highest"


def comparison_report(comparison: "Comparison") -> Tables:
    first, runs = comparison.variants[0].result, [each.result.tallied for each in comparison.variants]
    shared = [fact for fact in runs[0].facts[1:] if all(fact in run.facts for run in runs)]
    any_cut_off = any(run.count("turn_limit") for run in runs)
    header = ["Variant", "Mean turns", "Against the first", "Median", "Seat 1 wins", *_UNWON.values()]
    rows = [header + ["Mean with those"] * any_cut_off]
    for variant in comparison.variants:
        result, gap = variant.result, variant.difference and variant.difference.mean_turns
        margin = f" ± {(gap.ci95[1] - gap.ci95[0]) / 2:,.2f}" if gap and not result.exhaustive else ""
        rows.append(
            [
                variant.name,
                f"{result.turns.mean:,.2f}" if result.turns else "–",
                f"{gap.value:+,.2f}{margin}" if gap else "–",
                f"{result.turns.median:,}" if result.turns else "–",
                percent(result.wins[0].share),
                *(percent(getattr(result.outcomes, status).share) for status in _UNWON),
            ]
        )
        if result.outcomes.turn_limit.count and (bound := result.tallied.mean_turns_at_least):
            rows[-1].append(at_least(bound))
        elif any_cut_off:
            rows[-1].append("–")
    notes = [["Note", "Mean turns and Median cover only the games that ended."]]
    return (
        f"{first.tallied.played.replace(':', ',')} each: {', '.join([*shared, f'seed {first.setup.seed}'])}",
        [rows, notes if any(run.ended < run.tally.games for run in runs) else []],
    )


def analysis_report(result: "Analysis") -> Tables:
    chances = [(f"{result.setup.names[won.seat - 1]} wins", won.probability) for won in result.wins]
    chances += [
        (_UNWON[status], getattr(result.outcomes, status).probability) for status in ("draw", "cycle")
    ]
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
    return f"Solved: {', '.join(setup_facts(result.setup))}", [endings, lengths, method]
