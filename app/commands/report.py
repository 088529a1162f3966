"""A simulation's result, for a person to read."""

from collections.abc import Iterator

from app.commands.console import describe
from app.schemas import Json
from app.setups.schemas import FullSetup
from app.simulations.results import Interval, Share, SimulationResult
from app.simulations.service import with_deal
from warroom.charts.wording import counted, percent

_UNWON = {"draw": "Draw", "cycle": "Never ends", "turn_limit": "Cut off"}
_RECORDS = {
    "longest": ("Longest", "turn"),
    "shortest": ("Shortest", "turn"),
    "most_wars": ("Most wars", "war"),
    "deepest_war": ("Deepest war", "tie"),
    "longest_cycle": ("Longest cycle", "turn"),
}

Row = tuple[str, str]


def report(result: SimulationResult, setup: FullSetup, request: Json) -> Iterator[str]:
    exhaustive = request["exhaustive"]
    games = counted(sum(share.count for _, share in result.outcomes), "game")
    if exhaustive:
        games = f"Every deal, {games}" if result.final else f"The first {games} in order, no random sample"
    yield f"{games}: {describe(setup)}"
    tables = [
        list(_endings(result, setup.names, exhaustive)),
        list(_lengths(result, request["seconds_per_turn"], exhaustive)),
        list(_records(result, setup, exhaustive)),
    ]
    width = max(len(label) for table in tables for label, _ in table)
    for table in filter(None, tables):
        yield ""
        yield from (f"{label:<{width}}  {text}" for label, text in table)


def _endings(result: SimulationResult, names: list[str], exhaustive: bool) -> Iterator[Row]:
    shares: list[tuple[str, Share]] = [(f"{names[won.seat - 1]} wins", won) for won in result.wins]
    shares += [
        (_UNWON[status], share) for status, share in result.outcomes if status != "won" and share.count
    ]
    width = max(len(f"{share.count:,}") for _, share in shares)
    for label, share in shares:
        doubt = "" if exhaustive else "  (95%: {} to {})".format(*map(percent, share.ci95))
        yield label, f"{share.count:>{width},}  {percent(share.share):>6}{doubt}"


def _lengths(result: SimulationResult, seconds_per_turn: float, exhaustive: bool) -> Iterator[Row]:
    turns, wars, minutes = result.turns, result.wars, result.minutes
    if not (turns and wars and minutes):
        return

    def mean(value: float, ci95: Interval) -> str:
        return f"mean {value:,.2f}" + ("" if exhaustive else f" (95%: {ci95[0]:,.2f} to {ci95[1]:,.2f})")

    yield "Turns", f"{mean(turns.mean, turns.ci95)}, median {turns.median:,}, sd {turns.sd:,.1f}"
    yield "Wars", mean(wars.mean, wars.ci95)
    yield (
        "Minutes",
        f"mean {minutes.mean:,.1f}, median {minutes.median:,.1f}, at {seconds_per_turn:g} s a turn",
    )


def _records(result: SimulationResult, setup: FullSetup, exhaustive: bool) -> Iterator[Row]:
    for name, record in result.records:
        if record and record.value:
            label, unit = _RECORDS[name]
            game = _deal(setup, record.index) if exhaustive else f"--index {record.index}"
            yield label, f"{counted(record.value, unit)} ({game})"


def _deal(setup: FullSetup, index: int) -> str:
    """As a deal file, since `warroom play --index` counts shuffled deals."""
    dealt = with_deal(setup, index)
    hands = " / ".join(" ".join(map(str, hand)) or "[]" for hand in dealt.hands or ())
    return hands if dealt.rules == setup.rules else f"{hands}, with --no-lowest-beats-highest"
