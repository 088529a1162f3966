"""A comparison as a table, with a row of main figures for each variant."""

import re
from collections.abc import Sequence

from warroom.batch.played import PlayedGames
from warroom.batch.summary import quantiles_of
from warroom.render.wording import UNWON, which_games
from warroom.results.base import Json

# What a spreadsheet would take for a formula, or change into a date, a fraction or another number.
_NOT_TEXT = re.compile(
    r"\s*[-=+@－＝＋＠].*|(?![1-9]\d{0,14}$|0$)[\d\s.,:/%$€£()+-]*\d(e[-+]?\d+|[\s%)]*)", re.I | re.S
)


def table_rows(variants: Sequence[tuple[str, PlayedGames]]) -> list[Json]:
    """Give each variant's row. A figure that there is none of is None."""
    seats = max(played.setup.players for _, played in variants)
    return [_row(name, played, seats) for name, played in variants]


def _row(name: str, played: PlayedGames, seats: int) -> Json:
    games, turns = played.tally.games, played.turns()
    low, high = turns.get("ci95", (None, None))
    wins = {seat: played.wins(seat)["share"] for seat in range(1, played.setup.players + 1) if games}
    return {
        "name": name,
        "games": games,
        "mean_turns": turns.get("mean"),
        "mean_turns_low": low,
        "mean_turns_high": high,
        "median_turns": quantiles_of(played.tally.lengths)["0.5"] if turns else None,
        "seat_1_wins": wins.get(1),
        **{f"{status}_share": played.count(status) / games if games else None for status in UNWON},
        "games_ended": played.ended,
        "mean_turns_at_least": played.mean_turns_at_least,
        "played": which_games(played),
        **{f"seat_{seat}_wins": wins.get(seat) for seat in range(2, seats + 1)},
    }


def to_csv(rows: list[Json]) -> str:
    """Write rows as CSV. An apostrophe goes before a name that a spreadsheet would change."""
    lines = [",".join(rows[0]), *(",".join(map(_cell, row.values())) for row in rows)]
    return "".join(line + "\r\n" for line in lines)


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else repr(value)
    return '"' + "'" * bool(_NOT_TEXT.fullmatch(value)) + value.replace('"', '""') + '"'
