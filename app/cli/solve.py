"""`warroom solve`: a game's Markov chain."""

import warroom
from app.cli.console import as_json, print_lines, read_setup, refusing
from app.settings import read_settings
from warroom.results.base import Json


def solve_setup(flags: Json, *, in_json: bool) -> None:
    with refusing():
        settings = read_settings()
        result = warroom.solve(read_setup(flags), memory=settings.max_analysis_bytes)
    print_lines(
        [as_json({"setup": result.setup.to_json(), "result": result.to_json()}) if in_json else repr(result)]
    )
